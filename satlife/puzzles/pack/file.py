"""Reading and writing packing files."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, count
from string import ascii_uppercase

from satlife.errors import InputError, quoted, within
from satlife.puzzles.lines import FORMAT_VERSION, check_version, without_comment
from satlife.puzzles.pack.puzzle import Cells, Puzzle, Shape, at_origin, extent

LONGEST_SIDE = 256
MOST_CELLS = 4096
MOST_SHAPES = 500

_FILLED = "#XxOo*█"
_GAPS = ".·…"
_ROW = re.compile(rf"[{_FILLED}{_GAPS}\s]+")
_SWITCHES = ("turn", "flip", "empty")
_ANSWERS = dict.fromkeys(("yes", "true", "on"), True) | dict.fromkeys(("no", "false", "off"), False)
_EXPECTED = (
    "expected 'board: ROWS x COLUMNS', 'board:' or 'shape NAME: COUNT' above a drawing in # and ., "
    "or 'turn:', 'flip:' or 'empty:' with yes or no"
)


@dataclass
class _Entry:
    """A `key name: value` line and the rows drawn under it."""

    line: int
    key: str
    name: str
    value: str
    rows: list[tuple[int, str]] = field(default_factory=list)


def parse_puzzle(text: str) -> Puzzle:
    board = None
    shapes: list[Shape] = []
    switches: dict[str, bool] = {}
    seen: dict[tuple[str, str], int] = {}
    for entry in _entries(text):
        drawn = _drawn_cells(entry.rows)
        with within(f"line {entry.line}"):
            earlier = seen.setdefault((entry.key, entry.name), entry.line)
            if earlier != entry.line and (entry.name or entry.key != "shape"):
                title = f"{entry.key} {entry.name}".strip()
                raise InputError(f"{quoted(title)} is already given on line {earlier}")
            if entry.key == "board":
                board = _board(entry.value, drawn)
            elif entry.key == "shape":
                shapes.append(_shape(entry, drawn))
                if len(shapes) > MOST_SHAPES:
                    raise InputError(f"too many shapes: the limit is {MOST_SHAPES}")
            elif entry.key == "version":
                check_version(entry.value)
            elif entry.value.lower() in _ANSWERS:
                switches[entry.key] = _ANSWERS[entry.value.lower()]
            else:
                raise InputError(f"'{entry.key}:' takes yes or no, not {quoted(entry.value)}")
    if board is None:
        raise InputError("there is no board; add a line such as 'board: 6 x 10'")
    if not any(shape.copies for shape in shapes):
        raise InputError("there are no shapes to pack; add 'shape NAME: COUNT' and a drawing")
    return Puzzle(board, _all_named(shapes), **switches)


def puzzle_text(puzzle: Puzzle) -> str:
    """A file that reads back as this puzzle."""
    lines = [f"version: {FORMAT_VERSION}"]
    lines += [f"{key}: {'yes' if getattr(puzzle, key) else 'no'}" for key in _SWITCHES]
    lines += ["board:", *_drawing(puzzle.board)]
    for shape in puzzle.shapes:
        lines += [f"shape {shape.name}: {shape.copies}", *_drawing(shape.cells)]
    return "\n".join(lines) + "\n"


def _drawing(cells: Cells) -> list[str]:
    width, height = extent(cells)
    return ["".join(".#"[(x, y) in cells] for x in range(width)) for y in range(height)]


def _entries(text: str) -> Iterator[_Entry]:
    entry: _Entry | None = None
    may_draw = False
    lines = text.split("\n")
    for index, line in enumerate(lines):
        number = index + 1
        if not line.strip() or _is_comment(line):
            may_draw = may_draw and not (entry and entry.rows)
        elif _is_ruling(lines, index) and not may_draw:
            continue
        elif row := _row(line):
            if entry is None or not may_draw:
                raise InputError(
                    f"line {number}: this row belongs to no drawing. A drawing follows 'board:' "
                    "or 'shape NAME: COUNT' and ends at a blank line; draw an empty row with dots"
                )
            entry.rows.append((number, row))
        else:
            if entry:
                yield entry
            with within(f"line {number}"):
                entry = _heading(number, without_comment(line) or line.strip())
            may_draw = entry.key == "shape" or (entry.key == "board" and not entry.value)
    if entry:
        yield entry


def _row(line: str) -> str | None:
    """The line without its comment, if it is a row of a drawing."""
    if _ROW.fullmatch(line):
        return line.rstrip()
    commented = re.match(rf"(\s*[{_FILLED}{_GAPS}]+)\s+#\s", line)
    return commented[1] if commented else None


def _is_comment(line: str) -> bool:
    """# draws a cell too, so a comment is # with words. A slip such as #.@ is not one."""
    words = re.match(r"\s*#+\s|\s*#+[!=-]*[^\W\d_]{2}|\s*#[=-]{3}", line)
    return bool(words) and not _row(line)


