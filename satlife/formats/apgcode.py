"""Catagolue's names for periodic objects, such as xq4_153.

After the prefix comes the extended Wechsler form. The box is cut into strips of five rows, parted
by z. Each column of a strip is a base-32 digit, its top cell the lowest bit. Zeros at the end of a
strip are left out; w, x and y0 to yz stand for 2, 3 and 4 to 39 of them. A Generations pattern has
one such form for each bit of its cells' codes, parted by _.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from satlife.errors import InputError, quoted
from satlife.formats.drawing import Drawing, LineError
from satlife.geometry import Transform
from satlife.pattern import Cells, Integers, SparsePattern, transformed
from satlife.rules import ALIVE, DEAD, HEXAGONAL, Rule, parse_rule
from satlife.rules.classes import classes_of

APGCODE = re.compile(r"\bx[spq][0-9]+_([0-9a-z_]+)(?:/([-0-9A-Za-z]+))?")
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


def apgcode(letter: str, number: int, phases: Sequence[SparsePattern]) -> str:
    """The code of a whole cycle: its shortest form in any phase and any turn the rule allows."""
    rule = phases[0].rule
    turns = rule.symmetries
    phases = [phase for phase in phases if phase.background == rule.background(0)]
    if _has_sixth_turns(rule):
        once = [_sixth_turned(phase) for phase in phases]
        phases = [*phases, *once, *map(_sixth_turned, once)]
    forms = [
        form
        for phase in phases
        if (phase.bounds.width + 2) * (phase.bounds.height + 2) <= LARGEST_AREA
        for form in _layered_forms(phase, turns)
    ]
    return prefixed(letter, number, forms)


def prefixed(letter: str, number: int, forms: Sequence[str]) -> str:
    best = min(sorted(forms), key=len, default="")
    return f"x{letter}{number}_{best}" if 0 < len(best) <= LONGEST_FORM else f"ov_{letter}{number}"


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


def _layered_forms(phase: SparsePattern, turns: tuple[Transform, ...]) -> list[str]:
    cells = phase.window(phase.bounds).cells
    if phase.rule.states == 2:
        return wechsler_forms(cells ^ np.uint8(phase.background), turns)
    codes = np.array(_cell_codes(phase.rule))[cells]
    layers = [
        wechsler_forms((codes >> bit & 1).astype(np.uint8), turns)
        for bit in range(int(codes.max()).bit_length())
    ]
    return ["_".join(form or "0" for form in forms) for forms in zip(*layers, strict=True)]


def _cell_codes(rule: Rule) -> list[int]:
    """Bit 0 is alive, bit 1 dying, and the rest count the generations left. Empty is always 0."""
    codes = [0, 1, *(4 * (rule.states - state) - 2 for state in range(2, rule.states))]
    if rule.background(0) == ALIVE:
        codes[DEAD], codes[ALIVE] = 1, 0
    return codes


@lru_cache(maxsize=16)
def _has_sixth_turns(rule: Rule) -> bool:
    halves = rule.table[:64], rule.table[64:]
    return rule.neighbourhood == HEXAGONAL and all(
        classes_of(half, HEXAGONAL) is not None for half in halves
    )


def _sixth_turned(phase: SparsePattern) -> SparsePattern:
    xs, ys = phase.xs - phase.bounds.left, phase.ys - phase.bounds.top
    return SparsePattern.from_cells(xs - ys, xs, phase.states, phase.rule, phase.background)


def parse_apgcodes(lines: list[str], rule: Rule | None) -> Iterator[Drawing]:
    """Each code outside a comment. A rule may follow it after a slash, as in Catagolue's links."""
    for number, line in enumerate(lines, 1):
        if line.lstrip().startswith(("#", "!")):
            continue
        if other := re.fullmatch(r"\s*((?:ov|zz|yl[0-9]+)_\w+)\s*", line):
            raise LineError(
                number, f"{quoted(other[1])} does not hold its cells; only xs, xp and xq codes do"
            )
        for code in APGCODE.finditer(line):
            if line[code.end() : code.end() + 1].isalnum():
                raise LineError(number, "an apgcode has only digits and lower-case letters")
            try:
                own_rule = rule or parse_rule(code[2] or "Life")
            except InputError as error:
                raise LineError(number, str(error)) from None
            yield _decoded(code[1], own_rule, number)


def _decoded(form: str, rule: Rule, line: int) -> Drawing:
    if len(form) > 100 * LONGEST_FORM:
        raise LineError(line, f"the apgcode is longer than {100 * LONGEST_FORM:,} characters")
    codes: dict[tuple[int, int], int] = {}
    for layer, text in enumerate(form.split("_")):
        x = y = 0
        for word in re.findall("y.|.", text):
            if word == "y":
                raise LineError(line, "the apgcode ends after a y; is it cut short?")
            if word == "z":
                x, y = 0, y + 5
            elif word >= "w":
                x += {"w": 2, "x": 3}.get(word) or 4 + int(word[1], 36)
            else:
                for row in (row for row in range(5) if int(word, 32) >> row & 1):
                    codes[x, y + row] = codes.get((x, y + row), 0) | 1 << min(layer, 16)
                x += 1
    states = {code: state for state, code in enumerate(_cell_codes(rule))}
    if not states.keys() >= set(codes.values()):
        raise LineError(line, f"the apgcode has states that {rule} lacks; name its own rule")
    points = {place: states[code] for place, code in codes.items()}
    if rule.background(0) == ALIVE:
        width, height = (max((place[axis] for place in codes), default=-1) + 1 for axis in (0, 1))
        if width * height > LARGEST_AREA:
            raise LineError(line, f"the apgcode's box has more than {LARGEST_AREA:,} cells")
        points = {(x, y): points.get((x, y), ALIVE) for x in range(width) for y in range(height)}
    drawing = Drawing(line, rule=rule.name)
    drawing.draw_points(points, line)
    return drawing
