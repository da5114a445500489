"""What each pattern format is read into, before a rule gives the states a meaning."""

from __future__ import annotations

from array import array
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from satlife.errors import InputError, quoted
from satlife.pattern import FARTHEST, MOST_CELLS

UNKNOWN = -1


class LineError(InputError):
    """A fault in a text, which the reader of the file completes with the file's name."""

    def __init__(self, line: int, fault: str) -> None:
        super().__init__(f"line {line}: {fault}")


@dataclass
class Drawing:
    """Runs of cells in a box whose top-left cell is (0, 0). What no run covers is dead."""

    line: int
    width: int = 0
    height: int = 0
    rule: str | None = None
    name: str = ""
    left: int = 0
    top: int = 0
    # Whether the file says where it lies; if not, Golly centres it on a torus.
    is_placed: bool = False
    generation: int = 0
    # The size that a header gave, if any; width and height grow to hold what is drawn.
    declared: tuple[int, int] | None = None
    # The first line of each state, so that one that the rule lacks can be pointed out.
    state_lines: dict[int, int] = field(default_factory=dict)
    _runs: array[int] = field(default_factory=lambda: array("i"))
    _count: int = 0

    def draw(self, x: int, y: int, length: int, state: int, line: int) -> None:
        if x + length > self.width or y >= self.height:
            if max(x + length, y) > FARTHEST:
                raise LineError(line, f"the pattern is more than {FARTHEST:,} cells across")
            self.width, self.height = max(self.width, x + length), max(self.height, y + 1)
        if state and length:
            self._count += length
            if self._count > MOST_CELLS:
                raise LineError(
                    line, f"the pattern has more than {MOST_CELLS:,} cells; use Golly for it"
                )
            self._runs.extend((x, y, length, state))
            self.state_lines.setdefault(state, line)

    def draw_points(self, points: dict[tuple[int, int], int], line: int) -> None:
        """Draw the state at each (x, y) of the plane, and place the box round them."""
        self.is_placed = True
        self.left = min((x for x, _ in points), default=0)
        self.top = min((y for _, y in points), default=0)
        for (x, y), state in points.items():
            self.draw(x - self.left, y - self.top, 1, state, line)

    def cells(self) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
        """The x, the y and the state of each cell that is drawn."""
        runs = np.array(self._runs, np.int64).reshape(-1, 4)
        lengths = runs[:, 2]
        xs = (runs[:, 0] - (lengths.cumsum() - lengths)).repeat(lengths) + np.arange(self._count)
        return xs, runs[:, 1].repeat(lengths), runs[:, 3].repeat(lengths)


def bounded(digits: str, what: str, line: int, limit: int = FARTHEST) -> int:
    """A number from a file, refused before it can cost time or memory."""
    if len(digits) > 40 or abs(int(digits)) > limit:
        raise LineError(line, f"the {what} {quoted(digits, 24)} is past the limit of {limit:,}")
    return int(digits)
