"""Running an oscillator to learn its rotor, and asking for a better stator."""

from __future__ import annotations

from os import PathLike
from typing import Any

import numpy as np

from satlife.errors import InputError
from satlife.formats.reader import SavedPattern
from satlife.formats.sources import saved_patterns
from satlife.geometry import Symmetry
from satlife.geometry.catagolue import symmetry_in_box
from satlife.pattern import Bounds, Cells, Pattern, transformed
from satlife.query.checks import whole_number
from satlife.query.constraints.conditions import MOST_SITES
from satlife.query.stator import StatorQuery
from satlife.rules import parse_rule
from satlife.simulate.cycle import Cycle, short_cycle

LONGEST_PERIOD = 2000


def stator_query(
    oscillator: Pattern | str | PathLike[str],
    *,
    margin: int | None = None,
    rule: str | None = None,
    **fields: Any,
) -> StatorQuery:
    """The query for oscillators with this one's rotor. `fields` are its other keywords."""
    cycle = _oscillation(
        saved_patterns(oscillator, None if rule is None else parse_rule(str(rule)))
    )
    own_rule = cycle.phases[0].rule
    margin = 2 * own_rule.range if margin is None else whole_number("the margin", margin, 0)
    ys, xs = _rotor(_phases(cycle, cycle.bounds)).nonzero()
    group = symmetry_in_box(fields.get("symmetry", "C1"), int(np.ptp(xs)) + 1, int(np.ptp(ys)) + 1)
    box = Bounds.around([_symmetric_box(cycle, group)], margin)
    phases = _phases(cycle, box)
    t, y, x = np.broadcast_to(_rotor(phases), phases.shape).nonzero()
    known = np.column_stack([x, y, t, phases[t, y, x]])
    # The stator is the same in all generations, so one of them is the smallest whatever it is.
    smallest = int(np.argmin([phase.population for phase in cycle.phases]))
    return StatorQuery(
        box.width,
        box.height,
        cycle.period,
        known=tuple(map(tuple, known.tolist())),
        original=phases[0].tolist(),
        margin=margin,
        subperiods=True,  # the rotor has the full period
        **{
            "population_generation": smallest,
            **fields,
            "symmetry": str(group),
            "rule": own_rule.name,
        },
    )


def _oscillation(patterns: list[SavedPattern]) -> Cycle:
    if len(patterns) > 1:
        raise InputError(f"line {patterns[1].drawing.line} starts a second pattern; keep only one")
    pattern = patterns[0].sparse()
    if len(pattern.rule.backgrounds) > 1:
        raise InputError(f"in {pattern.rule} empty space itself oscillates, so there is no stator")
    if not len(pattern):
        raise InputError("the pattern is empty")
    if (cycle := short_cycle(pattern, LONGEST_PERIOD)) is None:
        raise InputError(
            f"the pattern is no oscillator of period up to {LONGEST_PERIOD:,}: it does not come "
            "back as it is. `satlife identify` tells what becomes of it"
        )
    if cycle.moves:
        raise InputError("the pattern is a spaceship, which has no stator")
    if cycle.period == 1:
        raise InputError("the pattern is a still life, which has no rotor to keep")
    return cycle


def _phases(cycle: Cycle, box: Bounds) -> Cells:
    if box.width * box.height * cycle.period > MOST_SITES:
        raise InputError(
            f"a box of {box.width} x {box.height} in {cycle.period} generations is past the limit "
            f"of {MOST_SITES:,} cells"
        )
    return np.stack([phase.window(box).cells for phase in cycle.phases])


def _rotor(phases: Cells) -> Any:
    return (phases != phases[0]).any(axis=0)


def _symmetric_box(cycle: Cycle, group: Symmetry) -> Bounds:
    """The least box that holds the oscillator, and its images about the rotor's centre."""
    box, phases = cycle.bounds, _phases(cycle, cycle.bounds)
    ys, xs = _rotor(phases).nonzero()
    left, top = int(xs.min()), int(ys.min())
    around = np.s_[:, top : ys.max() + 1, left : xs.max() + 1]
    rotor = np.where(_rotor(phases), phases + 1, 0)[around]
    images = []
    for element in group.elements:
        if not np.array_equal(transformed(rotor, element), rotor):
            raise InputError(f"the rotor lacks the symmetry {group}, so no stator can give it that")
        motion = element.in_box(rotor.shape[2], rotor.shape[1])
        for corner in ((0, 0), (box.width - 1, box.height - 1)):
            x, y = motion(corner[0] - left, corner[1] - top)
            images.append(Bounds(box.left + left + x, box.top + top + y, 1, 1))
    return Bounds.around(images)
