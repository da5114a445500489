"""The rules of the game, one board at a time. Solutions are replayed here before they are shown."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum
from functools import cached_property
from typing import NamedTuple

from satlife.errors import InputError, SolverError

WIDTH, HEIGHT = 4, 5
Cell = tuple[int, int]
CELLS: tuple[Cell, ...] = tuple((x, y) for y in range(HEIGHT) for x in range(WIDTH))


class Kind(IntEnum):
    """A piece's shape. The value is its digit; 0 is a blank."""

    SQUARE = 1
    HORIZONTAL = 2
    VERTICAL = 3
    SINGLE = 4

    def __str__(self) -> str:
        return ("2x2 piece", "horizontal domino", "vertical domino", "single")[self - 1]

    @property
    def size(self) -> tuple[int, int]:
        return ((2, 2), (2, 1), (1, 2), (1, 1))[self - 1]


class Direction(Enum):
    LEFT = (-1, 0)
    UP = (0, -1)
    RIGHT = (1, 0)
    DOWN = (0, 1)

    def __str__(self) -> str:
        return self.name.lower()

    @property
    def opposite(self) -> Direction:
        return Direction((-self.value[0], -self.value[1]))


class Piece(NamedTuple):
    """A piece and the position of its top-left cell."""

    kind: Kind
    x: int
    y: int

    def __str__(self) -> str:
        return f"{self.kind} at {self.x},{self.y}"

    @property
    def cells(self) -> list[Cell]:
        width, height = self.kind.size
        return [(self.x + dx, self.y + dy) for dy in range(height) for dx in range(width)]

    @property
    def on_board(self) -> bool:
        width, height = self.kind.size
        return 0 <= self.x <= WIDTH - width and 0 <= self.y <= HEIGHT - height

    @property
    def mirrored(self) -> Piece:
        return self._replace(x=WIDTH - self.kind.size[0] - self.x)

    def moved(self, direction: Direction) -> Piece:
        dx, dy = direction.value
        return Piece(self.kind, self.x + dx, self.y + dy)


GOAL = Piece(Kind.SQUARE, 1, 3)
PLACEMENTS = tuple(p for cell in CELLS for kind in Kind if (p := Piece(kind, *cell)).on_board)


class Step(NamedTuple):
    piece: Piece
    direction: Direction

    @property
    def arrival(self) -> Piece:
        return self.piece.moved(self.direction)


@dataclass(frozen=True)
class Board:
    pieces: frozenset[Piece]

    @staticmethod
    def of(pieces: Iterable[Piece]) -> Board:
        """A board of a user's pieces, refused unless they make one."""
        owners: dict[Cell, Piece] = {}
        for piece in pieces:
            if not piece.on_board:
                raise InputError(f"the {piece} sticks out of the board, which is 4 wide and 5 high")
            for cell in piece.cells:
                if cell in owners:
                    raise InputError(f"the {piece} overlaps the {owners[cell]}")
                owners[cell] = piece
        if not any(piece.kind is Kind.SQUARE for piece in owners.values()):
            raise InputError("the board has no 2x2 piece (digit 1) to bring to the goal")
        return Board(frozenset(owners.values()))

    @cached_property
    def owners(self) -> dict[Cell, Piece]:
        return {cell: piece for piece in self.pieces for cell in piece.cells}

    @property
    def in_reading_order(self) -> list[Piece]:
        return sorted(self.pieces, key=lambda piece: (piece.y, piece.x))

    @property
    def blanks(self) -> list[Cell]:
        return [cell for cell in CELLS if cell not in self.owners]

    @property
    def is_solved(self) -> bool:
        return GOAL in self.pieces

    @property
    def is_standard(self) -> bool:
        """One 2x2 piece, five dominoes and four singles, which leave two blanks."""
        areas = Counter(len(piece.cells) for piece in self.pieces)
        return areas == {4: 1, 2: 5, 1: 4}

    def allows(self, step: Step) -> bool:
        return (
            step.piece in self.pieces
            and step.arrival.on_board
            and all(self.owners.get(cell, step.piece) == step.piece for cell in step.arrival.cells)
        )

    def steps(self) -> Iterator[Step]:
        candidates = (Step(piece, way) for piece in self.in_reading_order for way in Direction)
        return filter(self.allows, candidates)

    def after(self, step: Step) -> Board:
        if not self.allows(step):
            raise SolverError(f"the {step.piece} cannot move {step.direction}")
        return Board(self.pieces - {step.piece} | {step.arrival})


def replay(start: Board, steps: Sequence[Step]) -> list[Board]:
    """The start and the board after each step, provided that the steps solve it."""
    boards = [start]
    for step in steps:
        boards.append(boards[-1].after(step))
    if not boards[-1].is_solved:
        raise SolverError("the steps found do not reach the goal")
    return boards


def as_moves(steps: Iterable[Step]) -> list[list[Step]]:
    """The steps grouped into runs by one piece."""
    moves: list[list[Step]] = []
    for step in steps:
        if moves and moves[-1][-1].arrival == step.piece:
            moves[-1].append(step)
        else:
            moves.append([step])
    return moves
