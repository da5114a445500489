"""Lowering a `parent` query to a Problem. See encodings/lowerings.md."""

from __future__ import annotations

from functools import partial

import numpy as np

from satlife.encode.breaking import MIRROR, NOT_ASKED
from satlife.encode.conditions import add_conditions, add_known
from satlife.encode.problem import Note, Problem, Sites, Variables, narrow_scan
from satlife.geometry import Transform
from satlife.pattern import transformed
from satlife.query import ParentQuery, Settings
from satlife.sat.cnf.comparators import no_smaller
from satlife.tuning import BITS_COMPARED


def lower_parent(query: ParentQuery, settings: Settings) -> Problem:
    width, height, margin = query.width, query.height, query.padding
    scan = narrow_scan(width, height, settings.order)
    rule = query.parsed_rule
    problem = Problem(rule, scan, query.generations + 1, 2 * rule.range, query.backgrounds)
    problem.ordered = False
    problem.decoded = problem.generations = problem.box(query.generations + 1)
    target = np.array([[-1 if s is None else s for s in row] for row in query.target])
    final = problem.generations[-1, margin : height - margin, margin : width - margin]
    problem.pin(final[target >= 0], target[target >= 0])
    start = problem.projection = problem.generations[0]

    if query.is_free:
        matters = np.zeros(problem.shape, bool)
        matters[-1].flat[final[target >= 0] % matters[-1].size] = True
        for t in reversed(range(query.generations)):
            for dx, dy in (*rule.neighbourhood, (0, 0)):
                matters[t] |= np.roll(matters[t + 1], (dy, dx), (0, 1))
        free = matters.ravel()
        free[[start[y, x] for x, y in query.named_cells]] = True
        free[start] = np.any([transformed(free[start], each) for each in query.group.elements], 0)
        problem.steps = free & (problem.t > 0)
    else:
        free = problem.within(0) & (problem.t < query.generations)
        free[final] = True
        problem.steps = problem.within(rule.range) & (problem.t > 0)
    empty = (~free).nonzero()[0]
    problem.pin(empty, problem.backgrounds(empty))
    for element in query.group.elements[1:]:
        problem.tie(start, transformed(start, element))
    add_known(problem, query.known)
    add_conditions(problem, query.conditions, problem.sites)

    mirrors = [
        mirror
        for mirror in rule.symmetries[1:]
        if settings.breaking and not query.is_restricted
        if np.array_equal(transformed(target, mirror), target)
    ]
    problem.conditions.append(partial(_compare, start, mirrors))
    why = "no reflection or turn keeps both the pattern and the rule"
    if mirrors:
        why = f"compared with its image under {' '.join(map(str, mirrors))}"
    elif not settings.breaking:
        why = NOT_ASKED
    elif query.is_restricted:
        why = "an image may break the symmetry, the known cells or the constraints"
    problem.notes.append(Note(MIRROR, bool(mirrors), why))
    return problem


def _compare(start: Sites, mirrors: list[Transform], variables: Variables) -> None:
    problem = variables.problem
    x, y = problem.scan.sort(problem.x[start.ravel()], problem.y[start.ravel()])
    number = variables.digits(start[y, x])
    for mirror in mirrors:
        image = problem.sites(*mirror.in_box(*start.shape[::-1])(x, y), 0)
        no_smaller(variables.formula, MIRROR, number, variables.digits(image), BITS_COMPARED)
