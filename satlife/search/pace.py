"""Sizing tasks by effort. Unlike time it is the same in every run, so a seed fixes the output."""

from __future__ import annotations

import os

from satlife import tuning
from satlife.encode.encoder import Encoding
from satlife.sat.tasks import Clauses, Job, Outcome, SolverConfig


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
        rate = (self.conflicts + 300) / (self._effort + tuning.SECOND / 100)
        return max(tuning.FEWEST_CONFLICTS, int(effort * rate))


def new_job(encoding: Encoding, config: SolverConfig, clauses: Clauses | None = None) -> Job:
    clauses = clauses or encoding.formula.packed()
    return Job(os.urandom(12).hex(), clauses, config, encoding.shown, encoding.projection)
