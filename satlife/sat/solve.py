"""The plain way to use a formula: one worker, no portfolio."""

from __future__ import annotations

import time
from collections.abc import Generator, Iterable

from satlife.errors import InputError, SearchTimeout
from satlife.sat.backends import DEFAULT_SOLVER, backend
from satlife.sat.formula import Formula
from satlife.sat.pool import Pool, Workers
from satlife.sat.tasks import Cube, Job, Outcome, Setting, Task


class Deadline:
    """The moment at which a search must give up, if there is one."""

    def __init__(self, seconds: float | None) -> None:
        if seconds is not None and not seconds > 0:
            raise InputError(f"the time-out must be more than 0 seconds, not {seconds}")
        self._seconds = seconds
        self._start = time.monotonic()

    def elapsed(self) -> float:
        return time.monotonic() - self._start

    def wait(self, workers: Workers, at_most: float = 60) -> list[tuple[int, Outcome]]:
        """Outcomes, if any come soon; SearchTimeout once the time is up."""
        if self._seconds is not None:
            at_most = min(at_most, self._seconds - self.elapsed())
            if at_most <= 0:
                raise SearchTimeout(f"undecided after {self._seconds:g} s")
        return workers.wait(at_most)


def models(
    formula: Formula,
    shown: int,
    *,
    projection: Iterable[int] | None = None,
    solver: str | None = None,
    ordered: bool = False,
    true_first: bool = False,
    timeout: float | None = None,
) -> Generator[bytes, None, None]:
    """Every model, cut after the first `shown` variables, once each.

    A `projection` that fixes the other shown variables makes listing quicker. `ordered` asks
    back-ends that can to branch on variable 1 first, then 2, and so on. The iterator ends only when
    the list is proved complete; otherwise it raises SearchTimeout or SolverError. Closing it ends
    the worker.
    """
    deadline = Deadline(timeout)
    chosen = backend(solver or DEFAULT_SOLVER)
    setting = Setting(chosen.name, ordered and chosen.ordered, true_first)
    variables = tuple(range(1, shown + 1) if projection is None else map(int, projection))
    job = Job("only", formula.packed(), setting, shown, variables)
    open_cubes = [Cube()]
    found = False
    with Pool(1) as pool:
        while open_cubes:
            # Until the first model there is nothing to hold back; after it, report often.
            batch = found and chosen.incremental
            pool.submit(0, job, Task(open_cubes.pop(), *((5000, None, 128) if batch else ())))
            while not (outcomes := deadline.wait(pool)):
                pass
            outcome = outcomes[0][1]
            open_cubes += outcome.remaining
            found = found or bool(outcome.models)
            yield from outcome.models
