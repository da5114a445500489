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

_SHORT, _NARROW = "short", "narrow"


class Easier:
    """Two ladders take turns: ever longer at the full width, and ever wider at the usual length."""

    def __init__(self, context: Context, query: ShipQuery) -> None:
        self._context, self._query = context, query
        self._given = query.front_row + len(query.front)
        self._too_few = max(self._given - 1, 0)  # rows that hold no further ship
        self._enough: int | None = None
        # Under a glide only every second width has the same axis.
        step = 2 if query.symmetry == "glide" else 1
        widths = range(query.width - 2, tuning.NARROWEST_SHIP - 1, -step)
        self._widths = [] if query.front else list(widths)
        self._stages: dict[str, Stage] = {}
        self.efforts: Counter[str] = Counter()

    def beat(self, rows: int) -> None:
        """From now on, look only for ships of fewer rows."""
        self._enough, self._widths = rows, []
        for name, stage in list(self._stages.items()):
            if name == _NARROW or stage.section.stretch.rows >= rows:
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
        has_narrow = self._widths or _NARROW in self._stages
        name = _NARROW if has_narrow and self.efforts[_NARROW] < self.efforts[_SHORT] else _SHORT
        if name not in self._stages:
            query, context = self._query, self._context
            if name == _NARROW:
                query, rows = replace(query, width=self._widths.pop()), query.usual_depth
            else:
                more = max((self._too_few - self._given) // 2, tuning.SHORTEST_SHIP * query.reach)
                more = max(more, query.period if query.front else 0)  # a cut is slow to heal
                rows = min(self._too_few + more, (self._enough or 2**62) - 1)
            if query.cells_to(rows) > context.settings.max_cells:
                self._enough = 0
                return None
            stretch = Stretch(rows, closed=True)
            section = Section(query, context.settings, stretch, rows, context.check_time)
            self._stages[name] = Stage(context, name, section, None)
            self.efforts[name] += tuning.ENCODING_EFFORT
        return self._stages[name]

    def close(self) -> None:
        while self._stages:
            self._stages.popitem()[1].conquest.close()
