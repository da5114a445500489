"""A model of an exported packing formula, read by the file's comments alone."""

from __future__ import annotations

from satlife.errors import SolverError
from satlife.puzzles.exported import damaged, stored_puzzle, true_records
from satlife.puzzles.pack.file import parse_puzzle
from satlife.puzzles.pack.puzzle import Cells, Piece, Puzzle
from satlife.sat.cnf.dimacs import CnfFile


def decode_packing(cnf: CnfFile, model: bytes) -> tuple[Puzzle, list[Piece]]:
    puzzle = stored_puzzle(cnf, parse_puzzle)
    try:
        return puzzle, puzzle.named(map(_cells, true_records(cnf, "placement", model)))
    except SolverError as error:
        raise damaged(str(error)) from None


def _cells(record: object) -> Cells:
    match record:
        case [list(cells)] if cells and all(map(_is_cell, cells)):
            return frozenset((x, y) for x, y in cells)
    raise damaged("a 'c placement' comment holds no list of cells")


def _is_cell(cell: object) -> bool:
    return isinstance(cell, list) and [type(number) for number in cell] == [int, int]
