"""What the puzzle commands share: options, reading a file, exporting, and the last line."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, NoReturn, TypeVar

import typer

from satlife.cli.interrupts import alarm_off_afterwards, set_alarm, stopped_by, uninterrupted
from satlife.cli.output import refuse_overwriting, write_file
from satlife.cli.report import Exit, json_line, summarise
from satlife.errors import InputError, SearchTimeout, counted, within

if TYPE_CHECKING:
    from satlife.sat.cnf.formula import Formula
    from satlife.sat.deadline import Deadline

AnyPuzzle = TypeVar("AnyPuzzle")

File = Annotated[str, typer.Argument(metavar="FILE", help="The puzzle; - is standard input.")]
Solver = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="One of `satlife solvers`, or a DIMACS solver's command."),
]
Timeout = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", help="Give up after this long.", callback=set_alarm),
]
Export = Annotated[
    str | None,
    typer.Option(metavar="F.cnf", help="Write DIMACS for `satlife decode`, and do not solve."),
]


@dataclass
class Report:
    """A command's answers on standard output, and its summary."""

    as_json: bool
    count: int | None = 0  # None for a command that looks for no answers
    stopped: Exit | None = None
    details: dict[str, Any] = field(default_factory=dict)

    def answer(self, kind: str, text: str, **fields: Any) -> None:
        gap = "\n" if self.count else ""
        shown = json_line(kind, **fields) if self.as_json else f"{gap}{text}\n"
        with uninterrupted():
            print(shown, end="", flush=True)
            self.count = (self.count or 0) + 1

    @contextmanager
    def until_stopped(self) -> Iterator[None]:
        try:
            with alarm_off_afterwards():
                yield
        except (SearchTimeout, KeyboardInterrupt) as error:
            self.stopped = stopped_by(error)

    def summarise(self, message: str = "") -> Exit:
        outcome = self.stopped or (Exit.NONE if self.count == 0 else Exit.FOUND)
        if self.stopped:
            message = f"{'Timed out' if outcome is Exit.TIMEOUT else 'Interrupted'}: {message}"
        count = {} if self.count is None else {"count": self.count}
        return summarise(outcome, self.as_json, message, None, **count, **self.details)

    def finish(self, message: str = "") -> NoReturn:
        raise typer.Exit(self.summarise(message))


def refuse_together(**given: object) -> None:
    """Refuse the first of these options beside any of the others."""
    used = [name for name, value in given.items() if value is not None and value is not False]
    if len(used) > 1 and used[0] == next(iter(given)):
        raise InputError(f"--{used[0]} and --{used[1]} cannot be used together")


def start_solving(solver: str | None, timeout: float | None) -> Deadline:
    """Start the clock.

    A wrong solver or time-out is refused even if this puzzle turns out to need neither.
    """
    from satlife.sat.deadline import Deadline
    from satlife.sat.solvers.backends import backend

    deadline = Deadline(timeout)
    if solver is not None:
        backend(solver)
    return deadline


def so_far(number: int | None, noun: str) -> str:
    """What is known when a search stops early."""
    if not number:
        return f"it is not known whether there is a {noun}."
    return f"{counted(number, noun)} so far; there may be more."


def read_puzzle(path: str, parse: Callable[[str], AnyPuzzle]) -> tuple[AnyPuzzle, str]:
    """The puzzle, and the text that it was read from."""
    from satlife.formats.text import read_text, source_name, unwrapped
    from satlife.puzzles.lines import LARGEST_FILE

    text = unwrapped(read_text(path, limit=LARGEST_FILE))
    with within(source_name(path)):
        return parse(text), text


def export_formula(
    report: Report,
    source: str,
    target: str,
    kind: str,
    formula: Formula,
    records: Iterable[tuple[str, Any]],
) -> NoReturn:
    from satlife.sat.cnf.dimacs import dimacs_chunks

    if target == "-" and report.as_json:
        raise InputError("--export - and --json both need standard output; name a file")
    refuse_overwriting(target, [source])
    write_file(target, dimacs_chunks(formula, kind, records))
    report.count = None
    report.details = {"variables": formula.variable_count, "clauses": formula.clause_count}
    report.finish(
        f"Wrote {counted(formula.variable_count, 'variable')} "
        f"and {counted(formula.clause_count, 'clause')}."
    )
