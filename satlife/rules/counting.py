"""Rules of higher range, where only the weighted count of live neighbours matters."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from satlife.geometry import Transform
from satlife.rules.rule import ALIVE, DEAD, Rule
from satlife.tuning import SUM_DIGITS_PER_CELL


@dataclass(frozen=True)
class CountingRule(Rule):
    """Its `table` is `lives`, as bytes so that rules can be hashed."""

    weights: tuple[int, ...] = field(default=(), repr=False)  # of each neighbour; none is 0

    @cached_property
    def range(self) -> int:
        return int(np.abs(self.neighbourhood).max())

    @cached_property
    def square(self) -> NDArray[np.int32]:
        """[dy + range, dx + range]: the weights."""
        square = np.zeros((2 * self.range + 1,) * 2, np.int32)
        x, y = np.array(self.neighbourhood).T + self.range
        square[y, x] = self.weights
        return square

    @cached_property
    def lowest(self) -> int:
        """The least count. It is below 0 if a weight is."""
        return int(np.minimum(self.square, 0).sum())

    @cached_property
    def lives(self) -> NDArray[np.uint8]:
        """[alive now, count - lowest]: 1 if the cell is alive next."""
        return np.frombuffer(self.table, np.uint8).reshape(2, -1)

    @cached_property
    def thresholds(self) -> list[int]:
        """Each `count - lowest` with another outcome than the one before."""
        return [int(n) + 1 for n in (self.lives[:, 1:] != self.lives[:, :-1]).any(0).nonzero()[0]]

    @property
    def counting_cost(self) -> int:
        # An addition takes clauses for each pair of digits, and only so many digits matter.
        digits = min(max(self.thresholds, default=0), int(np.abs(self.square).sum()) // 2)
        return (digits + 2) ** 2 * (2 + len(set(self.weights))) * self.range // SUM_DIGITS_PER_CELL

    @cached_property
    def backgrounds(self) -> tuple[int, ...]:
        if not self.lives[DEAD, -self.lowest]:
            return (DEAD,)
        stays = self.lives[ALIVE, self.square.sum() - self.lowest]
        return (ALIVE,) if stays else tuple(range(self.states))

    def _has(self, transform: Transform) -> bool:
        y, x = np.indices(self.square.shape) - self.range
        x, y = transform(x, y)
        kept = np.array_equal(self.square[y + self.range, x + self.range], self.square)
        return kept and self.torus.is_kept_by(transform)
