"""The cubes that are not yet refuted. `none` means that this is empty."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from math import fsum

from satlife.sat.tasks import Cube

_NOBODY = -1


class Frontier:
    """Each slot has a stack of its own, since its solver has learned most about those cubes."""

    def __init__(self, cubes: Iterable[Cube]) -> None:
        self._stacks = {_NOBODY: sorted(cubes, key=lambda cube: cube.path, reverse=True)}
        self._running: dict[int, Cube] = {}
        # Asked for after every task, so not summed over the cubes: a cluster has thousands.
        self._shares = Counter(cube.share for cube in self)

    def __iter__(self) -> Iterator[Cube]:
        yield from self._running.values()
        for stack in self._stacks.values():
            yield from stack

    def __bool__(self) -> bool:
        return bool(self._running) or any(self._stacks.values())

    @property
    def waiting(self) -> int:
        return self._shares.total() - len(self._running)

    @property
    def open_share(self) -> float:
        return fsum(share * count for share, count in self._shares.items())

    def ahead_of(self, slot: int) -> list[Cube]:
        """The cubes that the slot will take before any other slot's, the next one last."""
        return self._stacks[_NOBODY] + self._stacks.get(slot, [])

    def take(self, slot: int) -> Cube | None:
        """The slot's own next cube, or else the largest that another has put aside."""
        assert slot not in self._running, "its cube would be lost"
        if own := self._stacks.get(slot) or self._stacks[_NOBODY]:
            self._running[slot] = own.pop()
        elif self.waiting:
            stacks = filter(None, self._stacks.values())
            self._running[slot] = max(stacks, key=lambda stack: stack[0].share).pop(0)
        return self._running.get(slot)

    def settle(self, slot: int, remaining: list[Cube]) -> Cube:
        """Replace the slot's cube, which is returned, by what is left of it."""
        self._stacks.setdefault(slot, []).extend(remaining)
        cube = self._running.pop(slot)
        self._shares.update(part.share for part in remaining)
        self._shares[cube.share] -= 1
        if not self._shares[cube.share]:
            del self._shares[cube.share]
        return cube

    def give_back(self, slot: int) -> None:
        self._stacks[_NOBODY].append(self._running[slot])
        del self._running[slot]
