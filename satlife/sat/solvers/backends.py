"""The solvers that can be chosen, and what each can do."""

from __future__ import annotations

import shlex
import shutil
from typing import NamedTuple

from satlife.errors import InputError, quoted


class Backend(NamedTuple):
    name: str
    title: str
    pysat_class: str = ""
    incremental: bool = True  # keeps what it learned between calls, and takes assumptions
    ordered: bool = False  # can be made to branch in a fixed order
    proofs: bool = False
    seeded: bool = False


BACKENDS = {
    backend.name: backend
    for backend in (
        Backend(
            "cadical153", "CaDiCaL 1.5.3", "Cadical153", ordered=True, proofs=True, seeded=True
        ),
        Backend(
            "cadical195", "CaDiCaL 1.9.5", "Cadical195", ordered=True, proofs=True, seeded=True
        ),
        Backend(
            "cadical300", "CaDiCaL 3.0.0", "Cadical300", ordered=True, proofs=True, seeded=True
        ),
        Backend("glucose3", "Glucose 3.0", "Glucose3", proofs=True),
        Backend("glucose4", "Glucose 4.1", "Glucose4", proofs=True),
        Backend("glucose42", "Glucose 4.2.1", "Glucose42", proofs=True, seeded=True),
        Backend("kissat404", "Kissat 4.0.4", "Kissat404", incremental=False),
        Backend("maplechrono", "MapleLCMDistChronoBT", "MapleChrono", proofs=True),
        Backend("mergesat3", "MergeSat 3", "Mergesat3"),
        Backend("minisat22", "MiniSat 2.2", "Minisat22"),
    )
}
DEFAULT_SOLVER = "cadical195"


def backend(solver: str) -> Backend:
    """The built-in back-end of this name, or else the external one with this command."""
    if not isinstance(solver, str):
        raise InputError(f"a solver is named by text, such as 'glucose4', not {quoted(solver)}")
    if solver.lower() in BACKENDS:
        return BACKENDS[solver.lower()]
    try:
        words = shlex.split(solver)
    except ValueError as error:
        raise InputError(f"cannot read the solver command {quoted(solver)}: {error}") from None
    if not words or shutil.which(words[0]) is None:
        raise InputError(
            f"unknown solver {quoted(solver)}: use one of {', '.join(BACKENDS)}, "
            "or the command of an installed DIMACS solver"
        )
    return Backend(solver, "external command", incremental=False)
