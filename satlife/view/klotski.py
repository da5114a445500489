"""Klotski as text: a board, and the statistics of the standard family."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from satlife.puzzles.klotski.board import GOAL, HEIGHT, WIDTH, Board, Piece

if TYPE_CHECKING:
    from satlife.puzzles.klotski.family import Statistics

_COLUMNS, _ROWS = 7, 3  # characters to a cell
_THIN, _THICK = "┌─┐│└┘", "╔═╗║╚╝"
_PER_ROW = 5  # distances
_BAR = 34  # characters


def board_picture(
    board: Board, letters: Mapping[Piece, str] | None = None, chosen: Piece | None = None
) -> list[str]:
    """The pieces as boxes in a frame that is open below the goal. The chosen box is doubled."""
    canvas = [[" "] * (WIDTH * _COLUMNS) for _ in range(HEIGHT * _ROWS)]
    for piece in board.pieces:
        label = letters[piece] if letters else str(piece.kind.value)
        for dy, row in enumerate(_box(piece, label, _THICK if piece == chosen else _THIN)):
            left = piece.x * _COLUMNS
            canvas[piece.y * _ROWS + dy][left : left + len(row)] = row
    wall = "━" * (GOAL.x * _COLUMNS)
    return [
        f"┏{'━' * WIDTH * _COLUMNS}┓",
        *(f"┃{''.join(row)}┃" for row in canvas),
        f"┗{wall}{'goal'.center(2 * _COLUMNS)}{wall}┛",
    ]


def _box(piece: Piece, label: str, lines: str) -> list[str]:
    top_left, flat, top_right, side, bottom_left, bottom_right = list(lines)
    width, height = piece.kind.size[0] * _COLUMNS - 2, piece.kind.size[1] * _ROWS - 2
    inside = [(label if row == (height - 1) // 2 else "").center(width) for row in range(height)]
    return [
        top_left + flat * width + top_right,
        *(side + row + side for row in inside),
        bottom_left + flat * width + bottom_right,
    ]


def statistics_text(statistics: Statistics) -> str:
    figures = (
        ("states", statistics.states, ""),
        ("solvable", statistics.solvable, ""),
        ("solved", statistics.solved, "already at the goal"),
        ("reduced", statistics.reduced, "solvable and not yet solved, up to the mirror"),
        (
            "components",
            statistics.components,
            f"of which {statistics.solvable_components:,} are solvable",
        ),
        ("max_steps", statistics.max_steps, "from each of:"),
    )
    lines = [f"{name:<11}{number:>8,}  {remark}".rstrip() for name, number, remark in figures]
    lines += [f"{'':21}{board}" for board in statistics.hardest]
    return "\n".join([*lines, "", "States at each distance:", *_chart(statistics.distances)])


def _chart(counts: list[int]) -> list[str]:
    """A row for every few distances: their counts, then a bar for their sum."""
    rows = [counts[start : start + _PER_ROW] for start in range(0, len(counts), _PER_ROW)]
    longest = max(map(sum, rows))
    lines = []
    for index, row in enumerate(rows):
        eighths = -(-sum(row) * 8 * _BAR // longest)
        bar = ("█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8]).rstrip()
        span = f"{_PER_ROW * index}-{_PER_ROW * index + len(row) - 1}"
        lines.append(f"{span:>7} {''.join(f'{count:7,}' for count in row):<{7 * _PER_ROW}}  {bar}")
    return lines
