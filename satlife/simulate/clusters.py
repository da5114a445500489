"""Taking a pattern apart into groups of nearby cells, and putting parts together."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from satlife.pattern import ROW, Integers, SparsePattern
from satlife.rules import Rule
from satlife.simulate.groups import merged

_LARGEST_EXACT_REACH = 10


def influence(rule: Rule) -> int:
    """Cells that are farther apart than this have no neighbour in common."""
    return 2 * rule.range


def clusters(pattern: SparsePattern, reach: int) -> list[SparsePattern]:
    """The groups that steps of up to `reach` cells connect.

    Past the rule's `influence`, or ten cells, the steps are between tiles of that size, so a gap
    may be twice as wide.
    """
    if not len(pattern):
        return []
    if reach <= min(influence(pattern.rule), _LARGEST_EXACT_REACH):
        roots = _roots(pattern.places, reach)
    else:
        tiles = pattern.ys // reach * ROW + pattern.xs // reach
        distinct, tile_of = np.unique(tiles, return_inverse=True)
        roots = _roots(distinct, 1)[tile_of]
    order = roots.argsort(kind="stable")
    return [
        pattern.part(group) for group in np.split(order, np.diff(roots[order]).nonzero()[0] + 1)
    ]


def _roots(places: Integers, reach: int) -> Integers:
    """For each of these sorted places, the lowest index in its group."""
    span = range(-reach, reach + 1)
    offsets = np.array([dy * ROW + dx for dy in span for dx in span if (dy, dx) > (0, 0)])
    wanted = places[:, None] + offsets
    found = np.minimum(places.searchsorted(wanted), len(places) - 1)
    linked = places[found] == wanted
    return merged(np.arange(len(places)), linked.nonzero()[0], found[linked])


def joined(parts: Sequence[SparsePattern]) -> SparsePattern:
    """All the cells of these parts. Where they overlap, the first part has its way."""
    places, first = np.unique(np.concatenate([part.places for part in parts]), return_index=True)
    states = np.concatenate([part.states for part in parts])[first]
    return SparsePattern(places, states, parts[0].rule, parts[0].background)


def inside(pattern: SparsePattern, region: SparsePattern) -> SparsePattern:
    """The cells of the pattern at the places that the region has."""
    return pattern.part(np.isin(pattern.places, region.places, assume_unique=True))
