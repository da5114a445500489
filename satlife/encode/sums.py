"""Unary sums of a few cells, shared by every step that needs the same cells."""

from __future__ import annotations

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from satlife.sat.cnf.counters import add_unary
from satlife.sat.cnf.formula import FALSE, TRUE, Formula, Literals

PURPOSE = "neighbour sums"


def shared_sums(formula: Formula, cells: Literals) -> Literals:
    """For each row of the last axis, "at least 1 is true", "at least 2", and so on."""
    size = cells.shape[-1]
    rows, row_of = distinct_rows(np.sort(cells.reshape(-1, size), axis=1))
    false, true = (rows == FALSE).sum(axis=1), (rows == TRUE).sum(axis=1)
    sums = np.where(np.arange(size) < true[:, None], TRUE, FALSE).astype(np.int32)
    for count in range(1, size + 1):
        chosen = (false + true == size - count).nonzero()[0][:, None]
        unknown = rows[chosen, false[chosen] + np.arange(count)]
        sums[chosen, true[chosen] + np.arange(count)] = _sorted(formula, unknown)
    digits: Literals = sums[row_of].reshape(cells.shape)
    return digits


def triple_sums(
    formula: Formula, cells: Literals, centres: NDArray[np.int64], along: int
) -> Literals:
    """The sum of the cells at `centre - along`, `centre` and `centre + along`, for each centre."""
    sums = np.zeros((len(cells), 3), np.int32)
    sums[centres] = TRUE
    used = sums[:, 0].nonzero()[0]
    sums[used] = shared_sums(formula, cells[used[:, None] + along * np.arange(-1, 2)])
    # Redundant, but propagation would not see that triples with two cells in common are close.
    first = used[sums[used + along, 0] != 0]
    forward = np.column_stack([sums[first], sums[first + along], cells[first + 2 * along]])
    backward = np.column_stack([sums[first + along], sums[first], cells[first - along]])
    pairs = np.concatenate([forward, backward])
    pairs, _ = distinct_rows(pairs[(np.abs(pairs) != TRUE).all(axis=1)])
    _, two, three, other_one, other_two, _, gained = pairs.T
    formula.clauses(PURPOSE, np.stack([-two, -three]), np.stack([other_one, other_two]))
    formula.clauses(PURPOSE, -two, -gained, other_two)
    formula.clauses(PURPOSE, two, gained, -other_two)
    found: Literals = sums[centres]
    return found


def shared_total(formula: Formula, left: Literals, right: Literals, cap: int) -> Literals:
    """Row by row, the sum of two unary numbers, cut off at `cap`."""
    rows, row_of = distinct_rows(np.concatenate([left, right], axis=1))
    split = left.shape[1]
    return add_unary(formula, PURPOSE, rows[:, :split], rows[:, split:], cap)[row_of]


def distinct_rows(rows: Literals) -> tuple[Literals, NDArray[np.int64]]:
    """The different rows, and which of them each row is."""
    order = np.lexsort(rows.T)
    ordered = rows[order]
    fresh = np.ones(len(rows), bool)
    fresh[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    row_of = np.empty(len(rows), np.int64)
    row_of[order] = np.cumsum(fresh) - 1
    return ordered[fresh], row_of


def _sorted(formula: Formula, cells: Literals) -> Literals:
    size = cells.shape[1]
    if size == 1 or not len(cells):
        return cells
    digits = formula.variables(PURPOSE, cells.size).reshape(cells.shape)
    for count in range(1, size + 1):
        chosen = cells[:, list(combinations(range(size), count))].transpose(2, 0, 1)
        formula.clauses(PURPOSE, *-chosen, digits[:, count - 1, None])
        formula.clauses(PURPOSE, *chosen, -digits[:, size - count, None])
    return digits
