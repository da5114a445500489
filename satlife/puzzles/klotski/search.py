"""A shortest solution of one board with any piece set, by breadth-first search."""

from __future__ import annotations

from collections import deque
from itertools import pairwise

import numpy as np

from satlife.errors import SolverError
from satlife.puzzles.klotski import keys
from satlife.puzzles.klotski.board import Board, Direction, Step


def shortest_solution(start: Board, by_moves: bool = False) -> list[Step] | None:
    """The steps of a solution with the fewest steps, or the fewest moves; None if none exists."""
    neighbours = keys.one_move_from if by_moves else keys.one_step_from
    first = np.array([keys.key_of(start)], dtype=np.int64)
    layers = [first[:0], first]
    while not keys.solved(layers[-1]).any():
        # Moves can be undone, so a neighbour that is not new lies in one of the last two layers.
        fresh = keys.without(keys.without(neighbours(layers[-1]), layers[-1]), layers[-2])
        if not len(fresh):
            return None
        layers.append(fresh)
    path = [layers[-1][keys.solved(layers[-1])][:1]]
    for layer in reversed(layers[1:-1]):
        around = neighbours(path[-1])
        path.append(np.setdiff1d(around, keys.without(around, layer), assume_unique=True)[:1])
    boards = [keys.board_of(int(key[0])) for key in reversed(path)]
    return [step for before, after in pairwise(boards) for step in _route(before, after)]


def _route(before: Board, after: Board) -> list[Step]:
    """The fewest steps of the one piece in which two boards differ."""
    (piece,) = before.pieces - after.pieces
    waiting: deque[tuple[Board, list[Step]]] = deque([(before, [])])
    seen = {before}
    while waiting:
        board, steps = waiting.popleft()
        if board == after:
            return steps
        for direction in Direction:
            step = Step(steps[-1].arrival if steps else piece, direction)
            if board.allows(step) and (following := board.after(step)) not in seen:
                seen.add(following)
                waiting.append((following, [*steps, step]))
    raise SolverError(f"the search moved the {piece} where it cannot go")
