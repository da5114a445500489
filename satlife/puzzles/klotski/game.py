"""A game in progress: the steps made so far, lasting names for the pieces, and hints."""

from __future__ import annotations

from satlife.puzzles.klotski.board import Board, Direction, Piece, Step, replay
from satlife.puzzles.klotski.search import shortest_solution

# Enough for the fullest board. H, Q, R and U are left for hint, quit, restart and undo.
LETTERS = "ABCDEFGIJKLMNOPST"


class Game:
    def __init__(self, start: Board) -> None:
        self.board = start
        self.steps: list[Step] = []
        self.letters: dict[Piece, str] = dict(zip(start.in_reading_order, LETTERS, strict=False))
        self._solutions: dict[Board, list[Step] | None] = {}

    def piece(self, letter: str) -> Piece:
        return next(piece for piece, its in self.letters.items() if its == letter)

    def movable(self) -> list[str]:
        return sorted({self.letters[step.piece] for step in self.board.steps()})

    def slide(self, letter: str, direction: Direction) -> bool:
        """Make the step, if it is possible."""
        step = Step(self.piece(letter), direction)
        if not self.board.allows(step):
            return False
        self.make(step)
        return True

    def make(self, step: Step) -> None:
        self._apply(step)
        self.steps.append(step)

    def undo(self) -> None:
        if self.steps:
            last = self.steps.pop()
            self._apply(Step(last.arrival, last.direction.opposite))

    def restart(self) -> None:
        while self.steps:
            self.undo()

    def best_steps(self) -> list[Step] | None:
        """A shortest solution from here. Following it costs no further search."""
        if self.board not in self._solutions:
            steps = self._solutions[self.board] = shortest_solution(self.board)
            if steps is not None:
                boards = replay(self.board, steps)
                self._solutions.update((board, steps[i:]) for i, board in enumerate(boards))
        return self._solutions[self.board]

    def _apply(self, step: Step) -> None:
        self.board = self.board.after(step)
        self.letters[step.arrival] = self.letters.pop(step.piece)
