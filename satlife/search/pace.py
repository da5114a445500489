"""Sizing tasks by effort. Unlike time it is the same in every run, so a seed fixes the output."""

from __future__ import annotations

import os

from satlife.encode.encoder import Encoding
from satlife.sat.tasks import Clauses, Job, Outcome, SolverConfig

SECOND = 6_000_000  # roughly the effort that one core spends in a second
_FEWEST_CONFLICTS = 100


class Pace:
    """How much effort a conflict costs in one formula."""

    def __init__(self) -> None:
        self._effort = 0
        self.conflicts = 0

    def note(self, outcome: Outcome) -> None:
        self._effort += outcome.effort
        self.conflicts += outcome.conflicts or 0

    def conflicts_in(self, effort: float) -> int:
        # The constants are a first guess, which the outcomes soon outweigh.
        rate = (self.conflicts + 300) / (self._effort + SECOND / 100)
        return max(_FEWEST_CONFLICTS, int(effort * rate))


def new_job(encoding: Encoding, config: SolverConfig, clauses: Clauses | None = None) -> Job:
    clauses = clauses or encoding.formula.packed()
    return Job(os.urandom(12).hex(), clauses, config, encoding.shown, encoding.projection)
