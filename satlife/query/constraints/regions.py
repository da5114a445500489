"""The regions, pictures and maps of constraints. See docs/constraints.md."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from satlife.errors import InputError, quoted, within
from satlife.geometry import Motion, Transform
from satlife.query.constraints.conditions import Cell, Frame
from satlife.query.constraints.entries import FARTHEST, check_keys, integers, listed, span

_SHAPES = ("rectangle", "rows", "columns", "diagonals", "antidiagonals", "cells", "picture", "not")
_STATES = {".": 0, "b": 0, "O": 1, "o": 1, "*": 1, "X": 1, "?": None}
_STATES |= {str(state): state for state in range(10)}
_DEEPEST = 20


def region_cells(region: Any, frame: Frame) -> list[Cell]:
    """In reading order. They may lie beyond the box, but not all of them."""
    cells = _cells(region, frame, 0)
    if not any(0 <= x < frame.width and 0 <= y < frame.height for x, y in cells):
        raise InputError(
            f"it has no cell in the box, where x runs from 0 to {frame.width - 1} "
            f"and y from 0 to {frame.height - 1}"
        )
    return sorted(cells, key=lambda cell: cell[::-1])


def _cells(region: Any, frame: Frame, depth: int) -> set[Cell]:
    if depth > _DEEPEST:
        raise InputError(f"regions can be nested at most {_DEEPEST} deep")
    if isinstance(region, list):
        return set().union(*(_cells(part, frame, depth + 1) for part in listed(region, "regions")))
    check_keys(region, (*_SHAPES, "at"))
    if "at" in region and "picture" not in region:
        raise InputError("'at' places a picture, and there is none")
    if not region:
        raise InputError(f"a region needs one of the keys {', '.join(_SHAPES)}")
    shapes = []
    for shape in region:
        if shape == "picture":
            drawn = list(picture_cells(region))
            if any(state is None for _, state in drawn):
                raise InputError("picture: a region's picture has no ?; O is in it and . is not")
            shapes.append({cell for cell, state in drawn if state})
        elif shape != "at":
            with within(shape):
                shapes.append(_shape(shape, region[shape], frame, depth))
    return set.intersection(*shapes)


def _shape(shape: str, value: Any, frame: Frame, depth: int) -> set[Cell]:
    if shape == "rectangle":
        left, top, width, height = integers(value, "[x, y, width, height]")
        if min(width, height) < 1:
            raise InputError(f"the width and height must be at least 1, not {width} and {height}")
        frame.spend(width * height)
        return {(left + x, top + y) for x in range(width) for y in range(height)}
    if shape == "cells":
        pairs = (integers(cell, "[x, y]") for cell in listed(value, "[x, y]"))
        return {(x, y) for x, y in pairs}
    if shape == "not":
        return set(frame.box()) - _cells(value, frame, depth + 1)
    right, bottom = frame.width - 1, frame.height - 1
    across, down, least, most = {
        "rows": (0, 1, 0, bottom),
        "columns": (1, 0, 0, right),
        "diagonals": (1, -1, -bottom, right),
        "antidiagonals": (1, 1, 0, right + bottom),
    }[shape]
    lines = set(span(value, least, most))
    return {(x, y) for x, y in frame.box() if across * x + down * y in lines}


def picture_cells(table: Any) -> Iterator[tuple[Cell, int | None]]:
    """Each cell of the table's `picture`, placed by its `at`, with its state or None for `?`."""
    with within("at"):
        left, top = integers(table.get("at", [0, 0]), "[x, y]")
    with within("picture"):
        picture = table["picture"]
        lines = picture.strip().splitlines() if isinstance(picture, str) else picture
        if not all(isinstance(line, str) for line in listed(lines, "rows")):
            raise InputError('each row is text, such as ".O?"')
        rows = ["".join(line.split()) for line in lines]
        for number, row in enumerate(rows, 1):
            if len(row) != len(rows[0]) or not row:
                raise InputError(f"row {number} has {len(row)} cells, and row 1 has {len(rows[0])}")
            if stray := next((mark for mark in row if mark not in _STATES), None):
                raise InputError(
                    f"{quoted(stray)} in row {number} is not a cell; "
                    "write . for dead, O for alive, a digit for any state and ? for either"
                )
    for y, row in enumerate(rows):
        yield from (((left + x, top + y), _STATES[mark]) for x, mark in enumerate(row))


def read_map(table: Any, frame: Frame) -> tuple[Motion, int]:
    """The map of the plane, and by how many generations the image is later."""
    check_keys(table, ("transform", "centre", "center", "shift"))
    if "centre" in table and "center" in table:
        raise InputError("give centre or center, not both")
    with within("transform"):
        transform = Transform.parse(table.get("transform", "Id"))
    with within("shift"):
        dx, dy, later, *_ = *integers(table.get("shift", [0, 0]), "[x, y]", "[x, y, t]"), 0
    with within("centre"):
        centre = table.get("centre", table.get("center"))
        if centre is not None and transform is Transform.IDENTITY:
            raise InputError("a centre needs a transform to turn or reflect about it")
        twice = (frame.width - 1, frame.height - 1) if centre is None else _doubled(centre)
        x, y = (own - image for own, image in zip(twice, transform(*twice), strict=True))
        if x % 2 or y % 2:
            raise InputError(
                f"{transform} about ({twice[0] / 2:g}, {twice[1] / 2:g}) does not take cells to "
                "cells; give a centre that is a cell or a corner"
            )
    return Motion(transform, x // 2 + dx, y // 2 + dy), later


def _doubled(centre: Any) -> tuple[int, int]:
    if not (
        isinstance(centre, list)
        and len(centre) == 2
        and all(type(part) in (int, float) and abs(part) <= FARTHEST for part in centre)
        and all(2 * part % 1 == 0 for part in centre)
    ):
        raise InputError(f"expected [x, y] in whole or half cells, not {quoted(centre)}")
    return int(2 * centre[0]), int(2 * centre[1])
