"""The look-ahead in narrower strips, beside a wide one. It may find a ship, and proves nothing."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from satlife import tuning
from satlife.query import BaseQuery
from satlife.sat.tasks import Outcome
from satlife.search.lookahead.choice import fit_for
from satlife.search.lookahead.strategy import LookAhead
from satlife.search.state.journal import Journal
from satlife.search.strategy import Context, Settled, Strategy, shown_estimate


class Narrower(Strategy):
    """Where a strip is wider than its ships need, they are lost among partials that never end."""

    key, is_complete = "narrower", False

    def __init__(self, context: Context, queries: Iterable[BaseQuery]) -> None:
        self._context, self._queries = context._replace(journal=Journal()), iter(queries)
        self._search: LookAhead | None = None
        self._others: Sequence[Strategy] = ()

    def is_open(self) -> bool:
        return True

    def claim(self, others: Sequence[Strategy]) -> float:
        """As much as SAT gets, once the end of the wide strip looks far off."""
        self._others, spent = others, sum(other.effort for other in others)
        is_far = spent * (shown_estimate(others).work_left or 0) > tuning.NARROWER_FROM
        return 2 if is_far and spent > tuning.SECOND and self.effort < others[0].effort else 0

    def start(self, slot: int) -> bool:
        if not (self._search and self._search.is_open()):
            if (query := next(self._queries, None)) is None:
                return False
            self.close()
            context = self._context._replace(query=query)
            fit = fit_for(query, context.settings, context.goal, len(context.workers.slots()))
            self._search = LookAhead(context, fit)
        return self._search.claim(self._others) > 0 and self._search.start(slot)

    def settle(self, slot: int, outcome: Outcome) -> Settled:
        assert self._search
        self.effort += outcome.effort
        return Settled(self._search.settle(slot, outcome).cells)

    def give_back(self, slot: int) -> None:
        assert self._search
        self._search.give_back(slot)

    def beat(self, best: int) -> None:
        """It serves only a first find."""

    def close(self) -> None:
        if self._search:
            self._search.close()
