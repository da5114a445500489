"""The cubes that are not yet refuted. `none` means that this is empty."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from heapq import nlargest

from satlife.sat.tasks import Cube
from satlife.search.state.journal import Items, packed, unpacked

_NOBODY = -1


class Frontier:
    """Each slot has a stack of its own, since its solver has learned most about those cubes."""

    def __init__(self, cubes: Iterable[Cube]) -> None:
        self._stacks = {_NOBODY: sorted(cubes, key=lambda cube: cube.path, reverse=True)}
        self._running: dict[int, list[Cube]] = {}

    def __iter__(self) -> Iterator[Cube]:
        for cubes in (*self._running.values(), *self._stacks.values()):
            yield from cubes

    def __bool__(self) -> bool:
        return any(self._running.values()) or any(self._stacks.values())

    @property
    def waiting(self) -> int:
        return sum(map(len, self._stacks.values()))

    @property
    def busy(self) -> int:
        return len(self._running)

    def add(self, cubes: Iterable[Cube], slot: int = _NOBODY) -> None:
        """The slot takes these next; with none given, whichever has nothing else."""
        self._stacks.setdefault(slot, []).extend(cubes)

    def running(self, slot: int) -> list[Cube]:
        return list(self._running[slot])

    def ahead_of(self, slot: int) -> list[Cube]:
        """The cubes that the slot will take before any other slot's, the next one last."""
        return self._stacks[_NOBODY] + self._stacks.get(slot, [])

    def take(self, slot: int, count: int = 1, own: int = 1) -> list[Cube]:
        """Up to `count` cubes, the first last: `own` of the slot's next, and then the largest."""
        assert slot not in self._running, "its cubes would be lost"
        stack = self._stacks.get(slot) or self._stacks[_NOBODY]
        taken = [stack.pop() for _ in range(min(count, own, len(stack)))]
        places = ((cube, stack) for stack in self._stacks.values() for cube in stack)
        for cube, stack in nlargest(count - len(taken), places, key=lambda place: place[0].share):
            stack.remove(cube)
            taken.append(cube)
        self._running[slot] = taken[::-1]
        return self._running[slot]

    def settle(self, slot: int, remaining: list[Cube]) -> list[Cube]:
        """Replace the slot's cubes, which are returned, by what is left of them."""
        self._stacks.setdefault(slot, []).extend(remaining)
        return self._running.pop(slot)

    def give_back(self, slot: int) -> None:
        self._stacks[_NOBODY].extend(self._running[slot])
        del self._running[slot]


def as_items(cubes: Iterable[Cube]) -> Items:
    return {c.path: packed([c.share, len(c.listed)], b"".join(c.listed)) for c in cubes}


def from_items(items: Items) -> Iterator[Cube]:
    for path, value in items.items():
        (share, count), data = unpacked(value)
        size = len(data) // max(count, 1)
        yield Cube(path, share, tuple(data[i * size : (i + 1) * size] for i in range(count)))
