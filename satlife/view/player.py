"""The state of the terminal player, and what each key does to it. It knows no terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import inf

import numpy as np

from satlife.formats.reader import SavedPattern
from satlife.pattern import Bounds
from satlife.simulate.cycle import short_cycle
from satlife.simulate.label import describe
from satlife.simulate.sparse import step

_SPEEDS = (0.5, 1, 2, 5, 10, 20, 40, 100, 200, 500, 1000)
SLOWEST, FASTEST = _SPEEDS[0], _SPEEDS[-1]
STATUS_LINES = 2

_PANS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_PANS |= dict(zip("hlkj", _PANS.values(), strict=True))
# The middle of a ship wobbles; a view that followed it exactly would shake.
_SLACK = 3
_MOST_CELLS_NAMED, _LONGEST_PERIOD_NAMED = 1000, 128


class Player:
    def __init__(
        self,
        patterns: Sequence[SavedPattern],
        size: tuple[int, int],
        speed: float = 10,
        following: bool = False,
        pause_after: int | None = None,
    ) -> None:
        """`size` is the terminal's columns and lines."""
        self.patterns = patterns
        self.size = size
        self.speed = speed
        self.following = following
        self._pause_after = pause_after
        self.paused = False
        self._open(0)

    def _open(self, index: int) -> None:
        self.index = index % len(self.patterns)
        saved = self.patterns[self.index]
        self.pattern = saved.sparse()
        self._elapsed = 0
        self._owed = 0.0  # the part of a generation whose time has passed
        self.paused |= self._pause_after == 0
        small = len(self.pattern) <= _MOST_CELLS_NAMED
        cycle = short_cycle(self.pattern, _LONGEST_PERIOD_NAMED) if small else None
        self.title = describe(cycle.label()) if cycle else saved.drawing.name
        left, top, width, height = self.pattern.bounds
        self.centre = left + width // 2, top + height // 2
        self.zoomed_out = False
        self.zoomed_out = width + 2 > self.view.width or height + 2 > self.view.height

    @property
    def generation(self) -> int:
        return self.patterns[self.index].drawing.generation + self._elapsed

    @property
    def view(self) -> Bounds:
        """A cell is two characters wide; zoomed out, it is half a character high."""
        columns, lines = self.size[0], max(self.size[1] - STATUS_LINES, 0)
        width, height = (columns, 2 * lines) if self.zoomed_out else (columns // 2, lines)
        return Bounds(self.centre[0] - width // 2, self.centre[1] - height // 2, width, height)

    def press(self, key: str) -> None:
        match key:
            case " ":
                self.paused = not self.paused
            case "." | "s" | "\n" | "\r":
                self.paused = True
                self._step()
            case "+" | "=":
                self.speed = next((s for s in _SPEEDS if s > self.speed), FASTEST)
            case "-" | "_":
                self.speed = next((s for s in _SPEEDS[::-1] if s < self.speed), SLOWEST)
            case "f":
                self.following = not self.following
                self._follow(slack=0)
            case "z":
                self.zoomed_out = not self.zoomed_out
            case "n" | "p" | "r":
                self._open(self.index + {"n": 1, "p": -1, "r": 0}[key])
            case _ if key in _PANS:
                self.following = False
                (x, y), (dx, dy), far = self.centre, _PANS[key], 8 if self.zoomed_out else 4
                self.centre = x + dx * far, y + dy * far

    def seconds_to_next(self) -> float:
        return inf if self.paused else (1 - self._owed) / self.speed

    def steps(self, seconds: float) -> Iterator[None]:
        """Run the generations due in this time, one for each item. The rest are never owed."""
        if self.paused:
            return
        # After Ctrl-Z the pattern goes on from where it was.
        due, self._owed = divmod(self._owed + min(seconds, 0.25) * self.speed, 1)
        for _ in range(int(due)):
            self._step()
            if self._elapsed == self._pause_after:
                self.paused = True
                return
            yield

    def _step(self) -> None:
        self.pattern = step(self.pattern)
        self._elapsed += 1
        self._follow(_SLACK)

    def _follow(self, slack: int) -> None:
        if self.following and len(self.pattern):
            # On a torus, this picks the copy of each cell that is nearest to the centre.
            near = self.pattern.shifted(-self.centre[0], -self.centre[1])
            middle = np.array([near.xs.mean(), near.ys.mean()]).round().astype(int) + self.centre
            x, y = np.clip(self.centre, middle - slack, middle + slack).tolist()
            self.centre = x, y
