"""Estimating the effort that a search has left, from the cubes that it has put aside."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import fsum

from satlife import tuning
from satlife.sat.tasks import Cube


class Forecast:
    """A cube that a slot put aside is judged by what that slot has spent since, on its sibling.

    Counting finished cubes would mislead: half of the tree is often refuted at once.
    """

    def __init__(self) -> None:
        self._spent: Counter[int] = Counter()
        self._put_aside_at: dict[str, tuple[int, int]] = {}  # by which slot, and when
        self._costs: dict[str, float] = {}

    @property
    def effort_left(self) -> float:
        return fsum(self._costs.values())

    def note(self, slot: int, cubes: Sequence[Cube], effort: int, stack: Sequence[Cube]) -> None:
        """The slot has spent `effort` on `cubes`, and has `stack` ahead, the next one last."""
        start = self._spent[slot]
        self._spent[slot] += effort
        for cube in cubes:
            self._costs.pop(cube.path, None)
            if not stack or stack[-1].path != cube.path:
                self._put_aside_at.pop(cube.path, None)
        subtrees: list[tuple[str, float]] = []  # those ahead; a stack may hold unrelated ones
        for waiting in reversed(stack):
            parent, ahead = waiting.path[:-1], 0.0
            while subtrees and subtrees[-1][0].startswith(parent):
                ahead += subtrees.pop()[1]
            owner, since = self._put_aside_at.setdefault(waiting.path, (slot, start))
            sibling = self._spent[owner] - since + ahead
            self._costs[waiting.path] = min(
                tuning.SIBLING_RATIO.get(waiting.path[-1:], 1) * sibling, 1e30
            )
            subtrees.append((waiting.path, ahead + self._costs[waiting.path]))
        for waiting in stack:  # the slot has spread its effort over the subtrees
            self._costs[waiting.path] /= len(subtrees)
