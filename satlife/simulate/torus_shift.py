"""Telling whether one pattern on a torus is another shifted, though the edges cut them apart."""

from __future__ import annotations

import numpy as np

from satlife.geometry import Topology
from satlife.pattern import Integers, SparsePattern

_WITNESSES = 4


def shift_on_torus(
    earlier: SparsePattern, later: SparsePattern, torus: Topology
) -> tuple[int, int] | None:
    """The shortest shift that turns one into the other. They have equally many cells, not 0."""
    # The first cell must land on one of its own state.
    landings = later.part(later.states == earlier.states[0])
    dxs, dys = torus.fold_centred(landings.xs - earlier.xs[0], landings.ys - earlier.ys[0])
    while len(dxs):
        best = np.lexsort((dxs, dys, abs(dxs) + abs(dys)))[0]
        dx, dy = int(dxs[best]), int(dys[best])
        # Where this shift fails, most others do too. Both ways round: a flaw may be a hole.
        lost_xs, lost_ys = _unmatched(earlier, later, dx, dy)
        if not len(lost_xs):
            return dx, dy
        new_xs, new_ys = _unmatched(later, earlier, -dx, -dy)
        xs, ys = np.concatenate((lost_xs, new_xs - dx)), np.concatenate((lost_ys, new_ys - dy))
        found = later.states_at(xs + dxs[:, None], ys + dys[:, None])
        possible = (found == earlier.states_at(xs, ys)).all(axis=1)
        dxs, dys = dxs[possible], dys[possible]
    return None


def _unmatched(
    one: SparsePattern, other: SparsePattern, dx: int, dy: int
) -> tuple[Integers, Integers]:
    """A few of the cells of one that the shift does not carry to their like in the other."""
    wrong = (other.states_at(one.xs + dx, one.ys + dy) != one.states).nonzero()[0]
    few = one.part(wrong[:: len(wrong) // _WITNESSES + 1])
    return few.xs, few.ys
