"""The cubes that are not yet refuted. `none` means that this is empty."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from satlife.sat.tasks import Cube

_NOBODY = -1


class Frontier:
    """Each slot has a stack of its own, since its solver has learned most about those cubes."""

    def __init__(self, cubes: Iterable[Cube]) -> None:
        self._stacks = {_NOBODY: sorted(cubes, key=lambda cube: cube.path, reverse=True)}
        self._running: dict[int, Cube] = {}

    def __iter__(self) -> Iterator[Cube]:
        yield from self._running.values()
        for stack in self._stacks.values():
            yield from stack

    def __bool__(self) -> bool:
        return bool(self._running) or any(self._stacks.values())

    @property
    def waiting(self) -> int:
        return sum(map(len, self._stacks.values()))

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
        return self._running.pop(slot)

    def give_back(self, slot: int) -> None:
        self._stacks[_NOBODY].append(self._running[slot])
        del self._running[slot]
