"""Attempts beside the complete search. They may find an answer, and never prove anything."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from satlife.encode.cellmap import CellMap
from satlife.encode.encoder import encode
from satlife.pattern import Cells
from satlife.query import BaseQuery, Query, Settings, query_to_json
from satlife.sat.solvers.backends import DEFAULT_SOLVER
from satlife.sat.tasks import Job, Outcome, SolverConfig, Task
from satlife.sat.workers.local import Workers
from satlife.search.cubes.strategy import CompleteSearch
from satlife.search.pace import SECOND, Pace, new_job
from satlife.search.plan import solver_config
from satlife.search.portfolio.easier import Easier, Ladder, ladders
from satlife.search.portfolio.tiles import wrapped_ladders
from satlife.search.state.journal import Journal

_SHORTEST_TURN = SECOND // 25
_LONGEST_TURN = SECOND // 2
_ENCODING = SECOND // 80
_TRIVIAL_CONFLICTS = 100
# The portfolio's effort over that of the complete search.
_LEAST_SHARE, _MOST_SHARE = 0.03, 4
_LONG_SEARCH = 1000  # with this many seconds left, they get the same
_LONG_LINE = 48  # unknown cells in a line, over all generations: many minutes in Life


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
    config: SolverConfig | None = None
    effort: int = 0
    attempt: _Attempt | None = None


class Portfolio:
    def __init__(
        self,
        query: BaseQuery,
        settings: Settings,
        workers: Workers,
        journal: Journal,
        check_time: Callable[[], None],
        is_ordered: bool,  # how the complete search branches
    ) -> None:
        self._query, self._settings = query, settings
        self._workers, self._journal, self._check_time = workers, journal, check_time
        self._bounds: dict[str, int] = {}
        self._lines: list[_Line] | None = None  # a quick search never needs them
        self._running: dict[int, tuple[_Line, _Attempt]] = {}
        self._is_ordered = is_ordered
        self.effort = 0

    def is_due(self, complete: CompleteSearch) -> bool:
        """The further off the end of the complete search looks, the more effort this may have."""
        seconds = complete.effort / SECOND
        by_forecast = seconds * (complete.work_left() or 0) / _LONG_SEARCH
        # An early forecast can be far out either way, so the length of a line hems it in.
        by_size = 2 ** min(complete.cells_per_line - _LONG_LINE, 0)
        most = min(_MOST_SHARE * by_size + seconds / _LONG_SEARCH, _MOST_SHARE)
        share = max(min(by_forecast, most), by_size / 2, _LEAST_SHARE)
        return self.effort + _ENCODING < complete.effort * share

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
            if not outcome.models and attempt.pace.conflicts < _TRIVIAL_CONFLICTS:
                line.rungs = _without_first(line.rungs)
        if not outcome.models:
            return None
        cells = attempt.cells.decode(outcome.models)
        if attempt.easier is None or not isinstance(self._query, Query):
            return cells
        return attempt.easier.placed(cells, self._query)

    def give_back(self, slot: int) -> None:
        del self._running[slot]

    def demand(self, **bounds: int) -> None:
        """Ask each open attempt again, with these bounds on population."""
        self._bounds = bounds
        for line in self._lines or ():
            if line.attempt:
                line.rungs = chain([line.attempt.easier], line.rungs)
                self._drop(line)

    def close(self) -> None:
        for line in self._lines or ():
            self._drop(line)

    def _new_lines(self) -> list[_Line]:
        seed = self._settings.seed
        # Whichever way of branching the complete search does not use.
        other = SolverConfig(DEFAULT_SOLVER, ordered=not self._is_ordered, seed=seed)
        lines = [
            _Line(iter([None]), 0.5, each) for each in (SolverConfig("glucose42", seed=seed), other)
        ]
        if isinstance(self._query, Query) and self._query.on_plane_with_one_rule:
            lines += [_Line(each.rungs, _weight(each)) for each in ladders(self._query)]
        elif isinstance(self._query, Query):
            lines += [_Line(each.rungs, _weight(each)) for each in wrapped_ladders(self._query)]
        return lines

    def _attempt(self, line: _Line) -> _Attempt | None:
        if line.attempt:
            return line.attempt
        for easier in line.rungs:
            query = self._query if easier is None else easier.query
            name = json.dumps(query_to_json(query))
            if self._journal.is_refuted(name):
                continue
            query = replace(query, **self._bounds)  # type: ignore[arg-type]
            encoding = encode(query, self._settings, None, self._check_time)
            if easier is not None and isinstance(self._query, Query):
                easier.demand_full_period(encoding, self._query)
            config = line.config or solver_config(self._settings, encoding.ordered)
            line.attempt = _Attempt(name, easier, new_job(encoding, config), encoding.cells)
            line.effort += _ENCODING
            self.effort += _ENCODING
            break
        return line.attempt

    def _drop(self, line: _Line) -> None:
        if line.attempt:
            self._workers.forget(line.attempt.job)
            line.attempt = None


def _weight(ladder: Ladder) -> float:
    """For the same effort a folded query reaches a larger box, but few patterns fold eightfold."""
    return float(min(ladder.folding, 4) ** 1.5)


def _without_first(rungs: Iterator[Easier | None]) -> Iterator[Easier | None]:
    """Each box holds the one before, so nothing is lost by a longer stride. The last one stays."""
    yield from list(islice(rungs, 2))[-1:]
    yield from rungs
