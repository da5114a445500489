"""All standard boards at once: the graph of steps, distances to the goal, and statistics."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from satlife.puzzles.klotski import keys
from satlife.puzzles.klotski.board import Step
from satlife.puzzles.klotski.keys import Keys
from satlife.puzzles.klotski.notation import digits
from satlife.puzzles.klotski.rank import Prefix, choices

Ranks = NDArray[np.intp]
UNSOLVABLE = -1


@dataclass(frozen=True)
class Statistics:
    states: int
    solvable: int
    solved: int
    reduced: int  # solvable and not yet solved, up to the mirror
    components: int
    solvable_components: int
    max_steps: int
    hardest: list[str]
    distances: list[int]  # how many states need 0, 1, 2, ... steps


class Family:
    """Every array here is indexed by rank."""

    def __init__(self) -> None:
        self.keys = _all_keys()

    def ranks(self, wanted: Keys) -> Ranks:
        return np.searchsorted(self.keys, wanted)

    @cached_property
    def edges(self) -> dict[Step, tuple[Ranks, Ranks]]:
        """For each step, the boards that allow it and the boards that it makes of them."""
        edges = {}
        for step in keys.ALL_STEPS:
            bits, before, after = keys.slide_rule(step)
            sources = np.flatnonzero(self.keys & bits == before)
            edges[step] = sources, self.ranks(self.keys[sources] ^ (before ^ after))
        return edges

    @cached_property
    def distances(self) -> NDArray[np.int16]:
        """The fewest steps to the goal, or UNSOLVABLE."""
        distances = np.full(len(self.keys), UNSOLVABLE, dtype=np.int16)
        layer, distance = np.flatnonzero(keys.solved(self.keys)), 0
        while len(layer):
            distances[layer] = distance
            around = self.ranks(keys.one_step_from(self.keys[layer]))
            layer, distance = around[distances[around] == UNSOLVABLE], distance + 1
        return distances

    @cached_property
    def components(self) -> Ranks:
        """The lowest rank that each board can reach."""
        sources, targets = map(np.concatenate, zip(*self.edges.values(), strict=True))
        roots = np.arange(len(self.keys))
        while len(sources):
            # Hang each tree under its lowest neighbour, then flatten the trees.
            np.minimum.at(roots, sources, targets)
            while not np.array_equal(roots, higher := roots[roots]):
                roots = higher
            sources, targets = roots[sources], roots[targets]
            apart = sources != targets
            sources, targets = sources[apart], targets[apart]
        return roots

    def statistics(self) -> Statistics:
        solvable = self.distances != UNSOLVABLE
        is_root = self.components == np.arange(len(self.keys))
        unfinished = self.keys[self.distances > 0]
        max_steps = int(self.distances.max())
        return Statistics(
            states=len(self.keys),
            solvable=int(solvable.sum()),
            solved=int((self.distances == 0).sum()),
            reduced=int((unfinished <= keys.mirrored(unfinished)).sum()),
            components=int(is_root.sum()),
            solvable_components=int((is_root & solvable).sum()),
            max_steps=max_steps,
            hardest=[digits(keys.board_of(key)) for key in self.keys[self.distances == max_steps]],
            distances=np.bincount(self.distances[solvable]).tolist(),
        )


def _all_keys() -> Keys:
    @cache
    def endings(prefix: Prefix) -> Keys:
        if not any(prefix.stock):
            return np.zeros(1, dtype=np.int64)
        parts = [
            endings(following) + (keys.piece_code(piece) if piece else 0)
            for piece, following in choices(prefix)
        ]
        return np.concatenate([np.zeros(0, dtype=np.int64), *parts])

    return endings(Prefix())
