"""The loop that keeps every slot busy, and turns outcomes into verified answers."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from typing import TYPE_CHECKING, NamedTuple

from satlife.errors import SolverError
from satlife.query import BaseQuery, Settings
from satlife.sat.deadline import Deadline
from satlife.sat.tasks import Outcome
from satlife.sat.workers.local import Workers
from satlife.search.cubes.strategy import CompleteSearch
from satlife.search.goal import Goal
from satlife.search.plan import check_request, settings_for
from satlife.search.portfolio.strategy import Portfolio
from satlife.search.results import Results
from satlife.search.state.journal import Journal
from satlife.verify import Answer, WrongAnswer

if TYPE_CHECKING:
    from satlife.search.proof import Prover

_TICK = 0.2
_TICK_BESIDE_PROVER = 0.02  # its outcome cannot end a wait for the workers


class Progress(NamedTuple):
    seconds: float
    fraction: float  # of the work, as estimated from the cubes
    seconds_left: float | None


class Search:
    """One search. `workers` and `prover` stay the caller's to close."""

    def __init__(
        self,
        query: BaseQuery,
        settings: Settings,
        goal: Goal,
        workers: Workers,
        *,
        deadline: Deadline | None = None,
        journal: Journal | None = None,
        prover: Prover | None = None,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> None:
        check_request(query, settings)
        self._query, self._goal = query, goal
        self._settings = settings_for(goal, settings)
        self._workers, self._on_progress = workers, on_progress
        self._deadline = deadline or Deadline(settings.timeout)
        self._journal = journal or Journal()
        self._prover = prover
        self._results = Results(query, goal)
        self._owners: dict[int, CompleteSearch | Portfolio] = {}
        self._bound: int | None = None
        self.conflicts: int | None = 0
        self.peak_memory = 0

    def batches(self) -> Generator[list[Answer], None, None]:
        """The answers as they come. This ends only when the goal is met or there are no more;
        in every other case it raises."""
        try:
            yield from self._results.recall(self._journal.earlier_answers())
            if not (self._query.impossible or self._has_enough()):
                yield from self._search()
            if self._prover and not self._has_enough():
                yield from self._await_proof(self._prover)
            self._journal.finish()
        finally:
            self._journal.flush()

    def _search(self) -> Iterator[list[Answer]]:
        shared = self._workers, self._journal, self._deadline.check
        self._complete = CompleteSearch(self._query, self._settings, self._goal, *shared)
        is_ordered = self._complete.encoding.ordered
        self._portfolio = Portfolio(self._query, self._settings, *shared, is_ordered)
        with closing(self._complete), closing(self._portfolio):
            try:
                yield from self._run()
            finally:
                for slot in self._owners:
                    self._workers.cancel(slot)

    def _run(self) -> Iterator[list[Answer]]:
        tick = _TICK_BESIDE_PROVER if self._prover else _TICK
        while self._complete.frontier and not self._has_enough() and self._tighten():
            self._fill_slots()
            outcomes = self._deadline.wait(self._workers, tick)
            # A slot that has answered is no longer at work, even if the search stops first.
            for owner, slot, outcome in [(self._owners.pop(s), s, o) for s, o in outcomes]:
                if answers := self._settle(owner, slot, outcome):
                    yield answers
            if self._prover and not self._has_enough():
                yield from self._attend(self._prover, 0)
                if self._prover.is_done:
                    return
            self._journal.tick(self._complete.fraction)
            if self._on_progress:
                self._on_progress(self._progress())

    def _await_proof(self, prover: Prover) -> Iterator[list[Answer]]:
        self._journal.flush()
        while not (prover.is_done or self._has_enough()):
            self._deadline.check()
            yield from self._attend(prover, _TICK)
            if self._on_progress:
                self._on_progress(Progress(self._deadline.elapsed(), 1, None))

    def _attend(self, prover: Prover, seconds: float) -> Iterator[list[Answer]]:
        prover.aim(self._results.best, self._deadline.check)
        if (cells := prover.poll(seconds)) is not None:
            if not (answers := self._results.gather(cells)):
                raise SolverError("a model failed verification: it does not beat the best so far")
            self._journal.record(answers, [], [], 0)
            yield answers

    def _has_enough(self) -> bool:
        return self._goal is Goal.FIRST and self._results.best is not None

    def _tighten(self) -> bool:
        """Ask for better than the best so far; False if the query's own bounds forbid that."""
        best, query = self._results.best, self._query
        if best is None or best == self._bound:
            return True
        maximize = self._goal is Goal.MAXIMIZE
        if best == (query.max_population if maximize else query.min_population):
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
            self._owners.pop(slot).give_back(slot)
        complete, portfolio, settings = self._complete, self._portfolio, self._settings
        has_portfolio = not (self._goal.lists or settings.solver or settings.branching)
        for slot in slots:
            if slot in self._owners:
                continue
            if has_portfolio and portfolio.is_due(complete) and portfolio.start(slot):
                self._owners[slot] = portfolio
            elif complete.start(slot):
                self._owners[slot] = complete
            else:
                break  # nor will the others find work

    def _settle(
        self, owner: CompleteSearch | Portfolio, slot: int, outcome: Outcome
    ) -> list[Answer]:
        known = self.conflicts is not None and outcome.conflicts is not None
        self.conflicts = (self.conflicts or 0) + (outcome.conflicts or 0) if known else None
        self.peak_memory = max(self.peak_memory, outcome.peak_memory)
        answers = []
        if owner is self._complete:
            if outcome.models:
                answers = self._results.gather(self._complete.encoding.cells.decode(outcome.models))
            cubes = self._complete.settle(slot, outcome)
            self._journal.record(answers, cubes, outcome.remaining, outcome.seconds)
        elif (cells := self._portfolio.settle(slot, outcome)) is not None:
            # An easier query may miss a finer point of the user's, such as -S after a glide.
            with suppress(WrongAnswer):
                answers = self._results.gather(cells)
            self._journal.record(answers, [], [], outcome.seconds)
        return answers

    def _progress(self) -> Progress:
        seconds, left = self._deadline.elapsed(), self._complete.work_left()
        return Progress(seconds, self._complete.fraction, None if left is None else seconds * left)
