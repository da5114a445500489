"""A rule as a table: everything else about it is worked out from that."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from satlife.geometry import Topology, Transform

Neighbourhood = tuple[tuple[int, int], ...]

MOORE: Neighbourhood = ((-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1))
HEXAGONAL: Neighbourhood = ((-1, -1), (0, -1), (-1, 0), (1, 0), (0, 1), (1, 1))
VON_NEUMANN: Neighbourhood = ((0, -1), (-1, 0), (1, 0), (0, 1))

DEAD = 0
ALIVE = 1


@dataclass(frozen=True)
class Rule:
    """A two-state or Generations rule.

    `table[i]` is 1 if a cell is alive next. Bit k of i is set if the neighbour at offset
    `neighbourhood[k]` is alive, and the bit above those if the cell itself is. With more than two
    states, a live cell that fails ages through 2, 3, ... and back to 0; while it does, it counts
    as dead for its neighbours and cannot be born.
    """

    name: str = field(compare=False)
    neighbourhood: Neighbourhood
    table: bytes = field(repr=False)
    states: int = 2
    # Only in a pattern that is read to be run; a search keeps its joined edges in the query.
    torus: Topology = field(default=Topology(), kw_only=True)

    def __str__(self) -> str:
        return self.name

    @cached_property
    def range(self) -> int:
        """How far a cell sees, and so how far anything can move in a generation."""
        return 1

    @property
    def counting_cost(self) -> int:
        """What the sums of one step add to a formula, in cells of Life."""
        return 0

    @cached_property
    def backgrounds(self) -> tuple[int, ...]:
        """The states that empty space cycles through, from generation 0."""
        if not self.table[0]:
            return (DEAD,)
        return (ALIVE,) if self.table[-1] else tuple(range(self.states))

    def background(self, generation: int) -> int:
        return self.backgrounds[generation % len(self.backgrounds)]

    @cached_property
    def symmetries(self) -> tuple[Transform, ...]:
        """The reflections and turns that commute with the rule, the identity first."""
        return tuple(transform for transform in Transform if self._has(transform))

    def _has(self, transform: Transform) -> bool:
        if not self.torus.is_kept_by(transform):
            return False
        # Compared on the union of both neighbourhoods: a table may ignore some neighbours.
        moved = tuple(transform(*offset) for offset in self.neighbourhood)
        union = sorted({*self.neighbourhood, *moved})
        return self._table_over(union, self.neighbourhood) == self._table_over(union, moved)

    def _table_over(self, cells: list[tuple[int, int]], offsets: Neighbourhood) -> bytes:
        weights = [1 << offsets.index(cell) if cell in offsets else 0 for cell in cells]
        indices = [0]
        for weight in (*weights, 1 << len(offsets)):
            indices += [index + weight for index in indices]
        return bytes(map(self.table.__getitem__, indices))
