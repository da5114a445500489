"""The steps of a rule whose open transitions are variables. See encodings/lowerings.md."""

from __future__ import annotations

import numpy as np

from satlife.encode.problem import Sites, Variables
from satlife.encode.steps import stamp
from satlife.encode.sums import distinct_rows
from satlife.encode.template import Part, step_template
from satlife.rules import ALIVE
from satlife.rules.unknown import RuleRange
from satlife.sat.cnf.formula import FALSE, TRUE, Formula, Literals
from satlife.tuning import UNKNOWN_STEPS_PER_BATCH


def add_unknown_steps(variables: Variables, rule: RuleRange) -> str:
    """Add the rule, and return the name of its encoding."""
    problem, formula, alive = variables.problem, variables.formula, variables.states[:, ALIVE]
    _, height, width = problem.shape
    steps = problem.steps.nonzero()[0]
    offsets = np.array((*rule.neighbourhood, (0, 0)))
    blocks = alive[(steps - height * width)[:, None] + offsets @ np.array([1, width])]
    rows, _ = distinct_rows(np.column_stack([blocks, alive[steps]]))

    # What the least rule turns on is on in all of them, and likewise off for the greatest.
    parts, following = tuple(Part((i,)) for i in range(len(offsets) - 1)), len(offsets) + 1
    for end, outcome in zip(rule.ends, (following, -following), strict=True):
        stamp(formula, tuple(c for c in step_template(end, parts) if outcome in c), rows)
    axis = int(problem.scan.order != "column")
    lines = [(offsets[:, axis] == side).nonzero()[0] for side in (-1, 0, 1)]
    _add_open(formula, rule, rows, [line[offsets[line, 1 - axis].argsort()] for line in lines])
    return "transitions"


def _add_open(formula: Formula, rule: RuleRange, rows: Literals, lines: list[Sites]) -> None:
    """A row is a step's cells, then its outcome. Each of `lines` is one of its triples."""
    least, greatest = (np.frombuffer(end.table, np.uint8) for end in rule.ends)
    entries = (least != greatest).nonzero()[0]
    names, name_of = np.unique(np.array(rule.transitions)[entries], return_inverse=True)
    is_on = formula.variables("rule", len(names))[name_of]
    triples, values = np.full((len(rows), 3, 3), FALSE, np.int32), []
    for side, line in enumerate(lines):
        triples[:, side, : len(line)] = rows[:, line]
        values.append((entries[:, None] >> line & 1) @ (1 << np.arange(len(line))))
    spelt = _one_hot(formula, triples)
    for start in range(0, len(rows), UNKNOWN_STEPS_PER_BATCH):
        batch = slice(start, start + UNKNOWN_STEPS_PER_BATCH)
        unless = [-spelt[batch, side][:, values[side]] for side in range(3)]
        for sign in (1, -1):
            formula.clauses("rule", *unless, sign * is_on, -sign * rows[batch, -1:])


def _one_hot(formula: Formula, triples: Literals) -> Literals:
    """In place of the last axis, a literal for each of the 8 values that its 3 cells can have."""
    distinct, row_of = distinct_rows(triples.reshape(-1, 3))
    agree = distinct[:, None, :] * (2 * (np.arange(8)[:, None] >> np.arange(3) & 1) - 1)
    unknown, impossible = (agree != TRUE).sum(axis=2), (agree == FALSE).any(axis=2)
    # TRUE is the greatest literal, so this is right wherever at most one cell is unknown.
    spelt = agree.min(axis=2).astype(np.int32)
    fresh = (unknown > 1) & ~impossible
    spelt[fresh] = formula.variables("triples", int(fresh.sum()))
    formula.clauses("triples", -spelt[fresh][:, None], agree[fresh])
    formula.rows("triples", np.column_stack([spelt[fresh], -agree[fresh]]))
    found: Literals = spelt[row_of].reshape(*triples.shape[:-1], 8)
    return found
