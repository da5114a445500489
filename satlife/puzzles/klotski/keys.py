"""Boards as 60-bit integers, so that numpy can move thousands at once.

A cell takes three bits, the first cell highest. A piece's top-left cell holds its digit and its
other cells hold COVERED, so keys sort as the boards' 20 digits do.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from satlife.puzzles.klotski.board import (
    CELLS,
    GOAL,
    PLACEMENTS,
    WIDTH,
    Board,
    Cell,
    Direction,
    Kind,
    Piece,
    Step,
)

Keys = NDArray[np.int64]

COVERED = 5
HELD = 6  # replaces the digit of the one piece that a move is sliding
ALL_STEPS = tuple(
    Step(piece, way) for piece in PLACEMENTS for way in Direction if piece.moved(way).on_board
)
_CHUNK = 1 << 11  # keeps a keys-by-rules matrix in the processor's cache


def _shift(cell: Cell) -> int:
    return 3 * (len(CELLS) - 1 - cell[1] * WIDTH - cell[0])


def field(cells: Iterable[Cell]) -> int:
    """The bits of these cells."""
    return sum(7 << _shift(cell) for cell in set(cells))


def piece_code(piece: Piece, held: bool = False) -> int:
    first, *others = piece.cells
    digit = HELD if held else piece.kind.value
    return (digit << _shift(first)) + sum(COVERED << _shift(cell) for cell in others)


def key_of(board: Board) -> int:
    return sum(map(piece_code, board.pieces))


def board_of(key: int) -> Board:
    digits = ((int(key) >> _shift(cell) & 7, cell) for cell in CELLS)
    return Board(frozenset(Piece(Kind(d), *cell) for d, cell in digits if 0 < d < COVERED))


def holds(keys: Keys, piece: Piece) -> NDArray[np.bool_]:
    found: NDArray[np.bool_] = keys & field(piece.cells) == piece_code(piece)
    return found


def solved(keys: Keys) -> NDArray[np.bool_]:
    return holds(keys, GOAL)


def mirrored(keys: Keys) -> Keys:
    images = np.zeros_like(keys)
    for piece in PLACEMENTS:
        images[holds(keys, piece)] += piece_code(piece.mirrored)
    return images


def distinct(keys: Keys) -> Keys:
    """Sorted, without repeats. Several times faster than np.unique, which hashes."""
    keys = np.sort(keys)
    return keys[np.flatnonzero(np.diff(keys, prepend=-1))]


def without(keys: Keys, sorted_others: Keys) -> Keys:
    if not len(sorted_others):
        return keys
    nearest = sorted_others.take(np.searchsorted(sorted_others, keys), mode="clip")
    return keys[np.not_equal(nearest, keys)]


class Rewrites:
    """Rules (bits, before, after): where a key's bits read `before`, they may read `after`."""

    def __init__(self, rules: Iterable[tuple[int, int, int]]) -> None:
        self._bits, self._before, after = np.array(list(rules), dtype=np.int64).T.copy()
        self._change = self._before ^ after

    def __call__(self, keys: Keys) -> Keys:
        """Every key that one rule makes of one of these, sorted."""
        made = [keys[:0]]
        for start in range(0, len(keys), _CHUNK):
            chunk = keys[start : start + _CHUNK]
            matches = np.flatnonzero(chunk[:, None] & self._bits == self._before)
            source, rule = np.divmod(matches, len(self._bits))
            made.append(chunk[source] ^ self._change[rule])
        return distinct(np.concatenate(made))


def slide_rule(step: Step, held: bool = False) -> tuple[int, int, int]:
    swept = field(step.piece.cells + step.arrival.cells)
    return swept, piece_code(step.piece, held), piece_code(step.arrival, held)


@cache
def _slides() -> Rewrites:
    return Rewrites(map(slide_rule, ALL_STEPS))


def one_step_from(keys: Keys) -> Keys:
    return _slides()(keys)


@cache
def _lift_slide_drop(kind: Kind) -> tuple[Rewrites, Rewrites, Rewrites]:
    pieces = [piece for piece in PLACEMENTS if piece.kind is kind]
    lifts = [(field(p.cells), piece_code(p), piece_code(p, held=True)) for p in pieces]
    return (
        Rewrites(lifts),
        Rewrites(slide_rule(step, held=True) for step in ALL_STEPS if step.piece.kind is kind),
        Rewrites((bits, held, resting) for bits, resting, held in lifts),
    )


def one_move_from(keys: Keys) -> Keys:
    """Every key reached by sliding one piece any number of steps, none included."""
    reached = [keys]
    for kind in Kind:
        lift, slide, drop = _lift_slide_drop(kind)
        earlier, latest = keys[:0], lift(keys)
        while len(latest):
            earlier, latest = latest, without(without(slide(latest), latest), earlier)
            reached.append(drop(latest))
    return distinct(np.concatenate(reached))
