"""Which moves turn every answer of a query into an answer. See encodings/breaking.md.

Each function returns the reason why its move is not usable, or None if it is.
"""

from __future__ import annotations

from satlife.encode.invariance import keeps_constraints
from satlife.geometry import Motion, Transform
from satlife.query import Query


def against_slide(query: Query, slide: tuple[int, int]) -> str | None:
    if query.known:
        return "known cells would move with a slide"
    if (query.topology.width and slide[0]) or (query.topology.height and slide[1]):
        return "the box wraps that way"
    if query.parsed_transform(*slide) != slide:
        return f"the transform {query.transform} does not allow a slide toward the front"
    if any(element(*slide) != slide for element in query.group.elements):
        return f"the symmetry {query.symmetry} does not allow a slide toward the front"
    if query.banded and slide[0] != slide[1]:
        return "a slide toward the front would leave the diagonal band"
    if not keeps_constraints(query, Motion(dx=-slide[0], dy=-slide[1]), slides=True):
        return "a slide toward the front changes the constraints"
    return None


def against_mirror(query: Query, mirror: Transform) -> str | None:
    """For any reflection or turn about the centre of the box."""
    if mirror not in query.parsed_rule.symmetries:
        return "the rule lacks it"
    if not query.keeps_box(mirror):
        return "the box is not square"
    if not query.keeps_band(mirror):
        return "it does not keep the band"
    if not query.topology.is_kept_by(mirror):
        return "it changes how the edges are joined"
    if mirror(query.dx, query.dy) != (query.dx, query.dy):
        return "it changes the displacement"
    if mirror @ query.parsed_transform != query.parsed_transform @ mirror:
        return "it does not commute with the transform"
    group = set(query.group.elements)
    if {mirror @ element @ mirror.inverse for element in group} != group:
        return "it changes the symmetry"
    motion = query.in_box(mirror)
    known = {cell for cell in query.known if query.contains(*cell[:2])}
    if {(*motion(x, y), t, state) for x, y, t, state in known} != known:
        return "it changes the known cells"
    if not keeps_constraints(query, motion):
        return "it changes the constraints"
    return None


def against_time_step(query: Query) -> str | None:
    """For starting later by whole background cycles, provided that the pattern still fits."""
    if query.known:
        return "known cells belong to their generation"
    if query.population_generation is not None and query.period > 1:
        return "the population of one generation is chosen"
    # A symmetry that the rule has persists by itself. Any other must come back with each period.
    held = set(query.parsed_rule.symmetries)
    asked = {query.in_box(element) for element in query.group.elements}
    if not held >= set(query.group.elements) and set(query.symmetries_of_start) != asked:
        return "later generations may lose the symmetry, which the rule lacks"
    moving = query.repeat != query.in_box(Transform.IDENTITY)
    if query.skip_subsymmetry and moving and held != set(Transform):
        return "later generations may gain a symmetry that the rule lacks"
    if not keeps_constraints(query, Motion(), later=len(query.backgrounds)):
        return "a later start changes the constraints"
    return None
