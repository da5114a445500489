"""Counting true literals in unary. See encodings/counters.md."""

from __future__ import annotations

from dataclasses import dataclass
from math import log2

import numpy as np
from numpy.typing import ArrayLike

from satlife.sat.cnf.formula import FALSE, TRUE, Formula, Literals

# A running total suits solvers that branch front to back, so it is used while it is affordable.
RUNNING_TOTAL_CLAUSES = 60_000


@dataclass(frozen=True)
class Count:
    """`digits[k]` stands for "more than certain + k of the literals are true"."""

    digits: Literals
    certain: int
    possible: int

    def at_least(self, number: int) -> int:
        """The literal for "at least `number` are true"."""
        if number <= self.certain:
            return TRUE
        if number > self.possible:
            return FALSE
        return int(self.digits[number - self.certain - 1])

    def at_most(self, number: int) -> int:
        return -self.at_least(number + 1)


def count(
    formula: Formula,
    purpose: str,
    literals: ArrayLike,
    up_to: int,
    *,
    for_at_most: bool = True,
    for_at_least: bool = True,
) -> Count:
    """Count far enough to ask `at_least(up_to)` and `at_most(up_to - 1)`.

    A literal that occurs twice counts twice. A count made for one of the two uses has half the
    clauses, and its literals may then be asserted but not denied.
    """
    inputs = np.ravel(literals).astype(np.int32)
    certain = int(np.count_nonzero(inputs == TRUE))
    inputs = inputs[np.abs(inputs) != TRUE]
    size = len(inputs)
    needed = max(0, min(up_to - certain, size))
    adder = _Adder(formula, purpose, for_at_most, for_at_least)
    if needed == 0:
        digits = inputs[:0]
    elif size * needed <= RUNNING_TOTAL_CLAUSES:
        digits = adder.running_total(inputs, needed)
    elif needed <= log2(size) ** 2:
        digits = adder.tree(inputs[None, :], needed)[0]
    else:
        digits = adder.sorting_network(inputs)
    return Count(digits[:needed], certain, certain + size)


def at_most(
    formula: Formula, purpose: str, literals: ArrayLike, bound: int, when: int = TRUE
) -> None:
    """Require at most `bound` true literals, if the literal `when` is true."""
    inputs = np.ravel(literals)
    if bound >= np.count_nonzero(inputs != FALSE):
        return
    total = count(formula, purpose, inputs, bound + 1, for_at_least=False)
    formula.clause(purpose, [-when, total.at_most(bound)])


def at_least(
    formula: Formula, purpose: str, literals: ArrayLike, bound: int, when: int = TRUE
) -> None:
    """Require at least `bound` true literals, if the literal `when` is true."""
    inputs = np.ravel(literals)
    if bound > np.count_nonzero(inputs != FALSE):
        formula.clause(purpose, [-when])
        return
    total = count(formula, purpose, inputs, bound, for_at_most=False)
    formula.clause(purpose, [-when, total.at_least(bound)])


def exactly_one(formula: Formula, purpose: str, literals: ArrayLike) -> None:
    inputs = np.ravel(literals)
    formula.clause(purpose, inputs.tolist())
    at_most_one(formula, purpose, inputs)


def at_most_one(formula: Formula, purpose: str, literals: ArrayLike) -> None:
    """At most one true literal along the last axis, for each position of the other axes."""
    inputs = np.asarray(literals, dtype=np.int32)
    size = inputs.shape[-1]
    if size <= 6:
        first, second = np.triu_indices(size, 1)
        formula.clauses(purpose, -inputs[..., first], -inputs[..., second])
        return
    seen = formula.variables(purpose, inputs[..., 1:].size).reshape(inputs[..., 1:].shape)
    formula.clauses(purpose, -inputs[..., :-1], seen)
    formula.clauses(purpose, -seen[..., :-1], seen[..., 1:])
    formula.clauses(purpose, -seen, -inputs[..., 1:])


def add_unary(
    formula: Formula, purpose: str, left: Literals, right: Literals, cap: int
) -> Literals:
    """Row by row, the sum of two unary numbers, cut off at `cap`."""
    return _Adder(formula, purpose, upward=True, downward=True).add(left, right, cap)


@dataclass(frozen=True)
class _Adder:
    formula: Formula
    purpose: str
    upward: bool  # true inputs force the digits on
    downward: bool  # false inputs force the digits off

    def running_total(self, inputs: Literals, cap: int) -> Literals:
        """Trees over short runs of the inputs, added to the total one run after another."""
        run = 4
        padding = np.full(-len(inputs) % run, FALSE, np.int32)
        runs = self.tree(np.concatenate([inputs, padding]).reshape(-1, run), cap)
        total = runs[:1]
        for index in range(1, len(runs)):
            total = self.add(total, runs[index : index + 1], cap)
        digits: Literals = total[0]
        return digits

    def tree(self, rows: Literals, cap: int) -> Literals:
        """The count of each row, by adding neighbours in pairs until one number is left."""
        numbers = rows[:, :, None]
        while numbers.shape[1] > 1:
            if numbers.shape[1] % 2:
                numbers = np.concatenate([numbers, np.full_like(numbers[:, :1], FALSE)], axis=1)
            length = numbers.shape[2]
            left, right = (numbers[:, side::2].reshape(-1, length) for side in (0, 1))
            sums = self.add(left, right, cap)
            numbers = sums.reshape(len(rows), -1, sums.shape[1])
        return numbers[:, 0]

    def add(self, left: Literals, right: Literals, cap: int) -> Literals:
        length = min(left.shape[1] + right.shape[1], cap)
        total = self.formula.variables(self.purpose, len(left) * length).reshape(-1, length)
        i, j = np.indices((left.shape[1] + 1, right.shape[1] + 1)).reshape(2, -1)
        a, b = with_ends(left), with_ends(right)
        if self.upward:
            use = (i + j >= 1) & (i + j <= length)
            self._clauses(-a[:, i[use]], -b[:, j[use]], total[:, (i + j)[use] - 1])
        if self.downward:
            use = i + j < length
            self._clauses(a[:, i[use] + 1], b[:, j[use] + 1], -total[:, (i + j)[use]])
        return total

    def sorting_network(self, inputs: Literals) -> Literals:
        """Batcher's merge exchange, which sorts true literals first in O(n log^2 n) gates."""
        wires = inputs.copy()
        top = 1 << (len(wires) - 1).bit_length() - 1
        p = top
        while p:
            q, r, distance = top, 0, p
            while distance:
                first = np.arange(len(wires) - distance)
                first = first[first & p == r]
                self._exchange(wires, first, first + distance)
                q, r, distance = q // 2, p, q - p
            p //= 2
        return wires

    def _exchange(self, wires: Literals, first: np.ndarray, second: np.ndarray) -> None:
        pair = np.stack([wires[first], wires[second]])
        either, both = self.formula.variables(self.purpose, pair.size).reshape(2, -1)
        if self.upward:
            self._clauses(-pair, either)
            self._clauses(*-pair, both)
        if self.downward:
            self._clauses(pair, -both)
            self._clauses(*pair, -either)
        wires[first], wires[second] = either, both

    def _clauses(self, *columns: Literals) -> None:
        self.formula.clauses(self.purpose, *columns)


def with_ends(digits: Literals) -> Literals:
    """Column k is "at least k", from 0 (true) to one more than the length (false)."""
    end = np.full((len(digits), 1), TRUE, np.int32)
    return np.concatenate([end, digits, -end], axis=1)
