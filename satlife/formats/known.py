"""The cells that a search is told in advance: one picture for each generation."""

from __future__ import annotations

from pathlib import Path

from satlife.errors import InputError
from satlife.formats.reader import read_patterns
from satlife.formats.text import source_name
from satlife.rules import Rule


def read_known(path: str | Path, rule: Rule) -> tuple[tuple[int, int, int, int], ...]:
    """The (x, y, t, state) of every cell in each pattern's own box, except those marked `?`."""
    known: list[tuple[int, int, int, int]] = []
    for t, saved in enumerate(read_patterns(path, rule, allow_unknown=True)):
        drawing = saved.drawing
        if drawing.declared not in (None, (drawing.width, drawing.height)):
            raise InputError(
                f"{source_name(path)}, line {drawing.line}: the cells go past the header's size, "
                "so it is unclear which are known; "
                f"write x = {drawing.width}, y = {drawing.height}"
            )
        cells = saved.box().cells
        ys, xs = (~saved.unknown()).nonzero()
        known += [
            (x, y, t, state)
            for x, y, state in zip(xs.tolist(), ys.tolist(), cells[ys, xs].tolist(), strict=True)
        ]
    return tuple(known)
