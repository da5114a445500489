"""The endless strip in which a ship flies, and the order of its cells. See docs/ships.md."""

from __future__ import annotations

from dataclasses import dataclass
from math import gcd
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Strip:
    """Ships in it fly `dy` cells up and `dx` left in `period` generations, with 0 <= dx <= dy.

    Its rows are the grid's, but antidiagonals if it is diagonal, so that a mirror keeps them.
    """

    period: int
    dx: int
    dy: int
    width: int

    @property
    def is_diagonal(self) -> bool:
        return self.dx == self.dy

    @property
    def slide(self) -> tuple[int, int]:
        """The least shift that keeps the strip."""
        common = gcd(self.dx, self.dy)
        return self.dx // common, self.dy // common

    def rows_in(self, dx: Any, dy: Any) -> Any:
        """How many rows a shift crosses."""
        return dx + dy if self.is_diagonal else dy

    @property
    def advance(self) -> int:
        """The rows that a ship crosses in a period."""
        return int(self.rows_in(self.dx, self.dy))

    @property
    def slide_rows(self) -> int:
        return int(self.rows_in(*self.slide))

    def row(self, x: Any, y: Any) -> Any:
        """From row 0 on, no cell of the strip has a negative coordinate."""
        return x + y - (self.width - 1) if self.is_diagonal else y

    def across(self, x: Any, y: Any) -> Any:
        """A slide leaves it unchanged. The strip has those from 0 to `breadth` - 1."""
        dx, dy = self.slide
        return dy * x - dx * y

    @property
    def breadth(self) -> int:
        return self.width * self.slide[1]

    def contains(self, x: Any, y: Any) -> Any:
        across = self.across(x, y)
        return (across >= 0) & (across < self.breadth)

    def point(self, row: Any, across: Any) -> tuple[Any, Any]:
        """The cell with this `row` and `across`, if there is one."""
        if self.is_diagonal:
            x = (row + self.width - 1 + across) // 2
            return x, x - across
        dx, dy = self.slide
        return (across + dx * row) // dy, row

    def level(self, x: Any, y: Any, t: Any) -> Any:
        """How far back a cell is as the ship sees it, in rows times the period.

        Generation `period` gives each cell the level that it has in generation 0. The levels
        below `period * n` hold the rows below n of every generation.
        """
        return self.period * self.row(x, y) + self.advance * (t - self.period + 1)

    def box(self, rows: int) -> tuple[int, int]:
        """The width and height of a box that holds the levels below `period * rows`."""
        x, y = self.point(rows + self.advance, self.breadth - 1)
        return x + 1, (x if self.is_diagonal else y) + 1

    def sites(self, rows: int) -> tuple[NDArray[np.int64], ...]:
        """The x, y and t of the cells with levels from 0 to below `period * rows`, level by level.

        Whole slides later the order repeats, so a ship can be cut and joined as a list of states.
        """
        import numpy as np

        t, y, x = np.indices((self.period, *self.box(rows)[::-1])).reshape(3, -1)
        level = self.level(x, y, t)
        kept = (self.contains(x, y) & (level >= 0) & (level < self.period * rows)).nonzero()[0]
        kept = kept[np.lexsort((self.across(x, y)[kept], t[kept], level[kept]))]
        return x[kept], y[kept], t[kept]
