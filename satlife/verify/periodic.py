"""Checking still lifes, oscillators and spaceships, many at a time."""

from __future__ import annotations

import numpy as np

from satlife.geometry import Transform
from satlife.pattern import Cells, Pattern, cropped, transformed
from satlife.query import Query
from satlife.rules import Rule
from satlife.simulate.dense import padded, step_growing
from satlife.verify.answer import Answer, checked_populations, require
from satlife.verify.conditions import check_conditions
from satlife.verify.wrapped import read_plane


def verify_periodic(query: Query, cells: Cells, rule: Rule) -> list[Answer]:
    starts = cells[:, 0]
    background = rule.background(0)
    require(starts.shape[1:] == (query.height, query.width), "it is not the size of the box")
    require((starts != background).any(axis=(1, 2)), "it is empty")
    history = _history(query, starts, rule)
    phases = history[:, :-1, 1:-1, 1:-1]
    _check_repeat(query, starts, history[:, -1])
    for element in query.group.elements[1:]:
        require(transformed(history, element) == history, f"it lacks the symmetry {query.symmetry}")
    for x, y, t, state in query.known:
        if query.contains(x, y):
            require(phases[:, t, y, x] == state, f"it differs from the known cell ({x}, {y})")
    if not query.subperiods and query.period > 1:
        require(not any(_has_shorter_period(query, p) for p in phases), "it has a shorter period")
    if query.skip_subsymmetry:
        require(not any(_has_more_symmetry(query, h) for h in history), "it has more symmetry")
    check_conditions(query, query.conditions, lambda x, y, t: read_plane(query, phases, x, y, t))
    populations = checked_populations(query, phases)
    return [
        Answer(Pattern(generations[0].copy(), rule, background), population, generations)
        for generations, population in zip(phases, populations, strict=True)
    ]


def _history(query: Query, starts: Cells, rule: Rule) -> Cells:
    """Generations 0 to P, with the ring around the box. Beyond that ring nothing can happen."""
    y, x = np.mgrid[-1 : query.height + 1, -1 : query.width + 1]
    outside = ~query.contains(x, y)
    planes = [padded(starts, 1, rule.background(0))]
    for t in range(query.period):
        require(planes[t][:, outside] == rule.background(t), f"generation {t} leaves the box")
        planes.append(step_growing(planes[t][:, 1:-1, 1:-1], rule, rule.background(t)))
    return np.stack(planes, axis=1)


def _check_repeat(query: Query, starts: Cells, ends: Cells) -> None:
    background = query.parsed_rule.background(0)
    y, x = np.mgrid[-1 : query.height + 1, -1 : query.width + 1]
    x, y = query.repeat(x, y)
    inside = query.contains(x, y)
    expected = np.full_like(ends, background)
    expected[:, inside] = starts[:, y[inside], x[inside]]
    fault = f"generation {query.period} does not repeat generation 0"
    require(ends == expected, fault)
    require((ends != background).sum((1, 2)) == (starts != background).sum((1, 2)), fault)


def _has_shorter_period(query: Query, phases: Cells) -> bool:
    background, cycle = query.parsed_rule.background(0), len(query.parsed_rule.backgrounds)
    start = cropped(phases[0], background)
    images = [transformed(start, power) for power in query.parsed_transform.powers]
    later = (cropped(phase, background) for phase in phases[cycle::cycle])
    return any(np.array_equal(phase, image) for phase in later for image in images)


def _has_more_symmetry(query: Query, history: Cells) -> bool:
    rule = query.parsed_rule
    backgrounds = np.array([rule.background(t) for t in range(len(history))])[:, None, None]
    ys, xs = (history != backgrounds).any(axis=0).nonzero()
    box = history[:, ys.min() : ys.max() + 1, xs.min() : xs.max() + 1]
    others = set(Transform) - set(query.group.elements)
    return any(np.array_equal(transformed(box, other), box) for other in others)
