"""One generation of a pattern, and the form that is the same wherever and however it lies."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from satlife.geometry import Transform
from satlife.rules import ALIVE, DEAD, Rule

Cells = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Pattern:
    """The states `cells[y, x]` of a box, in a plane that is `background` everywhere else."""

    cells: Cells
    rule: Rule
    background: int = DEAD

    @property
    def width(self) -> int:
        return int(self.cells.shape[1])

    @property
    def height(self) -> int:
        return int(self.cells.shape[0])

    @property
    def population(self) -> int:
        """The live cells; on a background that is not dead, the dead ones."""
        return int(np.count_nonzero(self.cells == counted_state(self.background)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pattern) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[object, ...]:
        return self.cells.shape, self.cells.tobytes(), self.rule, self.background


def counted_state(background: int) -> int:
    """The state that a population counts."""
    return ALIVE if background == DEAD else DEAD


def cropped(cells: Cells, background: int = DEAD) -> Cells:
    """The bounding box of what differs from the background."""
    ys, xs = (cells != background).nonzero()
    if not len(ys):
        return cells[:0, :0]
    return cells[ys[0] : ys[-1] + 1, xs.min() : xs.max() + 1]


def transformed(cells: Cells, transform: Transform) -> Cells:
    """A view in which the cell at p has moved to transform(p). Leading axes are left alone."""
    a, b, c, d = transform.value
    if a:
        return cells[..., ::d, ::a]
    return cells.swapaxes(-1, -2)[..., ::c, ::b]


def canonical_form(
    phases: Iterable[Cells], transforms: Iterable[Transform], background: int = DEAD
) -> bytes:
    """The same bytes for any shift and any of these transforms of any of these phases."""
    boxes = [cropped(phase, background) for phase in phases]
    images = [transformed(box, transform) for transform in transforms for box in boxes]
    width, states = min((image.shape[1], image.tobytes()) for image in images)
    return int(width).to_bytes(4, "big") + states
