"""Every way to lay one piece on the board, and how the board's symmetries permute them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from satlife.errors import InputError
from satlife.geometry import Transform
from satlife.puzzles.pack.puzzle import Cell, Cells, Puzzle, extent, reading_order
from satlife.sat.deadline import timed

MOST_PLACED_CELLS = 2_000_000


class Placement(NamedTuple):
    stock: int  # an index into Puzzle.stocks
    cells: Cells


Permutation = tuple[int, ...]


def placements_of(puzzle: Puzzle, check_time: Callable[[], None] = lambda: None) -> list[Placement]:
    """In the order in which the narrowest sweep of the board meets them."""
    width, height = extent(puzzle.board)
    placed_cells = sum(
        stock.area * min(len(puzzle.board), max(0, width - w + 1) * max(0, height - h + 1))
        for stock in puzzle.stocks
        for w, h in map(extent, stock.orientations)
    )
    if placed_cells > MOST_PLACED_CELLS:
        raise InputError(
            f"the puzzle is too large: all positions of its shapes add up to {placed_cells:,} "
            f"cells, and the limit is {MOST_PLACED_CELLS:,}"
        )
    placements = [
        Placement(index, cells)
        for index, stock in enumerate(puzzle.stocks)
        for form in stock.orientations
        for cells in _positions(form, puzzle.board, check_time)
    ]
    order = narrowest_sweep(puzzle.board, placements, check_time)
    turns = [sorted(order[c] for c in each.cells) for each in timed(placements, check_time)]
    return [placements[i] for i in sorted(range(len(turns)), key=turns.__getitem__)]


def narrowest_sweep(
    board: Cells, placements: list[Placement], check_time: Callable[[], None]
) -> dict[Cell, int]:
    """Each cell's turn, by rows or by columns: whichever makes pieces reach less far ahead."""

    def reach(order: dict[Cell, int]) -> int:
        turns = ([order[cell] for cell in each.cells] for each in timed(placements, check_time))
        return sum(max(turn) - min(turn) for turn in turns)

    sweeps = sorted(board, key=reading_order), sorted(board)
    return min(({cell: turn for turn, cell in enumerate(cells)} for cells in sweeps), key=reach)


def _positions(form: Cells, board: Cells, check_time: Callable[[], None]) -> Iterator[Cells]:
    (width, height), (w, h) = extent(board), extent(form)
    first_x, first_y = min(form)
    for dx, dy in ((x - first_x, y - first_y) for x, y in timed(board, check_time)):
        if 0 <= dx <= width - w and 0 <= dy <= height - h:
            cells = frozenset((x + dx, y + dy) for x, y in form)
            if cells <= board:
                yield cells


def symmetries_of(
    puzzle: Puzzle, placements: list[Placement], check_time: Callable[[], None]
) -> list[Permutation]:
    """The group of turns and reflections of the board that take packings to packings.

    Each is given as the index of every placement's image; the identity comes first. One may
    swap two stocks of equal size, as a mirror does with a one-sided shape and its mirror image.
    """
    index = {placement.cells: i for i, placement in enumerate(placements)}
    group: dict[Permutation, None] = {}
    for transform in Transform:
        motion = transform.in_box(*extent(puzzle.board))
        image = {cell: motion(*cell) for cell in timed(puzzle.board, check_time)}
        if set(image.values()) != puzzle.board:
            continue
        moved = (frozenset(image[c] for c in p.cells) for p in timed(placements, check_time))
        images = tuple(index.get(cells, -1) for cells in moved)
        if -1 in images:
            continue
        pairs = {(p.stock, placements[i].stock) for p, i in zip(placements, images, strict=True)}
        one_to_one = len(pairs) == len({a for a, _ in pairs}) == len({b for _, b in pairs})
        if one_to_one and all(puzzle.stocks[a].copies == puzzle.stocks[b].copies for a, b in pairs):
            group[images] = None
    return list(group)


def obstacle(puzzle: Puzzle, placements: list[Placement]) -> str | None:
    """A reason, plain without a search, why there is no packing."""
    placed = {placement.stock for placement in placements}
    for index, stock in enumerate(puzzle.stocks):
        if index not in placed:
            return f"the shape {stock.names[0]} fits nowhere on the board"
    return puzzle.area_mismatch()
