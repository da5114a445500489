"""Attempts beside the complete search. They may find an answer, and never prove anything."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from satlife.encode.cellmap import CellMap
from satlife.encode.encoder import encode
from satlife.pattern import Cells
from satlife.query import Query, Question, Settings, question_to_json
from satlife.sat.pool import Workers
from satlife.sat.tasks import Job, Outcome, Setting, Task
from satlife.search.complete import CompleteSearch
from satlife.search.easier import Easier, ladders
from satlife.search.journal import Journal
from satlife.search.pace import SECOND, Pace, new_job
from satlife.search.plan import solver_setting

_SHORTEST_TURN = SECOND // 25
_LONGEST_TURN = SECOND // 2


@dataclass
class _Attempt:
    name: str
    easier: Easier | None
    job: Job
    cells: CellMap
    pace: Pace = field(default_factory=Pace)
    slot: int | None = None  # where its solver lives


@dataclass
class _Line:
    """Attempts to be made one after another, and their claim on the portfolio's effort."""

    rungs: Iterator[Easier | None]  # None is the user's own query
    weight: float
    setting: Setting | None = None
    effort: int = 0
    attempt: _Attempt | None = None


class Portfolio:
    def __init__(
        self,
        question: Question,
        settings: Settings,
        workers: Workers,
        journal: Journal,
        check_time: Callable[[], None],
    ) -> None:
        self._question, self._settings = question, settings
        self._workers, self._journal, self._check_time = workers, journal, check_time
        self._bounds: dict[str, int] = {}
        self._lines: list[_Line] | None = None  # a quick search never needs them
        self._running: dict[int, tuple[_Line, _Attempt]] = {}
        self.effort = 0

    def is_due(self, complete: CompleteSearch) -> bool:
        """The further off the end of the complete search looks, the more effort this may have."""
        left = complete.work_left()
        seconds_left = complete.effort / SECOND * (1e9 if left is None else left)
        return self.effort < complete.effort * min(max(seconds_left / 1000, 0.04), 4)

    def start(self, slot: int) -> bool:
        """Give the slot a turn of the line that has had least, if any is left."""
        if self._lines is None:
            self._lines = self._new_lines()
        busy = [line for line, _ in self._running.values()]
        slots = self._workers.slots()

        def claim(line: _Line) -> float:
            # Moving an attempt throws away what its solver has learned.
            home = line.attempt.slot if line.attempt else None
            return (
                (line.effort + _SHORTEST_TURN)
                / line.weight
                * (4 if home != slot and home in slots else 1)
            )

        for line in sorted(self._lines, key=claim):
            if any(line is other for other in busy) or not (attempt := self._attempt(line)):
                continue
            attempt.slot = slot
            turn = min(max(line.effort // 3, _SHORTEST_TURN), _LONGEST_TURN)
            self._running[slot] = line, attempt
            self._workers.submit(slot, attempt.job, Task(conflicts=attempt.pace.conflicts_in(turn)))
            return True
        return False

    def settle(self, slot: int, outcome: Outcome) -> Cells | None:
        """The cells of an answer, in the user's box and not yet verified, if one was found."""
        line, attempt = self._running.pop(slot)
        line.effort += outcome.effort
        self.effort += outcome.effort
        attempt.pace.note(outcome)
        if line.attempt is attempt and (outcome.models or not outcome.remaining):
            self._drop(line)
            if not outcome.models:
                self._journal.record_refuted(attempt.name)
        if not outcome.models:
            return None
        cells = attempt.cells.decode(outcome.models)
        if attempt.easier is None or not isinstance(self._question, Query):
            return cells
        return attempt.easier.placed(cells, self._question)

    def give_back(self, slot: int) -> None:
        del self._running[slot]

    def demand(self, **bounds: int) -> None:
        """Ask each open attempt again, with these bounds on population."""
        self._bounds = bounds
        for line in self._lines or ():
            if line.attempt:
                line.rungs = _after(line.attempt.easier, line.rungs)
                self._drop(line)

    def close(self) -> None:
        for line in self._lines or ():
            self._drop(line)

    def _new_lines(self) -> list[_Line]:
        seed = self._settings.seed
        others = [Setting("glucose42", seed=seed), Setting("cadical195", seed=seed)]
        lines = [_Line(iter([None]), 1, setting) for setting in others]
        if isinstance(self._question, Query) and self._question._on_plane_with_one_rule:
            lines += [_Line(each.rungs, each.folding) for each in ladders(self._question)]
        return lines

    def _attempt(self, line: _Line) -> _Attempt | None:
        if line.attempt:
            return line.attempt
        for easier in line.rungs:
            question = self._question if easier is None else easier.query
            name = json.dumps(question_to_json(question))
            if self._journal.is_refuted(name):
                continue
            question = replace(question, **self._bounds)  # type: ignore[arg-type]
            encoding = encode(question, self._settings, None, self._check_time)
            if easier is not None and isinstance(self._question, Query):
                easier.demand_full_period(encoding, self._question)
            setting = line.setting or solver_setting(self._settings, encoding.ordered)
            line.attempt = _Attempt(name, easier, new_job(encoding, setting), encoding.cells)
            break
        return line.attempt

    def _drop(self, line: _Line) -> None:
        if line.attempt:
            self._workers.forget(line.attempt.job)
            line.attempt = None


def _after(first: Easier | None, rest: Iterator[Easier | None]) -> Iterator[Easier | None]:
    yield first
    yield from rest