def _is_ruling(lines: list[str], index: int) -> bool:
    """A line of nothing but # beside a comment, as in a banner."""
    neighbours = lines[max(index - 1, 0) : index + 2]
    return not lines[index].strip("# \t") and any(map(_is_comment, neighbours))


def _heading(number: int, line: str) -> _Entry:
    heading, value = [*re.split("[:=]", line, maxsplit=1), ""][:2]
    key, name = [*heading.split(maxsplit=1), "", ""][:2]
    key = key.lower()
    if line.startswith("#"):
        raise InputError(
            f"cannot read {quoted(line)}: a row of a drawing holds only # and ., "
            "and a comment starts with # and a space"
        )
    if key not in ("version", "board", "shape", *_SWITCHES) or (name and key != "shape"):
        raise InputError(f"cannot read {quoted(line)}: {_EXPECTED}")
    if heading == line and re.fullmatch(r"[0-9]+", name):
        raise InputError(f"write 'shape: {name}' for a count, or 'shape {name}:' for a name")
    return _Entry(number, key, name.strip(), value.strip())


def _drawn_cells(rows: list[tuple[int, str]]) -> Cells:
    cells = []
    for y, (number, row) in enumerate(rows):
        with within(f"line {number}"):
            # A space might be a gap, padding or a slip, and each would give another shape.
            if re.search(r"\S\s", row) or _indent(row) != _indent(rows[0][1]):
                raise InputError(
                    "spaces in a drawing are ambiguous; start every row in the same column, "
                    "with # for a cell and . for a gap"
                )
            row = row.strip().replace("…", "...")  # word processors join three dots
            if max(len(row), y + 1) > LONGEST_SIDE:
                raise InputError(f"the drawing is too large: the limit is {LONGEST_SIDE} a side")
            cells += [(x, y) for x, mark in enumerate(row) if mark in _FILLED]
            if len(cells) > MOST_CELLS:
                raise InputError(f"the drawing is too large: the limit is {MOST_CELLS} cells")
    marks = {mark.upper() for _, row in rows for mark in row if mark in _FILLED}
    if len(marks) > 1:
        raise InputError(
            f"line {rows[0][0]}: the drawing mixes {' and '.join(sorted(marks))}; "
            "use one mark for cells and . for gaps"
        )
    return at_origin(cells) if cells else frozenset()


def _indent(row: str) -> int:
    return len(row.expandtabs()) - len(row.expandtabs().lstrip())


def _board(size: str, drawn: Cells) -> Cells:
    if drawn:
        return drawn
    match = re.fullmatch(r"([0-9]{1,9})\s*(?:[x*\u00d7]|by)\s*([0-9]{1,9})", size, re.I)
    if not match:
        raise InputError(
            "'board:' takes ROWS x COLUMNS, or a drawing under it with # for each cell"
            + (f", not {quoted(size)}" if size else "")
        )
    rows, columns = int(match[1]), int(match[2])
    if not rows or not columns:
        raise InputError("a board needs at least one row and one column")
    if max(rows, columns) > LONGEST_SIDE or rows * columns > MOST_CELLS:
        raise InputError(
            f"the board is too large: the limits are {LONGEST_SIDE} a side and {MOST_CELLS} cells"
        )
    return frozenset((x, y) for x in range(columns) for y in range(rows))


def _shape(entry: _Entry, drawn: Cells) -> Shape:
    if not re.fullmatch(r"[\w'+-]{0,20}", entry.name):
        raise InputError(
            f"a shape's name is one word of up to 20 letters and digits, not {quoted(entry.name)}; "
            "write 'shape NAME: COUNT'"
        )
    copies = re.fullmatch(r"[0-9]{0,9}", entry.value)
    if not copies or int(entry.value or 1) > MOST_CELLS:
        raise InputError(
            f"a shape's count is a whole number up to {MOST_CELLS}, not {quoted(entry.value)}"
        )
    if not drawn:
        raise InputError("the shape has no cells; draw it on the next lines with # and .")
    return Shape(entry.name, drawn, int(entry.value or 1))


def _all_named(shapes: list[Shape]) -> tuple[Shape, ...]:
    taken = {shape.name for shape in shapes}
    names = chain(ascii_uppercase, (f"S{number}" for number in count(1)))
    free = (name for name in names if name not in taken)
    return tuple(shape if shape.name else shape._replace(name=next(free)) for shape in shapes)
