"""A packing as text: each cell shows the label of the piece that covers it."""

from __future__ import annotations

from collections import Counter

from rich.cells import cell_len, set_cell_size

from satlife.puzzles.pack.puzzle import Cell, Piece, Puzzle, extent

# Light backgrounds of the 256-colour palette, on which black text is legible.
_COLOURS = (210, 117, 150, 222, 183, 80, 215, 147, 120, 218, 187, 109, 174)


def packing_picture(puzzle: Puzzle, pieces: list[Piece], colour: bool = False) -> str:
    """An empty cell is a dot, and a hole in the board is blank."""
    labels = _labels(pieces)
    size = max(map(cell_len, labels))
    shown: dict[Cell, str] = dict.fromkeys(puzzle.board, ".".ljust(size + 1))
    for index, (piece, label) in enumerate(zip(pieces, labels, strict=True)):
        text = set_cell_size(label, size + 1)
        if colour:
            text = f"\x1b[30;48;5;{_COLOURS[index % len(_COLOURS)]}m{text}\x1b[0m"
        shown.update(dict.fromkeys(piece.cells, text))
    width, height = extent(puzzle.board)
    hole = " " * (size + 1)
    rows = ("".join(shown.get((x, y), hole) for x in range(width)) for y in range(height))
    return "\n".join(row.rstrip() for row in rows)


def _labels(pieces: list[Piece]) -> list[str]:
    """The shape's name, numbered where it has several copies."""
    copies = Counter(piece.name for piece in pieces)
    joint = "." if any(name[-1].isdigit() for name in copies) else ""
    seen: Counter[str] = Counter()
    labels = []
    for name, _ in pieces:
        seen[name] += 1
        labels.append(f"{name}{joint}{seen[name]}" if copies[name] > 1 else name)
    return labels
