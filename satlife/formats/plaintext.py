"""The formats that draw a pattern cell by cell: plaintext, Life 1.05 and Life 1.06."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from satlife.errors import quoted
from satlife.formats.drawing import UNKNOWN, Drawing, LineError, bounded

LIFE_MARK = re.compile(r"(?i)[ \t]*#Life *1\.0([56])")

_STATES = {".": 0, "0": 0, "O": 1, "o": 1, "*": 1, "X": 1, "1": 1, "?": UNKNOWN}
_ROW = re.compile(r"[.Oo*X?]+|[.Oo*X?](?:[ \t][.Oo*X?])+|[01](?:[, \t]+[01]){2,},?")
_RULE = re.compile(r"(?i)[!#]\s*rule\s*[:=]\s*(\S+)")
_NAME = re.compile(r"(?i)!\s*name\s*:(.*)")
_PAIR = r"([-+]?[0-9]+)[\s,]+([-+]?[0-9]+)"


def has_rows(lines: list[str]) -> bool:
    return any(_ROW.fullmatch(line.strip()) and line.strip(" .?") for line in lines)


def parse_plaintext(lines: list[str]) -> Iterator[Drawing]:
    """Each picture in the lines. `!Name:` or a paragraph of prose starts a new one."""
    drawing = Drawing(0)
    rows: list[tuple[int, str]] = []
    for number, line in enumerate(lines, 1):
        text = line.strip()
        if _ROW.fullmatch(text) or (rows and not text):
            rows.append((number, line))
            continue
        is_comment = text.startswith(("!", "#"))
        if not text or (is_comment and rows and not _NAME.match(text)):
            continue
        between_rows = rows and rows[-1][1] and _ROW.fullmatch("".join(lines[number : number + 1]))
        if not is_comment and (between_rows or _resembles_row(text)):
            stray = text.lstrip(".Oo*X?")[0]
            raise LineError(
                number,
                f"{quoted(stray)} is not a cell, in {quoted(text, 40)}; "
                "write . for dead and O for alive, and start a comment with !",
            )
        if rows:
            yield _pictured(drawing, rows)
            drawing, rows = Drawing(0), []
        if rule := _RULE.match(text):
            drawing.rule = rule[1]
        elif name := _NAME.match(text):
            drawing.name = name[1].strip()
    if rows:
        yield _pictured(drawing, rows)


def _resembles_row(text: str) -> bool:
    cells = sum(map(text.count, ".Oo*X"))
    return not re.search(r"[a-np-z]{2}|[A-NP-WYZ][a-z]|^\*\*.*\*\*$", text) and (
        2 * cells >= len(text.replace(" ", ""))
    )


def _pictured(drawing: Drawing, rows: list[tuple[int, str]]) -> Drawing:
    while not rows[-1][1]:
        rows.pop()
    drawing.line, first = rows[0]
    indent = len(first) - len(first.lstrip())
    ragged = len({len(row.strip()) for _, row in rows if row}) > 1
    for y, (number, row) in enumerate(rows):
        if not row and first.strip()[0] in "01":
            break  # in LLS's CSV, the next generation follows
        if row and ragged and len(row) - len(row.lstrip()) != indent:
            raise LineError(
                number, "it is indented unlike the first row; write . for each dead cell"
            )
        for run in re.finditer(r"(.)\1*+", re.sub(r"[\s,]", "", row)):
            drawing.draw(run.start(), y, len(run[0]), _STATES[run[1]], number)
    return drawing


def parse_life(lines: list[str]) -> Iterator[Drawing]:
    """The pattern under each `#Life 1.05` or `#Life 1.06`."""
    marks = {index: mark[1] for index, line in enumerate(lines) if (mark := LIFE_MARK.match(line))}
    for start, end in pairwise([*marks, len(lines)]):
        parse = parse_life_105 if marks[start] == "5" else _parse_life_106
        yield parse(lines[start:end], start)


def parse_life_105(lines: list[str], start: int) -> Drawing:
    """Blocks of `.` and `*`, each placed by a `#P x y` line. `start` lines came before these."""
    drawing = Drawing(start + 1)
    points: dict[tuple[int, int], int] = {}
    left = y = 0
    for number, line in _data_lines(lines, start, drawing, r"[.*Oo]+"):
        if line.startswith("#P"):
            place = re.fullmatch(rf"#P\s*(?:{_PAIR})?", line)
            if not place:
                raise LineError(number, f"cannot read {quoted(line)}; a block starts with #P x y")
            left, y = (bounded(n or "0", "position", number) for n in place.groups())
        elif not line.startswith("#"):
            points |= {(left + x, y): 1 for x, cell in enumerate(line) if cell != "."}
            y += 1
    drawing.draw_points(points, drawing.line)
    return drawing


def _parse_life_106(lines: list[str], start: int) -> Drawing:
    """One `x y` line for each live cell."""
    drawing = Drawing(start + 1)
    points = {}
    for number, line in _data_lines(lines, start, drawing, _PAIR):
        if pair := re.fullmatch(_PAIR, line):
            points[bounded(pair[1], "position", number), bounded(pair[2], "position", number)] = 1
    drawing.draw_points(points, drawing.line)
    return drawing


def _data_lines(
    lines: list[str], start: int, drawing: Drawing, layout: str
) -> Iterator[tuple[int, str]]:
    """The comments and data of a Life 1.0x file, up to any prose after it. Notes its rule."""
    for index, line in enumerate(map(str.strip, lines)):
        if rule := re.fullmatch(r"#R\s+(\S+)", line):
            # Golly reads a lone birth part as a rule in which nothing survives.
            drawing.rule = re.sub(r"^[Bb][0-9]+$", r"\g<0>/S", rule[1])
        elif line.startswith("#") or re.fullmatch(layout, line):
            yield start + index + 1, line
        elif line:
            rest = (later.strip() for later in lines[index + 1 :])
            if re.search("[A-Za-z]{2}", line) and not any(re.fullmatch(layout, x) for x in rest):
                return
            wanted = "two whole numbers, x and y" if layout is _PAIR else "a row of . and *"
            raise LineError(start + index + 1, f"expected {wanted}, not {quoted(line, 40)}")
