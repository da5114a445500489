"""Klotski in the terminal: a game for a person, and a solution played back."""

from __future__ import annotations

import time
from collections.abc import Sequence

from satlife.puzzles.klotski.board import Board, Direction, Step
from satlife.puzzles.klotski.game import Game
from satlife.view.klotski import board_picture
from satlife.view.terminal import Terminal

_QUIT = ("q", "escape")
_ARROWS = {str(direction): direction for direction in Direction}
_STEP_SECONDS = 0.2
_LAST_FRAME_SECONDS = 1.5
_PLAY_KEYS = (
    "letter  choose a piece",
    "Tab     next piece that can move",
    "arrows  slide it",
    "h       hint",
    "u       undo",
    "r       restart",
    "q       quit",
)
_ANIMATION_KEYS = ("space       pause", "left right  one step", "q           end")


class Controls:
    """What each key does to a game. It knows no terminal."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.chosen = (game.movable() or ["A"])[0]
        self.message = ""

    def press(self, key: str) -> bool:
        """Whether the key could be obeyed; if not, the message says why."""
        game, self.message = self.game, ""
        if key in _ARROWS:
            if not game.slide(self.chosen, _ARROWS[key]):
                self.message = f"{self.chosen} cannot move {key}."
                return False
        elif key == "\t":
            movable = game.movable() or [self.chosen]
            self.chosen = next((letter for letter in movable if letter > self.chosen), movable[0])
        elif key == "h":
            self._hint()
        elif key == "u":
            game.undo()
        elif key == "r":
            game.restart()
        elif key.upper() in game.letters.values():
            self.chosen = key.upper()
        else:
            self.message = "There is no such piece or command."
            return False
        if game.board.is_solved:
            self.message = "Solved!"
        return True

    def picture(self) -> list[str]:
        return board_picture(self.game.board, self.game.letters, self.game.piece(self.chosen))

    def _hint(self) -> None:
        steps = self.game.best_steps()
        if steps is None:
            self.message = "This board has no solution."
        elif steps:
            self.chosen = self.game.letters[steps[0].piece]
            self.message = f"Hint: {self.chosen} {steps[0].direction}; {len(steps)} to go."


def play_game(controls: Controls, terminal: Terminal) -> None:
    with terminal:
        while True:
            status = [f"Steps: {len(controls.game.steps)}", controls.message]
            _show(terminal, controls.picture(), [*status, "", *_PLAY_KEYS])
            # Waking without a key redraws a window that was resized.
            for key in terminal.keys(_STEP_SECONDS):
                if key in _QUIT:
                    return
                controls.press(key)


def animate_solution(start: Board, steps: Sequence[Step], terminal: Terminal) -> None:
    game = Game(start)
    frames = [board_picture(start, game.letters)]
    for step in steps:
        game.make(step)
        frames.append(board_picture(game.board, game.letters, step.arrival))
    shown, paused, since = 0, False, time.monotonic()
    with terminal:
        while shown < len(frames):
            status = f"Step {shown} of {len(steps)}" + ", paused" * paused
            _show(terminal, frames[shown], [status, "", *_ANIMATION_KEYS])
            for key in terminal.keys(_STEP_SECONDS / 4):
                if key in _QUIT:
                    return
                if key == " ":
                    paused = not paused
                elif key in ("left", "right"):
                    shown = min(max(shown + _ARROWS[key].value[0], 0), len(steps))
                    paused = True
            hold = _STEP_SECONDS if shown < len(steps) else _LAST_FRAME_SECONDS
            if not paused and time.monotonic() - since >= hold:
                shown, since = shown + 1, time.monotonic()


def _show(terminal: Terminal, picture: list[str], panel: list[str]) -> None:
    columns, rows = size = terminal.size()
    panel = ["", *panel, *[""] * len(picture)]
    lines = [f"{row}  {text}" for row, text in zip(picture, panel, strict=False)]
    if rows < len(lines) or columns < len(picture[0]):
        lines = [f"Enlarge the window to {len(lines)} lines."]
    terminal.show([line[:columns].ljust(columns) for line in lines], size)
