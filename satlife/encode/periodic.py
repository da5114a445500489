"""Lowering a `find` query to a Problem."""

from __future__ import annotations

import numpy as np

from satlife.encode import exclusions
from satlife.encode.breaking import add_breaking, note_no_breaking
from satlife.encode.direction import choose_scan
from satlife.encode.problem import Problem
from satlife.query import Query, Settings


def lower_periodic(query: Query, settings: Settings) -> Problem:
    period = query.period
    problem = Problem(query._rule, choose_scan(query, settings.order), period + 1)
    x, y, t = problem.x, problem.y, problem.t
    inside = query._contains(x, y)
    near = (x >= -1) & (x <= query.width) & (y >= -1) & (y <= query.height)
    last = t == period

    empty = np.where(last, ~near, ~inside).nonzero()[0]
    problem.pin(empty, problem.backgrounds(empty))
    if query.known:
        known_x, known_y, known_t, state = np.array(query.known).T
        problem.pin(problem.sites(known_x, known_y, known_t), state)

    # Both ways round: each of the two layers may reach beyond the other.
    first = t == 0
    problem.tie(last.nonzero()[0], problem.sites(*query._repeat(x[last], y[last]), 0))
    back = query._repeat.inverse(x[first], y[first])
    problem.tie(first.nonzero()[0], problem.sites(*back, period))
    problem.copies = last

    problem.steps = near & ~first
    line, place = problem.scan.keys(x, y)
    for element in query._symmetry.elements[1:]:
        images = problem.sites(*query._in_box(element)(x, y), t)
        problem.tie(np.arange(len(t)), images)
        if element in query._rule.symmetries:
            # The step at the image says the same; keep whichever comes first.
            same_line = line == line[images]
            problem.steps &= np.where(same_line, place <= place[images], line < line[images])

    box_t, box_y, box_x = np.indices((period, query.height, query.width))
    problem.generations = problem.sites(box_x, box_y, box_t)
    problem.projection = problem.generations[0]

    cells = problem.scan.sort(x[inside & first], y[inside & first])
    problem.conditions.append(lambda v: exclusions.exclude_empty(v, *cells))
    if not query.subperiods:
        problem.conditions.append(lambda v: exclusions.exclude_shorter_periods(v, query, *cells))
    if query.skip_subsymmetry:
        problem.conditions.append(lambda v: exclusions.exclude_more_symmetry(v, query))
    if settings.breaking:
        add_breaking(problem, query, *cells)
    else:
        note_no_breaking(problem, "--no-breaking or --placements asks for every placement")
    return problem
