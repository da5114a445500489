"""Closed sections of growing length, so that a short ship is found before a long one."""

from __future__ import annotations

from satlife import tuning
from satlife.encode.ship.lowering import Stretch
from satlife.encode.ship.section import Section
from satlife.query.ship import ShipQuery
from satlife.search.strategy import Context
from satlife.search.strip.stage import Stage


class ShortShips:
    """It may find a ship, and never proves anything about longer ones."""

    def __init__(self, context: Context, query: ShipQuery) -> None:
        self._context, self._query = context, query
        self._given = query.front_row + len(query.front)
        self._too_few = self._given - 1 if query.front else 0  # rows that hold no further ship
        self._enough: int | None = None
        self._stage: Stage | None = None
        self.effort = 0

    def beat(self, rows: int) -> None:
        """From now on, look only for ships of fewer rows."""
        self._enough = rows
        if self._stage and self._stage.section.stretch.rows >= rows:
            self.close()

    @property
    def is_done(self) -> bool:
        """Whether no ship has fewer rows than the one to beat."""
        self._drop_finished()
        return self._enough is not None and self._too_few + 1 >= self._enough

    def stage(self) -> Stage | None:
        """The one to work on."""
        if not self.is_done and self._stage is None:
            query, context = self._query, self._context
            least = tuning.SHORTEST_SHIP * query.reach
            rows = self._too_few + max((self._too_few - self._given) // 2, least)
            if self._enough is not None:
                rows = min(rows, self._enough - 1)
            if query.sites_to(rows) * (query.parsed_rule.states - 1) > context.settings.max_cells:
                self._enough = 0
                return None
            stretch = Stretch(rows, closed=True)
            section = Section(query, context.settings, stretch, rows, context.check_time)
            self._stage = Stage(context, "short", section, None)
            self.effort += tuning.ENCODING_EFFORT
        return self._stage

    def close(self) -> None:
        if self._stage:
            self._stage.conquest.close()
        self._stage = None

    def _drop_finished(self) -> None:
        if self._stage and not self._stage.conquest.frontier:
            self._too_few = self._stage.section.stretch.rows
            self.close()
