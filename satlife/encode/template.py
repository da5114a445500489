"""The minimised clauses of one step of a rule. See encodings/rules.md.

The inputs of a step fall into groups, such as "the column on the left". A *term* is a set of a
group's values that a conjunction of its literals picks out. A choice of one term in each group that
holds no legal step is forbidden, which is a clause; it is prime if no term can be widened.
"""

from __future__ import annotations

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from satlife.rules import ALIVE, DEAD, Rule
from satlife.tuning import MOST_PRIMES

Flags = NDArray[np.bool_]


class Part(NamedTuple):
    """Some of a cell's neighbours, and the literals through which clauses see them."""

    neighbours: tuple[int, ...]  # by index; the index after the last is the cell itself
    digits: int = 0  # "at least 1 is alive", "at least 2", ... up to this
    cells: bool = True  # then each neighbour's own literal


Template = tuple[tuple[int, ...], ...]


@cache
def step_template(rule: Rule, parts: tuple[Part, ...]) -> Template:
    """Clauses over inputs numbered from 1: each part's literals, then the cell's "alive" (and with
    dying states its "dead"), then "alive next". Parts without cells must be enough for the rule."""
    size = len(rule.neighbourhood)
    neighbours, state, following = np.indices((1 << size, min(rule.states, 3), 2)).reshape(3, -1)
    block = neighbours | (state == ALIVE) << size
    lives = np.frombuffer(rule.table, np.uint8)[block]
    legal = following == np.where(state > ALIVE, 0, lives)

    inputs = [_literals_of(part, block) for part in parts]
    inputs.append(np.stack([state == ALIVE, state == DEAD][: 1 + (rule.states > 2)]))
    inputs.append(np.stack([following == 1]))
    groups = [_Group(literals) for literals in inputs]
    primes = _primes(groups, legal)
    forbids = _cases_forbidden(groups, primes, ~legal)
    # A prime that forbids no case only says that a sum agrees with a cell in it.
    kept = _cover(groups, primes, forbids) if len(primes) > MOST_PRIMES else forbids.any(axis=1)
    starts = np.cumsum([0, *map(len, inputs)]).tolist()
    return tuple(
        tuple(
            -literal - start if literal > 0 else start - literal
            for group, term, start in zip(groups, prime, starts, strict=False)
            for literal in group.conjunctions[term]
        )
        for prime in primes[kept].tolist()
    )


def _literals_of(part: Part, block: NDArray[np.int64]) -> Flags:
    """[literal, case]: its truth."""
    cells = [block >> index & 1 == 1 for index in part.neighbours]
    digits = [sum(cells) > digit for digit in range(part.digits)]
    return np.stack(digits + cells if part.cells else digits)


class _Group:
    def __init__(self, literals: Flags) -> None:
        codes = (1 << np.arange(len(literals))) @ literals
        values, self.value_of_case = np.unique(codes, return_inverse=True)
        everything = (1 << len(values)) - 1
        true_in = [
            sum(1 << index for index, value in enumerate(values.tolist()) if value >> bit & 1)
            for bit in range(len(literals))
        ]
        # Breadth first, so that each term gets a shortest conjunction.
        terms: dict[int, tuple[int, ...]] = {everything: ()}
        queue = [everything]
        for term in queue:
            for (number, mask), sign in product(enumerate(true_in, 1), (1, -1)):
                narrower = term & (mask if sign > 0 else ~mask)
                if narrower and narrower not in terms:
                    terms[narrower] = (*terms[term], sign * number)
                    queue.append(narrower)
        self.conjunctions = list(terms.values())
        self.holds: Flags = np.array(queue)[:, None] >> np.arange(len(values)) & 1 == 1
        masks = np.array(queue)
        self.wider: Flags = (masks[:, None] & ~masks == 0) & (masks[:, None] != masks)


def _primes(groups: list[_Group], legal: Flags) -> NDArray[np.int64]:
    """[clause, group]: its term."""
    reached = np.zeros([group.holds.shape[1] for group in groups], bool)
    reached[tuple(group.value_of_case[legal] for group in groups)] = True
    for axis, group in enumerate(groups):
        reached = _any_along(group.holds, reached, axis)
    forbidden = ~reached
    prime = forbidden.copy()
    for axis, group in enumerate(groups):
        prime &= ~_any_along(group.wider, forbidden, axis)
    return np.argwhere(prime)


def _any_along(relation: Flags, flags: Flags, axis: int) -> Flags:
    """Replace the axis by the relation's rows: true where any related entry is."""
    entries = np.ascontiguousarray(np.moveaxis(flags, axis, 0))
    return np.moveaxis(np.stack([entries[row].any(axis=0) for row in relation]), 0, axis)


def _cases_forbidden(groups: list[_Group], primes: NDArray[np.int64], illegal: Flags) -> Flags:
    """[clause, illegal case]."""
    forbids = np.ones((len(primes), int(illegal.sum())), bool)
    for axis, group in enumerate(groups):
        forbids &= group.holds[:, group.value_of_case[illegal]][primes[:, axis]]
    return forbids


def _cover(groups: list[_Group], primes: NDArray[np.int64], forbids: Flags) -> list[int]:
    """Greedily, few primes that still forbid every illegal case."""
    lengths = sum(
        np.array(list(map(len, group.conjunctions)))[primes[:, axis]]
        for axis, group in enumerate(groups)
    )
    gains = forbids.sum(axis=1)
    left = np.ones(forbids.shape[1], bool)
    chosen = []
    while left.any():
        chosen.append(best := int(np.argmax(gains * 64 - lengths)))
        gains -= forbids[:, forbids[best] & left].sum(axis=1)
        left &= ~forbids[best]
    times = forbids[chosen].sum(axis=0)
    for clause in chosen[::-1]:
        if (times[forbids[clause]] > 1).all():
            times -= forbids[clause]
            chosen.remove(clause)
    return sorted(chosen)
