"""The loop that keeps every slot busy, and turns outcomes into verified answers."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from typing import NamedTuple

from satlife.query import Question, Settings
from satlife.sat.deadline import Deadline
from satlife.sat.pool import Workers
from satlife.sat.tasks import Outcome
from satlife.search.complete import CompleteSearch
from satlife.search.goal import Goal
from satlife.search.harvest import Harvest
from satlife.search.journal import Journal
from satlife.search.plan import check_request, settings_for
from satlife.search.portfolio import Portfolio
from satlife.verify import Answer, WrongAnswer

_TICK = 0.2


class Progress(NamedTuple):
    seconds: float
    fraction: float  # of the cubes, by their estimated share
    seconds_left: float | None


class Search:
    """One search. `workers` stays the caller's to close."""

    def __init__(
        self,
        question: Question,
        settings: Settings,
        goal: Goal,
        workers: Workers,
        *,
        deadline: Deadline | None = None,
        journal: Journal | None = None,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> None:
        check_request(question, settings)
        self._question, self._goal = question, goal
        self._settings = settings_for(goal, settings)
        self._workers, self._on_progress = workers, on_progress
        self._deadline = deadline or Deadline(settings.timeout)
        self._journal = journal or Journal()
        self._harvest = Harvest(question, goal)
        self._owners: dict[int, CompleteSearch | Portfolio] = {}
        self._bound: int | None = None
        self.conflicts: int | None = 0
        self.peak_memory = 0

    def batches(self) -> Generator[list[Answer], None, None]:
        """The answers as they come. This ends only when the goal is met or there are no more;
        in every other case it raises."""
        if self._question._impossible:
            return
        for cells in self._journal.earlier_answers():
            if answers := self._harvest.gather(cells):
                yield answers
        if self._has_enough():
            return
        shared = self._workers, self._journal, self._deadline.check
        self._complete = CompleteSearch(self._question, self._settings, self._goal, *shared)
        self._portfolio = Portfolio(self._question, self._settings, *shared)
        if not self._complete.resumed:
            for cells in self._journal.earlier_answers():
                self._harvest.pass_over(cells)
        with closing(self._complete), closing(self._portfolio):
            try:
                yield from self._run()
            finally:
                for slot in self._owners:
                    self._workers.cancel(slot)

    def _run(self) -> Iterator[list[Answer]]:
        while self._complete.frontier and not self._has_enough() and self._tighten():
            self._fill_slots()
            for slot, outcome in self._deadline.wait(self._workers, _TICK):
                if answers := self._settle(slot, outcome):
                    yield answers
            if self._on_progress:
                self._on_progress(self._progress())

    def _has_enough(self) -> bool:
        return self._goal is Goal.FIRST and self._harvest.best is not None

    def _tighten(self) -> bool:
        """Ask for better than the best so far; False if the query's own bounds forbid that."""
        best, question = self._harvest.best, self._question
        if best is None or best == self._bound:
            return True
        maximize = self._goal is Goal.MAXIMIZE
        if best == (question.max_population if maximize else question.min_population):
            return False
        self._bound = best
        self._complete.beat(best)
        self._portfolio.demand(
            **({"min_population": best + 1} if maximize else {"max_population": best - 1})
        )
        return True

    def _fill_slots(self) -> None:
        slots = self._workers.slots()
        for slot in self._owners.keys() - set(slots):
            owner = self._owners.pop(slot)
            (owner.frontier if isinstance(owner, CompleteSearch) else owner).give_back(slot)
        complete, portfolio, settings = self._complete, self._portfolio, self._settings
        has_portfolio = not (self._goal.lists or settings.solver or settings.branching)
        for slot in slots:
            if slot in self._owners:
                continue
            if has_portfolio and portfolio.is_due(complete) and portfolio.start(slot):
                self._owners[slot] = portfolio
            elif complete.start(slot):
                self._owners[slot] = complete

    def _settle(self, slot: int, outcome: Outcome) -> list[Answer]:
        known = self.conflicts is not None and outcome.conflicts is not None
        self.conflicts = (self.conflicts or 0) + (outcome.conflicts or 0) if known else None
        self.peak_memory = max(self.peak_memory, outcome.peak_memory)
        answers = []
        if self._owners.pop(slot) is self._complete:
            if outcome.models:
                answers = self._harvest.gather(self._complete.encoding.cells.decode(outcome.models))
            cube = self._complete.settle(slot, outcome)
            self._journal.record(answers, cube, outcome.remaining, outcome.seconds)
        elif (cells := self._portfolio.settle(slot, outcome)) is not None:
            # An easier query may miss a finer point of the user's, such as -S after a glide.
            with suppress(WrongAnswer):
                answers = self._harvest.gather(cells)
            self._journal.record(answers, None, [], outcome.seconds)
        return answers

    def _progress(self) -> Progress:
        seconds, left = self._deadline.elapsed(), self._complete.work_left()
        fraction = 1 - self._complete.frontier.open_share
        return Progress(seconds, fraction, None if left is None else seconds * left)
