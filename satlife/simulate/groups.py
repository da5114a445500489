"""Union-find on whole arrays."""

from __future__ import annotations

import numpy as np

from satlife.pattern import Integers


def merged(roots: Integers, left: Integers, right: Integers) -> Integers:
    """The least node of each node's group, once each left node is in the group of its right one.

    `roots` gives the groups so far; `np.arange` has every node on its own.
    """
    roots = roots.copy()
    while True:
        left, right = roots[left], roots[right]
        apart = left != right
        if not apart.any():
            return roots
        left, right = left[apart], right[apart]
        np.minimum.at(roots, np.maximum(left, right), np.minimum(left, right))
        while ((higher := roots[roots]) != roots).any():
            roots = higher
