"""A query's formula, with a switch for each given cell and each other condition."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from satlife.encode.conditions import add_clauses
from satlife.encode.encoder import encode_problem
from satlife.encode.problem import Problem, Variables
from satlife.query import BaseQuery, Settings
from satlife.query.constraints.conditions import Kind, Site
from satlife.sat.cnf.formula import Formula, Literals

_PURPOSE = "selectors"


class Switched(NamedTuple):
    """One cell and its state, or else a condition and the cells that it is about."""

    constraint: str  # empty for a known cell
    sites: list[Site]
    state: int | None = None


def encode_with_selectors(
    problem: Problem, query: BaseQuery, check_time: Callable[[], None]
) -> tuple[Formula, dict[int, Switched]]:
    """Each thing that was given holds only if its variable is assumed."""
    switched: dict[int, Switched] = {}

    def add(variables: Variables) -> None:
        formula = variables.formula
        coordinates = np.column_stack([problem.x, problem.y, problem.t])
        for condition, sites, _ in problem.givens:
            places: list[Site] = list(map(tuple, coordinates[sites.ravel()].tolist()))
            if condition.kind is Kind.STATE:
                selectors = formula.variables(_PURPOSE, len(places))
                holds = variables.states[sites.ravel(), condition.least]
                formula.clauses(_PURPOSE, -selectors, holds)
                for selector, place in zip(selectors.tolist(), places, strict=True):
                    switched[selector] = Switched(condition.name, [place], condition.least)
            else:
                selector = formula.variable(_PURPOSE)
                guarded = Variables(problem, _Guarded(formula, selector), variables.states)
                add_clauses(condition, sites, guarded)
                switched[selector] = Switched(condition.name, places)

    problem.withdraw_givens()
    problem.conditions.append(add)
    return encode_problem(problem, query, Settings(), None, check_time).formula, switched


class _Guarded(Formula):
    """Adds to another formula clauses that hold only under a selector."""

    def __init__(self, formula: Formula, selector: int) -> None:
        self._formula, self._selector = formula, selector

    def variables(self, purpose: str, count: int) -> Literals:
        return self._formula.variables(purpose, count)

    def clause(self, purpose: str, literals: Iterable[int]) -> None:
        self._formula.clause(purpose, [*literals, -self._selector])

    def rows(self, purpose: str, literals: ArrayLike) -> None:
        table = np.asarray(literals, np.int32)
        guard = np.full((*table.shape[:-1], 1), -self._selector, np.int32)
        self._formula.rows(purpose, np.concatenate([table, guard], axis=-1))
