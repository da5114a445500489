"""The one reader of pattern files. The content decides the format, never the name."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from satlife.errors import InputError, quoted, warn, within
from satlife.formats import plaintext, records, rle_reader
from satlife.formats.apgcode_reader import APGCODE, parse_apgcodes
from satlife.formats.classics import CLASSICS, classic
from satlife.formats.drawing import UNKNOWN, Drawing, LineError
from satlife.formats.macrocell import parse_macrocell
from satlife.formats.mcell import parse_mcell
from satlife.formats.remarks import take_rule_lines, warn_of_lost_cells
from satlife.formats.rle import is_written_inverted
from satlife.formats.rule_lines import stated_rule
from satlife.formats.text import read_text, refuse_java_life_search, source_name, unwrapped
from satlife.geometry import Topology
from satlife.pattern import FARTHEST, Cells, Pattern, SparsePattern, check_box
from satlife.rules import ALIVE, DEAD, Rule, parse_rule
from satlife.rules.notation import parse_rule_with_torus

_FORMATS = "RLE, plaintext, macrocell, MCell, Life 1.05, Life 1.06 or apgcodes"
# The formats whose first line names them.
_MARKS = {
    r"\[M2\]": parse_macrocell,
    "#MCell": parse_mcell,
    r"#Life *1\.05": plaintext.parse_life_105,
    r"#Life *1\.06": plaintext.parse_life_106,
}
_MARK = re.compile(r"(?i)[ \t]*(?:" + "|".join(f"({mark})" for mark in _MARKS) + ")")
_NOT_RLE = re.compile(r"(?m)^(?:!Name:.*\n(?:!.*\n)*+[.Oo*]+$|#Life *1\.0[56]|\[M2\]|#MCell)")
# LifeHistory and its kin add marks to a two-state rule; their odd states are the live ones.
_MARKED_RULE = re.compile(r"(?i)(.+?)(History|Super)(:.*)?")
_MARKED_STATES = {"history": 7, "super": 26}
_BOUNDARY = 6
_CAPITAL_B, _CAPITAL_O = 2, 15


@dataclass(frozen=True, eq=False)
class SavedPattern:
    """One pattern of a file. It stays a list of cells until its box is asked for."""

    drawing: Drawing
    rule: Rule
    # The rule's state for each state of the drawing. The last entry serves UNKNOWN.
    meaning: Cells
    # Whether the file's rule is LifeHistory or its kin, whose further states are marks.
    is_marked: bool = False

    @property
    def background(self) -> int:
        return self.rule.background(self.drawing.generation)

    def box(self) -> Pattern:
        """The file's own box, trailing dead cells included. A `?` reads as dead: see `unknown`."""
        check_box(self.drawing.width, self.drawing.height)
        cells = np.zeros((self.drawing.height, self.drawing.width), np.uint8)
        xs, ys, states = self.drawing.cells()
        cells[ys, xs] = self.meaning[states]
        if is_written_inverted(self.rule, self.background):
            cells ^= 1
        return Pattern(cells, self.rule, self.background)

    def unknown(self) -> NDArray[np.bool_]:
        """Which cells of the box are `?`."""
        check_box(self.drawing.width, self.drawing.height)
        mask = np.zeros((self.drawing.height, self.drawing.width), np.bool_)
        xs, ys, states = self.drawing.cells()
        mask[ys, xs] = states == UNKNOWN
        return mask

    def omitted(self) -> NDArray[np.bool_]:
        """Which cells of the box lie past the last run of their row."""
        check_box(self.drawing.width, self.drawing.height)
        ends = np.zeros((self.drawing.height, 1), np.int64)
        ends[list(self.drawing.row_ends), 0] = list(self.drawing.row_ends.values())
        return np.arange(self.drawing.width) >= ends

    def sparse(self) -> SparsePattern:
        """The pattern at its place in the plane."""
        left, top = self.drawing.left, self.drawing.top
        if self.background != DEAD and not is_written_inverted(self.rule, self.background):
            return SparsePattern.of(self.box()).shifted(left, top)
        xs, ys, drawn = self.drawing.cells()
        states = self.meaning[drawn] ^ np.uint8(self.background)
        return SparsePattern.from_cells(xs + left, ys + top, states, self.rule, self.background)


def read_patterns(
    path: str | Path,
    rule: Rule | None = None,
    *,
    allow_unknown: bool = False,
    allow_torus: bool = False,
) -> list[SavedPattern]:
    """The patterns, at least one, in a file, standard input (`-`), a classic or an apgcode.

    `rule` replaces the file's own, which is Life if it names none. A file on a torus is refused
    unless the caller heeds `Rule.torus` and says so.
    """
    text, source = pattern_text(path), source_name(path)
    return parse_patterns(
        text, rule, allow_unknown=allow_unknown, allow_torus=allow_torus, source=source
    )


def pattern_text(path: str | Path) -> str:
    if str(path) == "-" or os.path.lexists(path):
        return read_text(path)
    if text := classic(str(path)) or (APGCODE.fullmatch(str(path)) and str(path)):
        return text
    hint = f"; the built-in patterns are {', '.join(CLASSICS)}"
    raise InputError(f"there is no file {source_name(path)}{hint}")


