"""Catagolue's names for periodic objects, such as xq4_153.

After the prefix comes the extended Wechsler form. The box is cut into strips of five rows, parted
by z. Each column of a strip is a base-32 digit, its top cell the lowest bit. Zeros at the end of a
strip are left out; w, x and y0 to yz stand for 2, 3 and 4 to 39 of them. A Generations pattern has
one such form for each bit of its cells' codes, parted by _.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from satlife.geometry import Transform
from satlife.pattern import Cells, Integers, SparsePattern, transformed
from satlife.rules import ALIVE, DEAD, HEXAGONAL, Rule
from satlife.rules.classes import classes_of
from satlife.rules.counting import CountingRule

# Catagolue calls an object oversized, ov_, if no phase is within both limits.
LARGEST_AREA = 40_000
LONGEST_FORM = 1280

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_SPELLING = (_DIGITS[:32] + "z ").encode().ljust(256)
_BLANK_AND_MARKS = bytes((0, 32, 33))
_WEIGHTS = np.array((1, 2, 4, 8, 16), np.uint8)
_LAST_ZEROS = re.compile(r"(?<!0)0++(?=[z ])")
_LAST_STRIPS = re.compile(r"(?<!z)z++ ")
_MANY_ZEROS = re.compile(r"0{4,39}")


def apgcode(letter: str, number: int, boxes: Sequence[Cells], rule: Rule) -> str:
    """The code of a whole cycle: its shortest form in any phase and any turn the rule allows.

    `boxes` are the cropped phases that lie on the background of generation 0.
    """
    boxes = [box for box in boxes if is_nameable(*box.shape)]
    if _has_sixth_turns(rule):
        once = [_sixth_turned(box, rule) for box in boxes]
        boxes += [*once, *(_sixth_turned(box, rule) for box in once)]
    forms = [form for box in boxes for form in _layered_forms(box, rule)]
    best = min(sorted(forms), key=len, default="")
    return f"x{letter}{number}_{best}" if 0 < len(best) <= LONGEST_FORM else f"ov_{letter}{number}"


def is_nameable(width: int, height: int) -> bool:
    return (width + 2) * (height + 2) <= LARGEST_AREA


def wechsler_forms(bits: Cells, turns: tuple[Transform, ...]) -> list[str]:
    """The form of a box of 0 and 1 under each transform. Lists of results spend their time here."""
    places = (_cached_columns if bits.size <= 1024 else _columns)(bits.shape, turns)
    digits = np.frombuffer(bits.tobytes() + _BLANK_AND_MARKS, np.uint8).take(places) @ _WEIGHTS
    text = _LAST_ZEROS.sub("", digits.tobytes().translate(_SPELLING).decode())
    if "z " in text:
        text = _LAST_STRIPS.sub(" ", text)
    # A mark keeps the 0 of y0 from being taken for a zero.
    if "0000" in text:
        text = _MANY_ZEROS.sub(lambda zeros: "y" + ("#" + _DIGITS[1:])[len(zeros[0]) - 4], text)
    return text.replace("000", "x").replace("00", "w").replace("#", "0").split(" ")[:-1]


def _columns(shape: tuple[int, ...], turns: tuple[Transform, ...]) -> Integers:
    """For each character of all the forms, where its five bits lie among the cells and marks."""
    size = shape[0] * shape[1]
    blank, next_strip, next_form = size, size + 1, size + 2
    parts = []
    for turn in turns:
        image = transformed(np.arange(size).reshape(shape), turn)  # type: ignore[arg-type]
        height, width = image.shape
        grid = np.full((height + -height % 5, width + 1), blank)
        grid[:height, :width] = image
        grid[::5, width] = next_strip
        grid[-5, width] = next_form
        parts.append(grid.reshape(-1, 5, width + 1).swapaxes(1, 2).reshape(-1, 5))
    return np.concatenate(parts)


_cached_columns = lru_cache(maxsize=512)(_columns)


def _layered_forms(cells: Cells, rule: Rule) -> list[str]:
    turns = rule.symmetries
    if rule.states == 2:
        return wechsler_forms(cells ^ np.uint8(1) if rule.background(0) else cells, turns)
    codes = np.array(cell_codes(rule))[cells]
    layers = [
        wechsler_forms((codes >> bit & 1).astype(np.uint8), turns)
        for bit in range(int(codes.max()).bit_length())
    ]
    return ["_".join(form or "0" for form in forms) for forms in zip(*layers, strict=True)]


def cell_codes(rule: Rule) -> list[int]:
    """Bit 0 is alive, bit 1 dying, and the rest count the generations left. Empty is always 0."""
    codes = [0, 1, *(4 * (rule.states - state) - 2 for state in range(2, rule.states))]
    if rule.background(0) == ALIVE:
        codes[DEAD], codes[ALIVE] = 1, 0
    return codes


@lru_cache(maxsize=16)
def _has_sixth_turns(rule: Rule) -> bool:
    if isinstance(rule, CountingRule):
        weights = dict(zip(rule.neighbourhood, rule.weights, strict=True))
        return weights == {(x - y, x): weight for (x, y), weight in weights.items()}
    halves = rule.table[:64], rule.table[64:]
    return rule.neighbourhood == HEXAGONAL and all(
        classes_of(half, HEXAGONAL) is not None for half in halves
    )


def _sixth_turned(box: Cells, rule: Rule) -> Cells:
    background = rule.background(0)
    ys, xs = (box != background).nonzero()
    turned = SparsePattern.from_cells(xs - ys, xs, box[ys, xs], rule, background)
    return turned.window(turned.bounds).cells
