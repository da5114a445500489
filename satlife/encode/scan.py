"""The order in which cells are numbered, and so the order in which a solver decides them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from satlife.tuning import CELLS_BEHIND


@dataclass(frozen=True)
class Scan:
    """Line by line from the front of a box: by "row", by "column" or by "diagonal"."""

    order: str
    width: int
    height: int
    from_right: bool = False
    from_bottom: bool = False
    drift: float = 0  # the lines by which the pattern nears the front in a generation

    def __str__(self) -> str:
        side, end = "right" if self.from_right else "left", "bottom" if self.from_bottom else "top"
        start = {"row": end, "column": side, "diagonal": f"{end} {side} corner"}[self.order]
        return f"{self.order} by {self.order} from the {start}"

    @property
    def slide(self) -> tuple[int, int]:
        """One cell toward the front."""
        dx, dy = 1 if self.from_right else -1, 1 if self.from_bottom else -1
        return 0 if self.order == "row" else dx, 0 if self.order == "column" else dy

    def depth(self, x: Any, y: Any) -> Any:
        """How many slides bring a cell into the front."""
        x, y = self._from_corner(x, y)
        return {"row": y, "column": x, "diagonal": np.minimum(x, y)}[self.order]

    def keys(self, x: Any, y: Any) -> tuple[Any, Any]:
        """A cell's line, and its place in that line."""
        x, y = self._from_corner(x, y)
        return {"row": (y, x), "column": (x, y), "diagonal": (x + y, x)}[self.order]

    def arrival(self, x: Any, y: Any, t: Any) -> Any:
        """When the search comes to a site: as a slanting wave, in the frame of the pattern."""
        line, place = self.keys(x, y)
        return line + self.drift * t + place / CELLS_BEHIND

    def sort(self, x: Any, y: Any) -> tuple[Any, Any]:
        """These cells in search order."""
        order = np.lexsort(self.keys(x, y)[::-1])
        return x[order], y[order]

    def _from_corner(self, x: Any, y: Any) -> tuple[Any, Any]:
        return (
            self.width - 1 - x if self.from_right else x,
            self.height - 1 - y if self.from_bottom else y,
        )
