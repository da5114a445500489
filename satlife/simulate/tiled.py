"""Stepping a sparse pattern in a rule of higher range: densely, in the tiles that it reaches."""

from __future__ import annotations

import numpy as np

from satlife.pattern import LARGEST_BOX, Integers, SparsePattern, places_of
from satlife.simulate.dense import step_interior
from satlife.tuning import TILE_RANGES, TILE_SIDE


def step_in_tiles(pattern: SparsePattern) -> SparsePattern:
    rule, reach = pattern.rule, pattern.rule.range
    empty = np.full((2 * reach + 1,) * 2, pattern.background, np.uint8)
    background = int(step_interior(empty, rule)[0, 0])
    places, states = [pattern.places[:0]], [pattern.states[:0]]
    side = min(max(pattern.bounds[2:]) + 2 * reach, max(TILE_SIDE, TILE_RANGES * reach))
    span = np.arange(-reach, side + reach)
    corners = _corners(pattern, side)
    at_once = max(LARGEST_BOX // 4 // len(span) ** 2, 1)
    for start in range(0, len(corners), at_once):
        left, top = corners[start : start + at_once].T
        tiles = pattern.states_at(left[:, None, None] + span, top[:, None, None] + span[:, None])
        later = step_interior(tiles, rule)
        tile, y, x = (later != background).nonzero()
        places.append(places_of(left[tile] + x, top[tile] + y, rule))
        states.append(later[tile, y, x])
    # On a torus, two tiles may hold copies of one cell.
    distinct, first = np.unique(np.concatenate(places), return_index=True)
    return SparsePattern(distinct, np.concatenate(states)[first], rule, background)


def _corners(pattern: SparsePattern, side: int) -> Integers:
    """[tile, (left, top)] of each tile within range of a cell. `side` is at least twice that."""
    left, top, _, _ = pattern.bounds
    reach = pattern.rule.range
    columns, rows = (
        (along + np.array([[0], [2 * reach]])) // side
        for along in (pattern.xs - left, pattern.ys - top)
    )
    rows, columns = np.divmod(np.unique((rows[:, None] << 32) + columns), 1 << 32)
    return np.column_stack([left - reach + columns * side, top - reach + rows * side])
