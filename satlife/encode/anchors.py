"""Where known cells and constraints leave a box open, and where they demand a pattern."""

from __future__ import annotations

import numpy as np

from satlife.encode.scan import Scan
from satlife.query import Query
from satlife.query.constraints.conditions import Kind

# Whatever their bounds, these fail in empty space.
_DEMANDING = (Kind.UNEQUAL, Kind.NOT_EQUAL)


class Anchors:
    """An anchor is a cell at which empty space would break what was given."""

    def __init__(self, query: Query) -> None:
        pins = [np.array(query.known, np.int64).reshape(-1, 4)]
        demanded = []
        for condition in query.conditions:
            if condition.kind is Kind.STATE:
                sites = np.array(condition.rows).reshape(-1, 3)
                pins.append(np.column_stack([sites, np.full(len(sites), condition.least)]))
            elif condition.kind in _DEMANDING or condition.least:
                demanded.append(np.array(condition.rows)[:, 0, :2])
        x, y, t, state = np.concatenate(pins).T
        occupied = state != np.take(query.backgrounds, t, mode="wrap")
        demanded.append(np.column_stack([x, y])[occupied])

        images = [query.in_box(element) for element in query.group.elements]
        is_open = np.ones((query.period, query.height, query.width), bool)
        inside = query.contains(x, y)
        for image in images:
            u, v = image(x[inside], y[inside])
            is_open[t[inside], v, u] = False
        self._open = is_open.mean(axis=0)
        x, y = np.concatenate(demanded).T
        inside = query.contains(x, y)
        self._x, self._y = np.stack([image(x[inside], y[inside]) for image in images], axis=1)

    @property
    def open_size(self) -> tuple[float, float]:
        """The most unknown cells in a row, and in a column."""
        return self._open.sum(axis=1).max(), self._open.sum(axis=0).max()

    def lines_before(self, scan: Scan) -> float:
        """How many lines' worth of unknown cells the scan passes, on average, to reach one."""
        if not self._x.size:
            return 0
        y, x = np.indices(self._open.shape).reshape(2, -1)
        unknown = np.bincount(scan.keys(x, y)[0], self._open.ravel())
        passed = (unknown.cumsum() - unknown) / max(unknown.max(), 1)
        return float(passed[scan.keys(self._x, self._y)[0].min(axis=0)].mean())
