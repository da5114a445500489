"""The loop that keeps every slot busy, and turns outcomes into verified answers."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING

from satlife import tuning
from satlife.errors import SolverError
from satlife.query import BaseQuery, Progress, Settings
from satlife.sat.deadline import Deadline
from satlife.sat.tasks import Outcome
from satlife.sat.workers.local import Workers
from satlife.search.choice import choose_strategies
from satlife.search.goal import Goal
from satlife.search.plan import settings_for
from satlife.search.results import Results
from satlife.search.state.journal import Journal
from satlife.search.strategy import Context, Strategy, shown_estimate
from satlife.verify import Answer, Partial, WrongAnswer

if TYPE_CHECKING:
    from satlife.search.proof import Prover


class Search:
    """One search. `workers` and `prover` stay the caller's to close."""

    def __init__(
        self,
        query: BaseQuery,
        settings: Settings,
        goal: Goal,
        workers: Workers,
        deadline: Deadline | None = None,
        journal: Journal | None = None,
        prover: Prover | None = None,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> None:
        self._query, self._goal = query, goal
        self._settings = settings_for(goal, settings)
        self._workers, self._on_progress = workers, on_progress
        self._deadline = deadline or Deadline(settings.timeout)
        self._journal = journal or Journal()
        self._prover = prover
        self._results = Results(query, goal)
        self._strategies: list[Strategy] = []
        self._owners: dict[int, Strategy] = {}
        self._bound: int | None = None
        self.conflicts: int | None = 0
        self.peak_memory = 0

    @property
    def partial(self) -> Partial | None:
        """The longest so far, earlier runs included."""
        return self._results.partial

    def batches(self) -> Generator[list[Answer], None, None]:
        """The answers as they come. This ends only when the goal is met or there are no more;
        in every other case it raises."""
        try:
            self._results.recall_partial(self._journal)
            yield from self._results.recall(self._journal.earlier_answers())
            if answers := self._results.first_guess():
                self._journal.record(answers, 0, "guess", {}, {})
                yield answers
            if not (self._query.impossible or self._has_enough()):
                yield from self._search()
            if self._prover and not self._has_enough():
                yield from self._await_proof(self._prover)
            self._journal.finish()
        finally:
            self._journal.flush()

    def _search(self) -> Iterator[list[Answer]]:
        aim = self._query, self._settings, self._goal
        context = Context(*aim, self._workers, self._journal, self._deadline.check)
        self._strategies = choose_strategies(context)
        self._results.expects_repeats = sum(s.is_complete for s in self._strategies) > 1
        with ExitStack() as stack:
            for strategy in self._strategies:
                stack.callback(strategy.close)
            try:
                yield from self._run()
            finally:
                for slot in self._owners:
                    self._workers.cancel(slot)

    def _run(self) -> Iterator[list[Answer]]:
        prover = self._prover if self._query.has_one_formula else None
        tick = tuning.TICK_BESIDE_PROVER if prover else tuning.TICK
        while all(s.is_open() for s in self._strategies):
            if self._has_enough() or not self._tighten():
                return
            if blocked := self._results.take_blocked():
                for strategy in self._strategies:
                    strategy.block(blocked)
            self._fill_slots()
            outcomes = self._deadline.wait(self._workers, tick)
            # A slot that has answered is no longer at work, even if the search stops first.
            for owner, slot, outcome in [(self._owners.pop(s), s, o) for s, o in outcomes]:
                if answers := self._settle(owner, slot, outcome):
                    yield answers
            if prover and not self._has_enough():
                yield from self._attend(prover, 0)
                if prover.is_done:
                    return
            seconds, (fraction, left) = self._deadline.elapsed(), shown_estimate(self._strategies)
            self._journal.tick(fraction)
            if self._on_progress:
                self._on_progress(
                    Progress(seconds, fraction, left and seconds * left, self.partial)
                )

    def _await_proof(self, prover: Prover) -> Iterator[list[Answer]]:
        self._journal.flush()
        while not (prover.is_done or self._has_enough()):
            self._deadline.check()
            yield from self._attend(prover, tuning.TICK)
            if self._on_progress:
                self._on_progress(Progress(self._deadline.elapsed(), 1, None, self.partial))

    def _attend(self, prover: Prover, seconds: float) -> Iterator[list[Answer]]:
        refuted = None if self._query.has_one_formula else self._strategies[0].refuted
        prover.aim(self._results.best, self._deadline.check, refuted)
        if (cells := prover.poll(seconds)) is not None:
            if not (answers := self._results.gather(cells)):
                raise SolverError("a model failed verification: it does not beat the best so far")
            self._journal.record(answers, 0, "proof", {}, {})
            yield answers

    def _has_enough(self) -> bool:
        return self._goal is Goal.FIRST and self._results.best is not None

    def _tighten(self) -> bool:
        """Ask for better than the best so far; False if the query's own bounds forbid that."""
        best = self._results.best_answer
        if best is None or best.score == self._bound:
            return True
        if best.score == self._goal.limit(self._query):
            return False
        self._bound = best.score
        for strategy in self._strategies:
            strategy.beat(best.score)
            strategy.start_from(best)
        return True

    def _fill_slots(self) -> None:
        slots, everyone = self._workers.slots(), self._strategies
        for slot in self._owners.keys() - set(slots):
            self._owners.pop(slot).give_back(slot)
        for slot in slots:
            if slot in self._owners:
                continue
            claims = {s: s.claim([o for o in everyone if o is not s]) for s in everyone}
            in_turn = sorted(everyone, key=lambda s: -claims[s])
            if not (owner := next((s for s in in_turn if claims[s] > 0 and s.start(slot)), None)):
                break  # nor will the other slots find work
            self._owners[slot] = owner

    def _settle(self, owner: Strategy, slot: int, outcome: Outcome) -> list[Answer]:
        known = self.conflicts is not None and outcome.conflicts is not None
        self.conflicts = (self.conflicts or 0) + (outcome.conflicts or 0) if known else None
        self.peak_memory = max(self.peak_memory, outcome.peak_memory)
        cells, items, notes, partial = owner.settle(slot, outcome)
        first = self._strategies[0]
        if cells is not None and owner is not first and first.take_over(cells):
            # Nothing is recorded, so a later run meets these answers again.
            self._strategies = [first]
            return []
        try:
            answers = [] if cells is None else self._results.gather(cells)
        except WrongAnswer:
            if owner.is_complete:
                raise
            answers = []  # an easier query may miss a finer point, such as -S after a glide
        if partial:
            notes = {**notes, **self._results.offer(partial)}
        self._journal.record(answers, outcome.seconds, owner.key, items, notes)
        return answers
