"""Proving that a pattern has settled although, with ships flying off, it never repeats.

It has settled if it splits into fleets, one for each velocity, such that each fleet is periodic
by itself and no part of one will ever come near a part of another.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from satlife.pattern import SparsePattern
from satlife.rules import Rule
from satlife.simulate.clusters import clusters, influence, inside, joined
from satlife.simulate.cycle import Cycle, short_cycle
from satlife.simulate.sparse import shift_between

# A ship with sparks or escorts is in one piece only at a coarser scale.
REACHES = (2, 4, 16, 64)  # in ranges of the rule

Boxes = NDArray[np.float64]  # [part, axis, (least, greatest, velocity)]


def settled_fleets(pattern: SparsePattern, longest: int) -> list[Cycle] | None:
    """The fleets, each with a period of at most `longest`, or None if there is no proof."""
    rule = pattern.rule
    for reach in REACHES:
        ships, others = split_ships(pattern, reach * rule.range, longest)
        members: dict[tuple[Fraction, Fraction], list[SparsePattern]] = defaultdict(list)
        for ship in ships:
            members[ship.velocity].append(ship.phases[0])
        boxes = [swept_boxes(ships)]
        if others:
            rest = short_cycle(joined(others), longest)
            if rest is None:
                continue
            members[rest.velocity].append(rest.phases[0])
            boxes.append(swept_boxes([rest] if rest.moves else _islands(rest, influence(rule))))
        everything = np.concatenate(boxes)
        if any((meeting_times(box, everything, rule) >= 0).any() for box in boxes[0]):
            continue
        fleets = [short_cycle(joined(parts), longest) for parts in members.values()]
        found = [fleet for fleet in fleets if fleet is not None]
        if [fleet.velocity for fleet in found] == list(members):
            return found
    return None


def split_ships(
    pattern: SparsePattern, reach: int, longest: int
) -> tuple[list[Cycle], list[SparsePattern]]:
    """The clusters that would be spaceships if they were alone, and the other clusters."""
    known: dict[object, Cycle | None] = {}
    ships, others = [], []
    for cluster in clusters(pattern, reach):
        if cluster.shape not in known:
            known[cluster.shape] = short_cycle(cluster, longest)
        cycle = known[cluster.shape]
        if cycle and cycle.moves and (shift := shift_between(cycle.phases[0], cluster)):
            ships.append(cycle.shifted(*shift))
        else:
            others.append(cluster)
    return ships, others


def swept_boxes(cycles: Sequence[Cycle]) -> Boxes:
    """For each cycle, a box that moves evenly and holds it in every generation."""
    boxes = np.empty((len(cycles), 2, 3))
    for box, cycle in zip(boxes, cycles, strict=True):
        velocity = np.array(cycle.velocity, np.float64)
        bounds = np.array([phase.bounds for phase in cycle.phases], np.float64)
        corners = bounds[:, :2] - np.arange(cycle.period)[:, None] * velocity
        box.T[:] = corners.min(axis=0), (corners + bounds[:, 2:] - 1).max(axis=0), velocity
    return boxes


def meeting_times(box: Boxes, others: Boxes, rule: Rule) -> NDArray[np.float64]:
    """When one box first comes near each other one, from now on. -1: never, or at equal speed."""
    near = influence(rule) + 0.5  # the half keeps rounding on the safe side
    least = others[:, :, 0] - box[:, 1] - near
    most = others[:, :, 1] - box[:, 0] + near
    closing = box[:, 2] - others[:, :, 2]
    # Along an axis with no relative motion, they are near always or never.
    ends = np.stack((least, most)) / np.where(closing == 0, 1e-30, closing)
    start = np.maximum(ends.min(axis=0).max(axis=1), 0)
    meets = (start <= ends.max(axis=0).min(axis=1)) & closing.any(axis=1)
    return np.where(meets, start, -1.0)


def census(fleets: Sequence[Cycle]) -> dict[str, int]:
    """How many there are of each object, by apgcode, the commonest first."""
    codes: dict[object, str] = {}
    counts: Counter[str] = Counter()
    for part in (part for fleet in fleets for part in _objects(fleet)):
        shape = part.phases[0].shape
        if shape not in codes:
            codes[shape] = part.label()["apgcode"]
        counts[codes[shape]] += 1
    return dict(sorted(counts.items(), key=lambda entry: (-entry[1], entry[0])))


def _objects(fleet: Cycle) -> list[Cycle]:
    objects, rule = [], fleet.phases[0].rule
    for island in _islands(fleet, influence(rule)):
        # Two objects may be near without needing each other, as in a traffic light.
        objects += _alone(_islands(island, rule.range)) or _alone([island]) or [island]
    return objects


def _islands(cycle: Cycle, reach: int) -> list[Cycle]:
    """The parts of a cycle whose cells stay more than `reach` apart for a whole period."""
    envelope = joined([*cycle.phases, cycle.at(cycle.period)])
    return [
        Cycle([inside(phase, region) for phase in cycle.phases], cycle.right, cycle.down)
        for region in clusters(envelope, reach)
    ]


def _alone(parts: Sequence[Cycle]) -> list[Cycle]:
    """Each part with its own least period; nothing unless all behave the same when alone."""
    cycles = []
    for part in parts:
        own = short_cycle(part.phases[0], part.period)
        if own is None or any(
            shift_between(own.at(t), part.at(t)) != (0, 0) for t in range(part.period + 1)
        ):
            return []
        cycles.append(own)
    return cycles
