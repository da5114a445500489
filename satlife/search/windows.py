"""Improving a stator one window at a time. It finds answers, and never proves anything."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from satlife import tuning
from satlife.encode.cellmap import CellMap
from satlife.encode.encoder import Encoding, encode_problem
from satlife.encode.population import Objective
from satlife.encode.stator import lower_window
from satlife.pattern import Cells, transformed
from satlife.query.stator import StatorQuery
from satlife.sat.tasks import Job, Outcome, Task
from satlife.search.choice import sat_strategies
from satlife.search.goal import Goal
from satlife.search.pace import new_job
from satlife.search.plan import chosen_backend, solver_config
from satlife.search.strategy import Context, Settled, Strategy
from satlife.verify import Answer


class _Window(NamedTuple):
    left: int
    top: int
    side: int

    @property
    def cells(self) -> tuple[slice, slice]:
        return slice(self.top, self.top + self.side), slice(self.left, self.left + self.side)


class _Attempt(NamedTuple):
    window: _Window
    around: Cells  # the answer that it would improve
    job: Job
    cells: CellMap


def stator_strategies(context: Context) -> list[Strategy]:
    """Windows lower a population, and need a solver that stops at a budget."""
    suits = context.goal is Goal.MINIMIZE and context.query.measure == "population"
    windows = [Windows(context)] if suits and chosen_backend(context.settings).incremental else []
    return [*sat_strategies(context), *windows]


class Windows(Strategy):
    """Outside the window every cell stays as in the best answer. When no window of one size
    helps, larger ones follow, until they would hold most of the box."""

    key, is_complete = "windows", False

    def __init__(self, context: Context) -> None:
        assert isinstance(context.query, StatorQuery)
        self._context, self._query = context, context.query
        self._best: Answer | None = None
        self._side = tuning.FIRST_WINDOW - tuning.WINDOW_STEP
        self._windows: list[_Window] = []
        self._waiting: deque[_Window] = deque()
        self._running: dict[int, _Attempt] = {}

    def is_open(self) -> bool:
        return True

    def claim(self, others: Sequence[Strategy]) -> float:
        if not (self._waiting or self._running):
            self._grow()
        is_due = self._side <= tuning.WINDOW_BEFORE_PROOF or self.effort < sum(
            o.effort for o in others
        )
        return 2 if self._best and is_due else 0

    def start(self, slot: int) -> bool:
        while self._best and self._waiting:
            window = self._waiting.popleft()
            if encoding := self._encoded(window, self._best):
                job = new_job(encoding, solver_config(self._context.settings, encoding.ordered))
                self._running[slot] = _Attempt(window, self._best.phases[0], job, encoding.cells)
                budget = tuning.WINDOW_CONFLICTS_PER_CELL * window.side**2
                self._context.workers.submit(slot, job, Task(conflicts=budget))
                return True
        return False

    def settle(self, slot: int, outcome: Outcome) -> Settled:
        attempt = self._running.pop(slot)
        self._context.workers.forget(attempt.job)
        self.effort += outcome.effort + tuning.ENCODING_EFFORT
        if not outcome.models:
            return Settled()
        if self._best and not np.array_equal(attempt.around, self._best.phases[0]):
            self._waiting.appendleft(attempt.window)  # its gain is still to be had
        return Settled(attempt.cells.decode(outcome.models))

    def give_back(self, slot: int) -> None:
        attempt = self._running.pop(slot)
        self._context.workers.forget(attempt.job)
        self._waiting.appendleft(attempt.window)

    def beat(self, best: int) -> None:
        """`start_from` tells it more."""

    def start_from(self, best: Answer) -> None:
        """Windows at or near a change may help again."""
        old, self._best = self._best, best
        if old:
            ys, xs = (old.phases[0] != best.phases[0]).nonzero()
            near = 2 * self._query.parsed_rule.range
            for window in self._windows:
                across = (window.left - near <= xs) & (xs < window.left + window.side + near)
                down = (window.top - near <= ys) & (ys < window.top + window.side + near)
                if (across & down).any() and window not in self._waiting:
                    self._waiting.append(window)

    def close(self) -> None:
        while self._running:
            self._context.workers.forget(self._running.popitem()[1].job)

    def _grow(self) -> None:
        """Windows of the next size, each overlapping its neighbours by half or more."""
        side, width, height = self._side + tuning.WINDOW_STEP, self._query.width, self._query.height
        if 2 * min(side, width) * min(side, height) > width * height:
            return
        lefts, tops = (
            np.linspace(0, room, -(-2 * room // side) + 1).round().astype(int).tolist()
            for room in (max(width - side, 0), max(height - side, 0))
        )
        self._side = side
        self._windows = [_Window(left, top, side) for top, left in product(tops, lefts)]
        self._waiting.extend(self._windows)

    def _encoded(self, window: _Window, best: Answer) -> Encoding | None:
        """A better answer that differs only here, if there is anything here to lose."""
        query, cells, context = self._query, best.phases[0], self._context
        is_open = np.zeros_like(cells)
        is_open[window.cells] = 1
        rotor = (best.phases != cells).any(axis=0)
        if not (is_open & ~rotor & (cells != best.pattern.background)).any():
            return None
        images = [transformed(is_open, element) for element in query.group.elements]
        settings = replace(context.settings, breaking=False)
        problem = lower_window(query, settings, cells, np.any(images, axis=0) & ~rotor)
        objective = Objective(maximize=False, best=best.population)
        return encode_problem(problem, query, settings, objective, context.check_time)
