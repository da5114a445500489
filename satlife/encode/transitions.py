"""The steps of an unknown rule, whose open transitions are variables. See encodings/lowerings.md."""

from __future__ import annotations

import os
import numpy as np

from satlife.encode.problem import Variables
from satlife.encode.steps import stamp
from satlife.encode.sums import distinct_rows
from satlife.encode.template import Part, step_template
from satlife.rules import ALIVE
from satlife.rules.unknown import RuleRange
from satlife.sat.formula import FALSE, TRUE, Formula, Literals

_STEPS_PER_BATCH = 512


def add_unknown_steps(variables: Variables, rule: RuleRange) -> str:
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

    entries = (
        np.frombuffer(rule.table, np.uint8) != np.frombuffer(rule.greatest, np.uint8)
    ).nonzero()[0]
    names, name_of = np.unique(np.array(rule.transitions)[entries], return_inverse=True)
    is_on = formula.variables("rule", len(names))[name_of]
    bits = entries[:, None] >> np.arange(len(offsets)) & 1
    mode = os.environ.get("UM", "hot")
    if mode == "flat":
        for start in range(0, len(rows), _STEPS_PER_BATCH):
            b = rows[start : start + _STEPS_PER_BATCH]
            lits = b[:, None, :-1] * (1 - 2 * bits)
            for s in (1, -1):
                formula.clauses("rule", *np.moveaxis(lits, -1, 0), s * is_on, -s * b[:, -1:])
        return "direct"
    axis = int(problem.scan.order != "column")
    lines = [(offsets[:, axis] == side).nonzero()[0] for side in (-1, 0, 1)]
    cells = np.full((len(rows), 3, 3), FALSE, np.int32)
    for side, line in enumerate(lines):
        line = line[np.argsort(offsets[line, 1 - axis])]
        cells[:, side, : len(line)] = rows[:, line]
        lines[side] = line
    values = [bits[:, line] @ (1 << np.arange(len(line))) for line in lines]
    spelt = _one_hot(formula, cells)
    for start in range(0, len(rows), _STEPS_PER_BATCH):
        batch = slice(start, start + _STEPS_PER_BATCH)
        unless = [-spelt[batch, side][:, values[side]] for side in range(3)]
        for sign in (1, -1):
            formula.clauses("rule", *unless, sign * is_on, -sign * rows[batch, -1:])
    return "transitions"


def _one_hot(formula: Formula, triples: Literals) -> Literals:
    """In place of the last axis, a literal for each of the 8 values that its 3 cells can have."""
    distinct, row_of = distinct_rows(triples.reshape(-1, 3))
    agree = distinct[:, None, :] * (2 * (np.arange(8)[:, None] >> np.arange(3) & 1) - 1)
    unknown = (agree != TRUE).sum(axis=2)
    spelt = np.where(agree == TRUE, 0, agree).sum(axis=2).astype(np.int32)  # right if just one is
    spelt[unknown == 0] = TRUE
    impossible = (agree == FALSE).any(axis=2)
    spelt[impossible] = FALSE
    fresh = (unknown > 1) & ~impossible
    spelt[fresh] = formula.variables("triples", int(fresh.sum()))
    formula.clauses("triples", -spelt[fresh][:, None], agree[fresh])
    formula.rows("triples", np.column_stack([spelt[fresh], -agree[fresh]]))
    found: Literals = spelt[row_of].reshape(*triples.shape[:-1], 8)
    return found
