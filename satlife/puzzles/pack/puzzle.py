"""A packing puzzle as its file states it, and the check of an answer against it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from satlife.errors import SolverError, quoted
from satlife.geometry import Symmetry, Transform

Cell = tuple[int, int]
Cells = frozenset[Cell]


def at_origin(cells: Iterable[Cell]) -> Cells:
    cells = list(cells)
    left, top = min(x for x, _ in cells), min(y for _, y in cells)
    return frozenset((x - left, y - top) for x, y in cells)


def extent(cells: Cells) -> tuple[int, int]:
    """The width and height of the box that reaches from the origin over these cells."""
    return max(x for x, _ in cells) + 1, max(y for _, y in cells) + 1


def reading_order(cell: Cell) -> tuple[int, int]:
    return cell[1], cell[0]


class Shape(NamedTuple):
    name: str
    cells: Cells
    copies: int


class Piece(NamedTuple):
    """One copy of a shape, where it lies on the board."""

    name: str
    cells: Cells


@dataclass(frozen=True)
class Stock:
    """Shapes that the allowed moves make equal, so that their copies can't be told apart."""

    orientations: frozenset[Cells]
    names: tuple[str, ...]  # one for each copy

    @property
    def copies(self) -> int:
        return len(self.names)

    @property
    def area(self) -> int:
        return len(next(iter(self.orientations)))


@dataclass(frozen=True)
class Puzzle:
    board: Cells
    shapes: tuple[Shape, ...]
    turn: bool = False
    flip: bool = False
    empty: bool = False

    def orientations(self, cells: Cells) -> frozenset[Cells]:
        moves = [Transform.R90] * self.turn + [Transform.FLIP_COLUMN] * self.flip
        group = Symmetry.generated_by(moves).elements
        return frozenset(at_origin(transform(*cell) for cell in cells) for transform in group)

    @cached_property
    def stocks(self) -> tuple[Stock, ...]:
        names: dict[frozenset[Cells], list[str]] = {}
        for shape in self.shapes:
            if shape.copies:
                names.setdefault(self.orientations(shape.cells), []).extend(
                    [shape.name] * shape.copies
                )
        return tuple(Stock(orientations, tuple(named)) for orientations, named in names.items())

    @property
    def spare_cells(self) -> int:
        """How many cells every packing leaves empty; negative if the shapes are too large."""
        return len(self.board) - sum(len(shape.cells) * shape.copies for shape in self.shapes)

    def area_mismatch(self) -> str | None:
        """Why area alone rules out a packing, if it does."""
        if self.spare_cells == 0 or (self.empty and self.spare_cells > 0):
            return None
        area = len(self.board) - self.spare_cells
        hint = " (--empty lets cells stay empty)" if self.spare_cells > 0 else ""
        return f"the shapes cover {area} cells and the board has {len(self.board)}{hint}"

    def named(self, regions: Iterable[Cells]) -> list[Piece]:
        """A solver's regions as pieces in reading order, checked to be a packing."""
        unused = {stock: iter(stock.names) for stock in self.stocks}
        names = {form: unused[stock] for stock in self.stocks for form in stock.orientations}
        pieces = []
        for cells in sorted(regions, key=lambda cells: min(map(reading_order, cells))):
            name = next(names.get(at_origin(cells), iter(())), None)
            if name is None:
                raise SolverError("the packing found holds a piece that the puzzle does not have")
            pieces.append(Piece(name, cells))
        if fault := self.fault(pieces):
            raise SolverError(f"the packing found is wrong: {fault}")
        return pieces

    @cached_property
    def _forms(self) -> dict[str, frozenset[Cells]]:
        return {shape.name: self.orientations(shape.cells) for shape in self.shapes}

    def fault(self, pieces: Sequence[Piece]) -> str | None:
        """What keeps these pieces from being a packing."""
        covered = Counter(cell for piece in pieces for cell in piece.cells)
        if not covered.keys() <= self.board:
            return "a piece is off the board"
        if any(times > 1 for times in covered.values()):
            return "two pieces overlap"
        if not self.empty and len(covered) < len(self.board):
            return "a cell is empty"
        for piece in pieces:
            if at_origin(piece.cells) not in self._forms.get(piece.name, ()):
                return f"a piece is not the shape {quoted(piece.name)}"
        used = Counter(piece.name for piece in pieces)
        for shape in self.shapes:
            if used[shape.name] != shape.copies:
                return f"the shape {quoted(shape.name)} is used {used[shape.name]} times"
        return None
