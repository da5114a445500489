"""Shrinking assumptions that a formula refutes to a few that it still refutes."""

from __future__ import annotations

from collections import deque
from time import monotonic
from typing import NamedTuple

from satlife.sat.tasks import Clauses, Outcome
from satlife.tuning import CORE_CONFLICTS_PER_CALL, CORE_FIRST_SHARE, CORE_LATER_SHARE


class CoreTask(NamedTuple):
    """Its report is None, or refuted assumptions and whether each is known to be needed."""

    assumptions: list[int]
    seconds: float
    name: str = ""


class CoreJob(NamedTuple):
    key: str
    bulk: Clauses
    name: str = "glucose42"  # it loads and restarts sooner than CaDiCaL

    def with_bulk(self, bulk: Clauses) -> CoreJob:
        return self._replace(bulk=bulk)

    def runner(self, scratch: str) -> _Shrinker:
        return _Shrinker(self)


class _Shrinker:
    def __init__(self, job: CoreJob) -> None:
        from pysat.solvers import Solver

        self._start = monotonic()
        self._solver = Solver(job.name)
        deque(map(self._solver.add_clause, job.bulk.each()), maxlen=0)

    def run(self, task: CoreTask) -> Outcome:
        return Outcome([], [], None, 0, self._shrunk(task))

    def _shrunk(self, task: CoreTask) -> tuple[list[int], bool] | None:
        end = self._start + task.seconds
        if self._solve(task.assumptions, task.seconds * CORE_FIRST_SHARE) is not False:
            return None
        untried, kept, is_minimal = self._refuted(task.assumptions), list[int](), True
        while untried and monotonic() < end:
            literal = untried.pop()
            verdict = self._solve(kept + untried, task.seconds * CORE_LATER_SHARE)
            if verdict is False:
                kept, untried = self._refuted(kept), self._refuted(untried)
            else:
                kept.append(literal)
                is_minimal &= verdict is True
        return kept + untried, is_minimal and not untried

    def _solve(self, assumptions: list[int], seconds: float) -> bool | None:
        end = monotonic() + seconds
        while True:
            self._solver.conf_budget(CORE_CONFLICTS_PER_CALL)
            verdict: bool | None = self._solver.solve_limited(assumptions)
            if verdict is not None or monotonic() > end:
                return verdict

    def _refuted(self, assumptions: list[int]) -> list[int]:
        """Those that the last refutation used."""
        used = set(self._solver.get_core() or ())
        return [literal for literal in assumptions if literal in used]
