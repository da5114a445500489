"""Checking the cells whose states a query gives."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from satlife.errors import InputError, quoted
from satlife.query.checks import whole_number
from satlife.rules import Rule

Known = tuple[tuple[int, int, int, int], ...]  # x, y, generation, state


def checked_known(
    cells: Iterable[Any],
    rule: Rule,
    generations: int,
    fits: Callable[[int, int, int, int], bool],
    box: str,
) -> Known:
    """Sorted, and each once. What does not `fit` is outside of what `box` names."""
    states: dict[tuple[int, int, int], int] = {}
    for cell in cells:
        if not hasattr(cell, "__len__") or len(cell) != 4:
            raise InputError(f"a known cell is (x, y, generation, state), not {quoted(cell)}")
        x, y, t, state = (whole_number("each part of a known cell", part) for part in cell)
        where = f"the known cell ({x}, {y}) of generation {t}"
        if not 0 <= t < generations:
            raise InputError(f"{where}: generations run from 0 to {generations - 1}")
        if not 0 <= state < rule.states:
            raise InputError(f"{where} has state {state}, which {rule} lacks")
        if not fits(x, y, t, state):
            raise InputError(f"{where} is outside {box}; enlarge it")
        if states.setdefault((x, y, t), state) != state:
            raise InputError(f"{where} is given two different states")
    return tuple(sorted((*site, state) for site, state in states.items()))