def parse_patterns(
    text: str,
    rule: Rule | None = None,
    *,
    allow_unknown: bool = False,
    allow_torus: bool = False,
    source: str = "the text",
) -> list[SavedPattern]:
    """What `read_patterns` makes of a file's text."""
    with within(source, ", "):
        refuse_java_life_search(text)
        whole = unwrapped(text, keep_prose=True)
        drawings = list(_drawings(unwrapped(text), rule)) or list(_drawings(whole, rule))
        if drawings:
            warn_of_lost_cells(drawings, whole.split("\n"), source)
        if drawings and rule is None:
            take_rule_lines(drawings, whole.split("\n"), source)
        patterns = [_interpreted(d, rule, allow_unknown, allow_torus, source) for d in drawings]
    if patterns:
        return patterns
    for number, line in enumerate(text.split("\n"), 1):
        if (
            line.strip()
            and not stated_rule(line)
            and not line.lstrip().startswith(("#", "!", '{"type"'))
        ):
            raise InputError(
                f"{source} holds no pattern: line {number}, {quoted(line, 40)}, is not {_FORMATS}"
            )
    raise InputError(f"{source} holds no pattern" if text.strip() else f"{source} is empty")


def _drawings(text: str, rule: Rule | None) -> Iterator[Drawing]:
    lines = text.split("\n")
    if records.has_records(text):
        yield from records.parse_records(text)
    elif rle_reader.has_header(lines):
        _refuse_other_formats(text)
        yield from rle_reader.parse_rle(lines)
    elif table := re.search(r"(?m)^[ \t]*@RULE", text):
        fault = "this is a rule table, not a pattern, and rule tables are not supported"
        raise LineError(text.count("\n", 0, table.start()) + 1, fault)
    elif marks := {i: m.lastindex for i, m in enumerate(map(_MARK.match, lines)) if m}:
        for start, end in pairwise([*marks, len(lines)]):
            parse = [*_MARKS.values()][(marks[start] or 0) - 1]
            yield replace(parse(lines[start:end], start), last_line=end)
    elif re.search(r"(?m)^#P\b.*\n[.*]+$", text):
        yield replace(plaintext.parse_life_105(lines, 0), last_line=len(lines))
    elif rle_reader.has_bare_runs(lines) or (
        rle_reader.has_joined_header(lines) and not plaintext.has_rows(lines)
    ):
        yield from rle_reader.parse_rle(lines)
    elif not plaintext.has_rows(lines) and (coded := list(parse_apgcodes(lines, rule))):
        yield from coded
    else:
        yield from plaintext.parse_plaintext(lines)


def _refuse_other_formats(text: str) -> None:
    """Amid RLE, a pattern in another format would pass for prose and be lost."""
    if other := _NOT_RLE.search(text):
        raise LineError(
            text.count("\n", 0, other.start()) + 1,
            "this starts a pattern that is not RLE, and the file holds RLE too; "
            "keep one format to a file (satlife run FILE -g 0 turns any into RLE)",
        )


def _interpreted(
    drawing: Drawing, rule: Rule | None, allow_unknown: bool, allow_torus: bool, source: str
) -> SavedPattern:
    right, bottom = drawing.left + drawing.width, drawing.top + drawing.height
    if max(right, bottom, -drawing.left, -drawing.top) > FARTHEST:
        raise LineError(drawing.line, f"the pattern reaches past x or y = {FARTHEST:,}")
    marked = _MARKED_RULE.fullmatch(drawing.rule or "")
    if rule is None:
        parse = parse_rule_with_torus if allow_torus else parse_rule
        with within(f"line {drawing.rule_line or drawing.line}"):
            rule = parse(marked[1] + (marked[3] or "") if marked else drawing.rule or "Life")
    if rule.torus:
        _lay_on_torus(drawing, rule.torus)
    used = drawing.state_lines.keys() - {UNKNOWN}
    meaning = np.arange(257).astype(np.uint8)
    states = rule.states
    if allow_torus and ":" in (drawing.rule or "") and not rule.torus:
        warn(f"{source}, line {drawing.line}: it runs on the plane, not on {quoted(drawing.rule)}")
    if drawing.board and allow_torus and not rule.torus:
        width, height = drawing.board
        warn(
            f"{source}: it runs on the plane, not on its board of {width} x {height}; "
            f"for that, give --rule {rule}:P{width},{height}"
        )
    if drawing.is_coloured and states == 2 and not marked:
        meaning, used = np.minimum(meaning, ALIVE), set()
    elif marked:
        meaning &= 1
        states = _MARKED_STATES[marked[2].lower()]
        if _BOUNDARY in used:
            line = drawing.state_lines[_BOUNDARY]
            warn(f"{source}, line {line}: boundary cells (F) are read as dead")
    elif states == 2 and used - {_CAPITAL_B} == {_CAPITAL_O}:
        meaning[[_CAPITAL_B, _CAPITAL_O]] = DEAD, ALIVE
        used = set()
    if UNKNOWN in drawing.state_lines and not allow_unknown:
        raise LineError(
            drawing.state_lines[UNKNOWN],
            "? marks an unknown cell, and this command needs every cell's state",
        )
    if foreign := [state for state in used if state >= states]:
        raise LineError(
            drawing.state_lines[min(foreign)],
            f"a cell has state {min(foreign)}, but {quoted(drawing.rule if marked else rule)} has "
            f"only states 0 to {states - 1}; name the pattern's own rule",
        )
    return SavedPattern(drawing, rule, meaning, bool(marked))


def _lay_on_torus(drawing: Drawing, torus: Topology) -> None:
    if 0 < torus.width < drawing.width or 0 < torus.height < drawing.height:
        raise LineError(
            drawing.line,
            f"a pattern of {drawing.width} x {drawing.height} cells does not fit on the torus "
            f":{torus}",
        )
    if not drawing.is_placed:
        drawing.left, drawing.top = -(drawing.width // 2), -(drawing.height // 2)
