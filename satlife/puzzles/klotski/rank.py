"""The rank of a standard board: its place, from 0, when all are sorted by their 20 digits.

Boards are built in reading order, so counting the completions of each prefix ranks a board
without listing any.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from satlife.errors import InputError
from satlife.puzzles.klotski.board import CELLS, WIDTH, Board, Kind, Piece

STANDARD_SET = "one 2x2 piece, five dominoes, four singles and two blanks"

# Which stock each digit draws on: dominoes of both directions share one.
_STOCK_OF_DIGIT = (0, 1, 2, 2, 3)


class Prefix(NamedTuple):
    """What matters about a partly built board: the cells filled and the stock left."""

    filled: int = 0
    stock: tuple[int, ...] = (2, 1, 5, 4)  # blanks, 2x2 pieces, dominoes, singles


class Choice(NamedTuple):
    piece: Piece | None  # None is a blank
    following: Prefix


@cache
def choices(prefix: Prefix) -> tuple[Choice, ...]:
    """What can fill the first open cell, by ascending digit."""
    return tuple(_choices(prefix))


def _choices(prefix: Prefix) -> Iterator[Choice]:
    first_open = (~prefix.filled & (prefix.filled + 1)).bit_length() - 1
    for digit, drawn in enumerate(_STOCK_OF_DIGIT):
        if not prefix.stock[drawn]:
            continue
        piece = Piece(Kind(digit), *CELLS[first_open]) if digit else None
        covered = sum(1 << (y * WIDTH + x) for x, y in piece.cells) if piece else 1 << first_open
        if (piece is None or piece.on_board) and not covered & prefix.filled:
            stock = tuple(left - (i == drawn) for i, left in enumerate(prefix.stock))
            yield Choice(piece, Prefix(prefix.filled | covered, stock))


@cache
def completions(prefix: Prefix) -> int:
    if not any(prefix.stock):
        return 1
    return sum(completions(choice.following) for choice in choices(prefix))


def family_size() -> int:
    return completions(Prefix())


def rank(board: Board) -> int:
    if not board.is_standard:
        raise InputError(f"only a board with {STANDARD_SET} has a rank")
    prefix, before = Prefix(), 0
    while any(prefix.stock):
        options = choices(prefix)
        # No piece starts at a blank, and the blank comes first.
        taken = next((i for i, option in enumerate(options) if option.piece in board.pieces), 0)
        before += sum(completions(option.following) for option in options[:taken])
        prefix = options[taken].following
    return before


def unrank(number: int) -> Board:
    if not 0 <= number < family_size():
        raise InputError(f"a rank is between 0 and {family_size() - 1}, not {number}")
    prefix, pieces = Prefix(), []
    while any(prefix.stock):
        for choice in choices(prefix):
            if number < completions(choice.following):
                break
            number -= completions(choice.following)
        prefix = choice.following
        if choice.piece:
            pieces.append(choice.piece)
    return Board(frozenset(pieces))
