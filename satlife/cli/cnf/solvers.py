"""satlife solvers: the back-ends, and what each can do."""

from satlife.cli.output import Json
from satlife.cli.report import json_line
from satlife.cli.tables import text_table
from satlife.sat.solvers.backends import BACKENDS, DEFAULT_SOLVER

_ABILITIES = ("incremental", "ordered", "proofs", "seeded")
_LEGEND = f"""
incremental  keeps what it learned between cubes and results; the others start afresh each time
ordered      can branch front to back, which is the fast way for `find`
proofs       works with --proof
seeded       --seed changes its choices

The default is {DEFAULT_SOLVER}. --solver also takes the command of any DIMACS solver, such as
--solver 'cadical -q'. It gets the file as its last argument, or in place of {{cnf}}."""


def solvers(as_json: Json = False) -> None:
    """List the built-in SAT solvers, and what each can do."""
    rows = [
        (b.name, b.title, *(getattr(b, each) for each in _ABILITIES)) for b in BACKENDS.values()
    ]
    header = "name", "title", *_ABILITIES
    if not as_json:
        print(text_table(header, rows), _LEGEND, sep="\n")
        return
    for row in rows:
        fields = dict(zip(header, row, strict=True))
        print(json_line("solver", **fields, default=row[0] == DEFAULT_SOLVER), end="")
