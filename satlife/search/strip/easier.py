"""Closed sections, shorter or narrower than the strip. They find ships, and prove nothing."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from satlife import tuning
from satlife.encode.ship.lowering import Stretch
from satlife.encode.ship.section import Section
from satlife.query.ship import ShipQuery
from satlife.search.strategy import Context
from satlife.search.strip.stage import Stage

_SHORT, _OTHER = "short", "other"


class Easier:
    """Two ladders take turns: ever longer at the full width, and either narrow ships or tails."""

    def __init__(self, context: Context, query: ShipQuery) -> None:
        self._context, self._query = context, query
        self._given = query.front_row + len(query.front)
        self._too_few = max(self._given - 1, 0)  # rows that hold no further ship
        self._enough: int | None = None
        self._others = _tails(query) if query.front else _narrower(query)  # the next one last
        # A tail is found at once or hardly at all.
        self._other_weight = 0.1 if query.front else 1.0
        self._head_start = tuning.TAIL_EFFORT if query.front else 0
        self._stages: dict[str, Stage] = {}
        self.efforts: Counter[str] = Counter()

    def beat(self, rows: int) -> None:
        """From now on, look only for ships of fewer rows."""
        self._enough, self._others = rows, []
        for name, stage in list(self._stages.items()):
            if name == _OTHER or stage.section.stretch.rows >= rows:
                self._stages.pop(name).conquest.close()

    @property
    def is_done(self) -> bool:
        """Whether no ship has fewer rows than the one to beat."""
        for name, stage in list(self._stages.items()):
            if not stage.conquest.frontier:
                self._stages.pop(name).conquest.close()
                self._too_few = stage.section.stretch.rows if name == _SHORT else self._too_few
        return self._enough is not None and self._too_few + 1 >= self._enough

    def stage(self) -> Stage | None:
        """The one to work on."""
        if self.is_done:
            return None
        has_other = self._others or _OTHER in self._stages
        is_due = self.efforts[_OTHER] < self.efforts[_SHORT] * self._other_weight + self._head_start
        name = _OTHER if has_other and is_due else _SHORT
        if name not in self._stages:
            query, context = self._query, self._context
            if name == _OTHER:
                width, stretch = self._others.pop()
                query = replace(query, width=width)
            else:
                more = max((self._too_few - self._given) // 2, tuning.SHORTEST_SHIP * query.reach)
                more = max(more, query.period if query.front else 0)  # a cut is slow to heal
                rows = min(self._too_few + more, (self._enough or 2**62) - 1)
                stretch = Stretch(rows, closed=True)
            if query.cells_to(stretch.rows) > context.settings.max_cells:
                self._enough = 0
                return None
            section = Section(query, context.settings, stretch, stretch.rows, context.check_time)
            self._stages[name] = Stage(context, name, section, None)
            self.efforts[name] += tuning.ENCODING_EFFORT
        return self._stages[name]

    def close(self) -> None:
        while self._stages:
            self._stages.popitem()[1].conquest.close()


def _narrower(query: ShipQuery) -> list[tuple[int, Stretch]]:
    step = 2 if query.symmetry == "glide" else 1  # every second width has the same axis
    widths = range(query.width - 2, tuning.NARROWEST_SHIP - 1, -step)
    return [(width, Stretch(query.usual_depth, closed=True)) for width in widths]


def _tails(query: ShipQuery) -> list[tuple[int, Stretch]]:
    """If the tail has few cells in generation 0, to try those beats going level by level."""
    given, tails = query.front_row + len(query.front), []
    for rows in (each * query.reach for each in reversed(tuning.TAIL_ROWS)):
        is_small = (rows + query.strip.advance) * query.width <= tuning.SMALL_TAIL
        tails.append((query.width, Stretch(given + rows, closed=True, start_first=is_small)))
    return tails
