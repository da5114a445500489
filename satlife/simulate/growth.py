"""Recognising steady growth. This is observation over many periods, not proof."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from satlife.pattern import SparsePattern
from satlife.simulate.ash import REACHES, meeting_times, split_ships, swept_boxes
from satlife.simulate.cycle import Cycle
from satlife.simulate.sparse import advance

CONSTANT, LINEAR, QUADRATIC = 0, 1, 2
# A gun that is its own mirror image or turn after part of its period repeats its population early.
_MULTIPLES = (1, 2, 3, 4)


class Gun(NamedTuple):
    period: int
    # Whether a ship is flying at something, so that the pattern is yet to change its ways.
    will_collide: bool


def population_period(populations: Sequence[int], degree: int) -> int | None:
    """The least p at which every p-th population lies on a polynomial of this degree."""
    values = np.array(populations, np.int64)
    periods = np.arange(1, len(values) // (degree + 3) + 1)
    last = values[len(values) - 1 - np.arange(degree + 2)[:, None] * periods]
    for period in periods[np.diff(last, degree + 1, axis=0)[0] == 0].tolist():
        differences = values
        for _ in range(degree + 1):
            differences = differences[period:] - differences[:-period]
        if not differences.any():
            return int(period)
    return None


def as_gun(pattern: SparsePattern, cycle: int) -> Gun | None:
    """The pattern as a gun, if it is one. `cycle` is the period of its population's rise."""
    gun = next(_guns(pattern, [cycle * multiple for multiple in _MULTIPLES]), None)
    if gun is None:
        return None
    # The population of its ships may swing with a period of its own, which is not the gun's.
    return next(_guns(pattern, [p for p in range(1, gun.period) if gun.period % p == 0]), gun)


def _guns(pattern: SparsePattern, periods: Sequence[int]) -> Iterator[Gun]:
    """A gun is the same after its period, but for ships at the far ends of its streams."""
    later = pattern
    for before, period in pairwise([0, *periods]):
        later = advance(later, period - before)
        _, here, there = np.intersect1d(pattern.places, later.places, True, return_indices=True)
        same = pattern.states[here] == later.states[there]
        gained = later.part(np.delete(np.arange(len(later)), there[same]))
        lost = pattern.part(np.delete(np.arange(len(pattern)), here[same]))
        # In a rake everything moves, and ships are all that there is to see.
        if later.background != pattern.background or 2 * len(lost) > len(pattern):
            continue
        ships = _as_ships(gained, period)
        if ships and _as_ships(lost, period) is not None:
            yield Gun(period, _will_collide(ships, later.part(there[same])))


def _as_ships(pattern: SparsePattern, period: int) -> list[Cycle] | None:
    for reach in REACHES:
        ships, others = split_ships(pattern, reach * pattern.rule.range, min(max(period, 16), 256))
        if not others:
            return ships
    return None


def _will_collide(ships: Sequence[Cycle], fixed: SparsePattern) -> bool:
    cells = np.zeros((len(fixed), 2, 3))
    cells[:, :, 0] = cells[:, :, 1] = np.stack((fixed.xs, fixed.ys), axis=1)
    moving = swept_boxes(ships)
    everything = np.concatenate((moving, cells))
    # What is near a ship already is the next in its stream.
    return any((meeting_times(box, everything, fixed.rule) > 0).any() for box in moving)
