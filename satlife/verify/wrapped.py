"""Checking agars, wicks and waves, on the plane that copies of the box tile."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from satlife.geometry import Transform
from satlife.pattern import Cells, Integers, Pattern
from satlife.query import Query
from satlife.rules import Rule
from satlife.simulate.dense import step_interior
from satlife.verify.answer import Answer, checked_populations, require
from satlife.verify.conditions import check_conditions


def read_plane(query: Query, phases: Cells, x: Integers, y: Integers, t: Integers | int) -> Cells:
    """Each answer's states at any cells of generations 0 to P-1, wrapped or not."""
    x, y, when = np.broadcast_arrays(*query.fold(x, y), t)
    inside, cycle = query.contains(x, y), np.array(query.backgrounds, np.uint8)
    return np.where(inside, phases[:, when, y * inside, x * inside], cycle[when % len(cycle)])


def window(query: Query, margin: int) -> tuple[Integers, Integers]:
    y, x = np.mgrid[-margin : query.height + margin, -margin : query.width + margin]
    return x, y


def verify_wrapped(query: Query, cells: Cells, rule: Rule) -> list[Answer]:
    assert query.parsed_wrap is not None
    background = query.backgrounds[0]
    require(cells.shape[2:] == (query.height, query.width), "it is not the size of the box")
    require((cells[:, 0] != background).any(axis=(1, 2)), "it is empty")
    phases = _simulated(query, cells[:, 0], rule)
    _check_symmetry(query, phases)
    for left, top, t, state in query.known:
        require(phases[:, t, top, left] == state, f"it differs from the known cell ({left}, {top})")
    if not query.subperiods and query.period > 1:
        require(not any(_has_shorter_period(query, p) for p in phases), "it has a shorter period")
    check_conditions(query, query.conditions, lambda x, y, t: read_plane(query, phases, x, y, t))
    torus = query.parsed_wrap.in_golly
    on_torus = replace(rule, name=f"{rule}:{torus}", torus=torus)
    return [
        Answer(Pattern(history[0].copy(), on_torus, background), population, history)
        for history, population in zip(phases, checked_populations(query, phases), strict=True)
    ]


def _simulated(query: Query, starts: Cells, rule: Rule) -> Cells:
    """Generations 0 to P-1. Each cell that can change is a copy of one in the box or its ring."""
    phases = np.repeat(starts[:, None], query.period, axis=1)
    ring, around = window(query, 1), window(query, 2)
    for t in range(1, query.period):
        stepped = step_interior(read_plane(query, phases, *around, t - 1), rule)
        phases[:, t] = stepped[:, 1:-1, 1:-1]
        require(stepped == read_plane(query, phases, *ring, t), f"generation {t} leaves the box")
    # Round the box, and round the place where generation 0 is due, which may be elsewhere.
    for x, y in (around, (around[0] - query.dx, around[1] - query.dy)):
        stepped = step_interior(read_plane(query, phases, x, y, query.period - 1), rule)
        expected = read_plane(query, phases, *query.repeat(x, y), 0)[:, 1:-1, 1:-1]
        require(stepped == expected, f"generation {query.period} does not repeat generation 0")
    return phases


def _check_symmetry(query: Query, phases: Cells) -> None:
    x, y = window(query, 1)
    for element in query.group.elements[1:]:
        for t in range(query.period + 1):
            motion = query.frame.motion_to(t)
            own, image = (
                read_plane(query, phases, *motion(*cells), t % query.period)
                for cells in ((x, y), query.in_box(element)(x, y))
            )
            require(own == image, f"it lacks the symmetry {query.symmetry}")


def _has_shorter_period(query: Query, phases: Cells) -> bool:
    cycle = len(query.backgrounds)
    starts = {wrapped_form(query, phases[0], power) for power in query.parsed_transform.powers}
    return any(wrapped_form(query, phase) in starts for phase in phases[cycle::cycle])


def wrapped_form(query: Query, cells: Cells, transform: Transform = Transform.IDENTITY) -> bytes:
    """The transformed cells as bytes that are the same for every shift of them."""
    ys, xs = (cells != query.backgrounds[0]).nonzero()
    x, y = transform(xs, ys)
    # Each row is the pattern as one of its cells sees it.
    x, y = query.fold(x - x[:, None], y - y[:, None])
    views = np.sort(((y << 24) + x << 8) + cells[ys, xs], axis=1)
    return min((view.tobytes() for view in views), default=b"")
