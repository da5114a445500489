"""A problem that was drawn in Golly, as a query. See docs/complete.md."""

from __future__ import annotations

from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np

from satlife.errors import InputError, warn
from satlife.formats.reader import SavedPattern
from satlife.formats.sources import saved_patterns
from satlife.pattern import Bounds, Integers, Pattern
from satlife.query import Query
from satlife.query.checks import whole_number
from satlife.query.constraints.conditions import MOST_SITES
from satlife.rules.unknown import parse_rule_or_range

# LifeHistory's states that say more than on or off.
_BLUE, _YELLOW, _GREY = 2, 5, 6
_OPEN = -1


def complete_query(
    drawing: Pattern | str | PathLike[str],
    period: int | None = None,
    dx: int = 0,
    dy: int = 0,
    *,
    margin: int = 0,
    rule: str | None = None,
    **fields: Any,
) -> Query:
    """The Query whose answers complete the drawing. `fields` are its other keywords.

    The drawing's pictures are generations 0, 1, ..., and by default all of the period.
    """
    chosen = None if rule is None else parse_rule_or_range(str(rule))
    pictures = saved_patterns(drawing, chosen, allow_unknown=True)
    margin = whole_number("the margin", margin, 0)
    box = _common_box(pictures)
    shape = box.width + 2 * margin, box.height + 2 * margin
    fields["rule"] = pictures[0].rule.name
    query = Query(*shape, len(pictures) if period is None else period, dx, dy, **fields)
    if len(pictures) > query.period:
        raise InputError(
            f"there are {len(pictures)} pictures, one for each generation, so the period cannot "
            f"be {query.period}"
        )
    if any(each.rule != pictures[0].rule for each in pictures):
        raise InputError("the pictures have different rules; choose one with --rule")
    if box.width * box.height * query.period > MOST_SITES:
        raise InputError(
            f"a drawing of {box.width} x {box.height} in {query.period} generations is past the "
            f"limit of {MOST_SITES:,} cells"
        )
    states = _states(pictures, box, query.period)
    if not margin and not (states[: len(pictures)] == _OPEN).any():
        warn("the drawing has no unknown cell; paint some blue, write ?, or give a margin")
    t, y, x = (states != _OPEN).nonzero()
    known = np.column_stack([x + margin, y + margin, t, states[t, y, x]])
    return replace(query, known=(*query.known, *map(tuple, known.tolist())))


def _common_box(pictures: list[SavedPattern]) -> Bounds:
    boxes = [_place(each, pictures) for each in pictures]
    if not all(box.width and box.height for box in boxes):
        raise InputError("a picture has no cells; give it a box of at least 1 x 1")
    if not all(each.drawing.is_placed for each in pictures):
        for each, box in zip(pictures, boxes, strict=True):
            if box != boxes[0]:
                raise InputError(
                    f"the picture at line {each.drawing.line} is {box.width} x {box.height} and "
                    f"the first is {boxes[0].width} x {boxes[0].height}, so it is unclear how they "
                    "line up; give them one size"
                )
    return Bounds.around(boxes)


def _place(picture: SavedPattern, pictures: list[SavedPattern]) -> Bounds:
    """Golly crops what it saves, but can say where it lay."""
    drawing = picture.drawing
    corner = (drawing.left, drawing.top) if all(p.drawing.is_placed for p in pictures) else (0, 0)
    return Bounds(*corner, drawing.width, drawing.height)


def _states(pictures: list[SavedPattern], box: Bounds, period: int) -> Integers:
    """[generation, y, x]"""
    states = np.full((period, box.height, box.width), _OPEN)
    lasting = []
    for t, picture in enumerate(pictures):
        left, top, width, height = _place(picture, pictures)
        left, top = left - box.left, top - box.top
        states[t] = picture.rule.background(t)
        drawn = states[t, top : top + height, left : left + width]
        drawn[:] = picture.box().cells
        drawn[picture.unknown()] = _OPEN
        if picture.is_marked:
            x, y, colours = picture.drawing.cells()
            drawn[y[colours == _BLUE], x[colours == _BLUE]] = _OPEN
            lasts = np.isin(colours, (_YELLOW, _GREY))
            lasting.append((t, x[lasts] + left, y[lasts] + top))
    for t, x, y in lasting:
        clashes = (states[:, y, x] != _OPEN) & (states[:, y, x] != states[t, y, x])
        for other, cell in np.argwhere(clashes)[:1].tolist():
            raise InputError(
                f"the cell ({x[cell]}, {y[cell]}) is yellow or grey in generation {t}, so it "
                f"never changes, but generation {other} gives it the other state"
            )
        states[:, y, x] = states[t, y, x]
    return states
