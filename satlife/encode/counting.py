"""The steps of a rule of higher range, through shared unary sums. See encodings/rules.md."""

from __future__ import annotations

from itertools import groupby

import numpy as np

from satlife.encode.problem import Sites, Variables
from satlife.encode.sums import PURPOSE, distinct_rows
from satlife.rules import ALIVE, DEAD
from satlife.rules.counting import CountingRule
from satlife.sat.cnf.counters import with_ends
from satlife.sat.cnf.formula import FALSE, TRUE, Formula, Literals

Shape = tuple[tuple[int, int, int], ...]  # sorted cells: line of the scan, place in it, weight


def add_counted_steps(
    variables: Variables, rule: CountingRule, before: Sites, steps: Sites
) -> None:
    problem, formula, alive = variables.problem, variables.formula, variables.states[:, ALIVE]
    own, lives = alive[before], alive[steps]
    if rule.states > 2:
        # A dying cell is not born, whatever its count.
        born, dead = lives, variables.states[before, DEAD]
        lives = formula.variables("rule", len(steps))
        formula.clauses("rule", -born, lives)
        formula.clauses("rule", -born, own, dead)
        formula.clauses("rule", born, -lives, -np.stack([own, dead]))
    offsets = np.array(rule.neighbourhood) @ (1, problem.shape[2])
    around = alive[before[:, None] + offsets] * np.sign(rule.weights).astype(np.int32)
    table = np.column_stack([own, lives, around])
    with formula.spelling_out(table, tuple(map(abs, rule.weights)), rule.table):
        reached = _Sums(variables, rule).thresholds(before) if len(steps) else around[:, :0]
        _add_outcomes(formula, rule, own, lives, with_ends(reached))


def _add_outcomes(
    formula: Formula, rule: CountingRule, own: Literals, lives: Literals, reached: Literals
) -> None:
    """A clause for each run of counts with one outcome. `reached[:, k]` is threshold k, from 1."""
    births, survivals = rule.lives[:, [0, *rule.thresholds]].astype(int)
    # The third is redundant, but decides a cell before the one that it follows from is known.
    cases = (own, births), (-own, survivals), (FALSE, np.where(births == survivals, births, -1))
    for unless, outcomes in cases if len(own) else ():
        start = 0
        for outcome, run in groupby(outcomes.tolist()):
            end = start + len(list(run))
            if outcome >= 0:
                due = lives if outcome else -lives
                formula.clauses("rule", unless, -reached[:, start], reached[:, end], due)
            start = end


class _Sums:
    """A neighbourhood is halved again and again. Halves of one shape, laid over the same cells by
    different steps, are summed once."""

    def __init__(self, variables: Variables, rule: CountingRule) -> None:
        self._formula, self._alive = variables.formula, variables.states[:, ALIVE]
        self._thresholds = np.array(rule.thresholds, int)
        self._cap = max(rule.thresholds, default=1)
        problem = variables.problem
        axis, strides = int(problem.scan.order != "column"), (1, problem.shape[2])
        self._strides = strides[axis], strides[1 - axis]
        cells = zip(rule.neighbourhood, rule.weights, strict=True)
        self._shape = tuple(sorted((cell[axis], cell[1 - axis], weight) for cell, weight in cells))
        self._known: dict[Shape, Literals] = {}  # [site of its first cell, digit]; 0 until needed

    def thresholds(self, sites: Sites) -> Literals:
        """[site, k]: its count reaches the rule's threshold k."""
        left, right = (self._sum(half, sites) for half in _halves(self._shape))
        return _added(self._formula, left, right, self._thresholds)

    def _sum(self, shape: Shape, sites: Sites) -> Literals:
        """[site, k]: more than k, as far as the greatest threshold."""
        length = min(sum(abs(weight) for _, _, weight in shape), self._cap)
        if not shape:
            return np.full((len(sites), 1), FALSE, np.int32)
        first_line, first_place, weight = shape[0]
        sites = sites + first_line * self._strides[0] + first_place * self._strides[1]
        if len(shape) == 1:
            # A dead cell of negative weight raises the count above the lowest.
            return (self._alive[sites, None] * (1 if weight > 0 else -1)).repeat(length, axis=1)
        shape = tuple((line - first_line, place - first_place, w) for line, place, w in shape)
        if shape not in self._known:
            self._known[shape] = np.zeros((len(self._alive), length), np.int32)
        known = self._known[shape]
        if len(new := np.unique(sites[known[sites, 0] == 0])):
            left, right = (self._sum(half, new) for half in _halves(shape))
            known[new] = _added(self._formula, left, right, np.arange(1, length + 1))
        found: Literals = known[sites]
        return found


def _halves(shape: Shape) -> tuple[Shape, Shape]:
    """Between two lines, if it has that many."""
    lines = sorted({line for line, _, _ in shape})
    cut = sum(line < lines[len(lines) // 2] for line, _, _ in shape) or len(shape) // 2
    return shape[:cut], shape[cut:]


def _added(formula: Formula, left: Literals, right: Literals, wanted: Sites) -> Literals:
    """Row by row, whether two unary numbers add up to at least each of `wanted`.

    Most steps reach into the empty margin, so what its constants decide gets no variable.
    """
    rows, row_of = distinct_rows(np.concatenate([left, right], axis=1))
    sides = [with_ends(side) for side in np.split(rows, [left.shape[1]], axis=1)]
    least = [(side == TRUE).sum(axis=1, keepdims=True) - 1 for side in sides]
    most = [(side != FALSE).sum(axis=1, keepdims=True) - 1 for side in sides]
    total = np.where(wanted <= sum(least), TRUE, FALSE).astype(np.int32)
    for other, low, high in zip(sides[::-1], least, most, strict=True):
        shifted = np.take_along_axis(other, np.clip(wanted - low, 0, other.shape[1] - 1), axis=1)
        total = np.where(low == high, shifted, total)
    both_vary = (least[0] < most[0]) & (least[1] < most[1])
    fresh = both_vary & (sum(least) < wanted) & (wanted <= sum(most))
    total[fresh] = formula.variables(PURPOSE, int(fresh.sum()))
    for number, digit, chosen in zip(wanted.tolist(), total.T, fresh.T, strict=True):
        a, b, digit = sides[0][chosen], sides[1][chosen], digit[chosen, None]
        i = np.arange(max(number - right.shape[1], 0), min(left.shape[1], number) + 1)
        formula.clauses(PURPOSE, -a[:, i], -b[:, number - i], digit)
        i = np.arange(max(number - 1 - right.shape[1], 0), min(left.shape[1], number - 1) + 1)
        formula.clauses(PURPOSE, a[:, i + 1], b[:, number - i], -digit)
    found: Literals = total[row_of]
    return found
