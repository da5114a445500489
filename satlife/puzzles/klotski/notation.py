"""The five ways to write a board: 20 digits, short digits, base 5, positions and rank."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import chain, repeat

from satlife.errors import InputError, quoted
from satlife.puzzles.klotski.board import CELLS, Board, Cell, Kind, Piece
from satlife.puzzles.klotski.rank import rank, unrank

_LONGEST = 400
_FORMS = (
    "Write 20 digits row by row (0 empty, 1 the 2x2 piece, 2 a horizontal domino, 3 a vertical "
    "domino, 4 a single), 12 digits with one for each piece and blank, rank:N, base5:N, "
    "or positions such as 1@1,0/3@0,0"
)


def digits(board: Board) -> str:
    return "".join(str(board.owners[c].kind.value) if c in board.owners else "0" for c in CELLS)


def short_digits(board: Board) -> str:
    """One digit for each piece and each blank, in reading order."""
    firsts = {(piece.x, piece.y) for piece in board.pieces}.union(board.blanks)
    return "".join(d for cell, d in zip(CELLS, digits(board), strict=True) if cell in firsts)


def base5(board: Board) -> int:
    return int(short_digits(board)[::-1], 5)


def positions(board: Board) -> str:
    ordered = sorted(board.in_reading_order, key=lambda piece: piece.kind)
    return "/".join(f"{piece.kind.value}@{piece.x},{piece.y}" for piece in ordered)


def notations(board: Board) -> dict[str, str | int | None]:
    """The board in every notation. `NAME:VALUE` of each reads back as the board."""
    return {
        "digits": digits(board),
        "short": short_digits(board),
        "base5": base5(board),
        "positions": positions(board),
        "rank": rank(board) if board.is_standard else None,
    }


def parse_board(text: str) -> Board:
    if len(text) > _LONGEST:
        raise InputError(f"{quoted(text)} is too long for a board. {_FORMS}")
    named = re.fullmatch(
        r"(digits|short|base5|positions|rank)[\s:=]+(.*)", text.strip(), re.I | re.S
    )
    name, body = (named[1].lower(), named[2]) if named else ("", text)
    if name == "rank":
        return unrank(_whole_number(body, name))
    if name == "base5":
        return _from_base5(_whole_number(body, name))
    if name == "positions" or "@" in body:
        return _from_positions(body)
    written = re.sub(r"[\s/,;|_-]", "", body)
    if stray := re.search(r"[^0-4]", written):
        raise InputError(f"the board {quoted(text)} holds {quoted(stray[0])}. {_FORMS}")
    if len(written) == len(CELLS) and name != "short":
        return _from_digits(written)
    try:
        if name != "digits":
            return _from_short_digits(written)
        cause = ""
    except InputError as error:
        cause = f", and read as one digit for each piece and blank, {error}"
    raise InputError(f"the board {quoted(text)} has {len(written)} digits, not 20{cause}. {_FORMS}")


def _whole_number(text: str, name: str) -> int:
    if not re.fullmatch(r"[0-9]+|[0-9]{1,3}([,_][0-9]{3})+", text):
        raise InputError(f"{name}: takes a whole number, not {quoted(text)}")
    return int(re.sub("[,_]", "", text))


def _from_digits(written: str) -> Board:
    unread = dict(zip(CELLS, map(int, written), strict=True))
    pieces = []
    for cell in CELLS:
        if digit := unread.get(cell):
            piece = Piece(Kind(digit), *cell)
            if any(unread.pop(part, None) != digit for part in piece.cells):
                raise InputError(
                    f"the {digit} in row {piece.y + 1}, column {piece.x + 1} of the board "
                    f"is not part of a whole {piece.kind}"
                )
            pieces.append(piece)
    return Board.of(pieces)


def _from_short_digits(written: str) -> Board:
    pieces, used = _lay_out(map(int, written))
    board = Board.of(pieces)
    if used < len(written):
        raise InputError(f"the board is full after {used} digits")
    return board


def _from_base5(number: int) -> Board:
    lowest_first = []
    while number:
        number, digit = divmod(number, 5)
        lowest_first.append(digit)
    # Blanks at the end are the number's leading zeros.
    pieces, used = _lay_out(chain(lowest_first, repeat(0)))
    if used < len(lowest_first):
        raise InputError(f"the board is full after {used} of the number's base-5 digits")
    return Board.of(pieces)


def _lay_out(written: Iterable[int]) -> tuple[list[Piece], int]:
    """Fill each open cell in turn; the pieces, and how many digits that took."""
    unread = iter(written)
    covered: set[Cell] = set()
    pieces, used = [], 0
    for cell in CELLS:
        if cell in covered:
            continue
        digit = next(unread, None)
        if digit is None:
            raise InputError("they do not fill the board")
        used += 1
        if digit:
            pieces.append(Piece(Kind(digit), *cell))
            covered.update(pieces[-1].cells)
    return pieces, used


def _from_positions(text: str) -> Board:
    pieces = []
    for word in re.split(r"[\s/;]+", re.sub(r"\s*([@,])\s*", r"\1", text).strip(" \t\n/;")):
        match = re.fullmatch(r"([1-4])@([0-9]+),([0-9]+)", word)
        if not match:
            raise InputError(
                f"{quoted(word)} is not a position. Write DIGIT@X,Y, such as 1@1,0 for the 2x2 "
                "piece at the top centre, with / between pieces"
            )
        pieces.append(Piece(Kind(int(match[1])), int(match[2]), int(match[3])))
    return Board.of(pieces)
