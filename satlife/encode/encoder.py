"""The one encoder: query -> Problem -> clauses."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from satlife.encode.cellmap import CellMap
from satlife.encode.numbering import number_sites
from satlife.encode.periodic import lower_periodic
from satlife.encode.population import Objective, add_bounds, add_objective
from satlife.encode.problem import Note, Problem
from satlife.encode.scan import Scan
from satlife.encode.steps import add_steps
from satlife.errors import InputError
from satlife.query import Question, Settings
from satlife.sat.formula import TRUE, Formula


@dataclass(frozen=True)
class Encoding:
    formula: Formula
    cells: CellMap
    shown: int  # variables 1 to this are the cells, in search order
    projection: tuple[int, ...]
    levels: tuple[int, ...]  # see add_objective
    method: str
    scan: Scan
    notes: tuple[Note, ...]


def check_size(question: Question, settings: Settings) -> None:
    if question._size > settings.max_cells:
        raise InputError(
            f"the query is too large: it has {question._size:,} cells, margin and states counted, "
            f"and the limit is {settings.max_cells:,}. Shrink it, or raise --max-cells "
            "(allow about 10 kB of memory a cell)"
        )


def lower(question: Question, settings: Settings) -> Problem:
    return lower_periodic(question, settings)


def encode(question: Question, settings: Settings, objective: Objective | None = None) -> Encoding:
    """The cells' numbers depend on neither the population bounds nor the objective, so a cube
    means the same in each formula of an optimisation."""
    check_size(question, settings)
    problem = lower(question, settings)
    formula = Formula()
    variables = number_sites(problem, formula)
    shown = formula.variables_by_purpose["cells"]
    method = add_steps(variables, settings.encoding)
    for condition in problem.conditions:
        condition(variables)
    add_bounds(variables, question)
    levels = add_objective(variables, question, objective).tolist() if objective else []
    projection = set(np.abs(variables.states[problem.projection, 1:]).ravel().tolist()) - {TRUE}
    return Encoding(
        formula,
        CellMap(variables.states[problem.generations, 1:]),
        shown,
        tuple(sorted(projection)),
        tuple(levels),
        method,
        problem.scan,
        tuple(problem.notes),
    )
