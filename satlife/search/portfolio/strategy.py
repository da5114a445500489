"""Attempts beside the complete search. They may find an answer, and never prove anything."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from satlife import tuning
from satlife.encode.cellmap import CellMap
from satlife.encode.encoder import Encoding, encode
from satlife.query import BaseQuery, query_to_json
from satlife.query.kinds import part_of
from satlife.sat.solvers.backends import DEFAULT_SOLVER
from satlife.sat.tasks import Job, Outcome, SolverConfig, Task
from satlife.search.pace import Pace, new_job
from satlife.search.plan import solver_config
from satlife.search.portfolio.easier import Easier, Ladder
from satlife.search.strategy import Context, Settled, Strategy, shown_estimate


@dataclass
class _Attempt:
    name: str  # of the note which says that it is refuted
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


class Portfolio(Strategy):
    key, is_complete = "attempts", False

    def __init__(self, context: Context, encoding: Encoding) -> None:
        """The encoding is that of the complete search."""
        self._query, self._settings, self._goal, self._workers, self._journal, _ = context
        self._check_time = context.check_time
        self._bounds: dict[str, int] = {}
        self._lines: list[_Line] | None = None  # a quick search never needs them
        self._running: dict[int, tuple[_Line, _Attempt]] = {}
        self._is_ordered = encoding.ordered
        self._cells_per_line = _cells_per_line(self._query, encoding)
        short, long = sorted((encoding.scan.width, encoding.scan.height))
        self._head_start = tuning.HEAD_START * (long > tuning.LONG_BOX * short)

    def is_open(self) -> bool:
        return True

    def claim(self, others: Sequence[Strategy]) -> float:
        """The further off the end of the complete search looks, the more effort this may have."""
        theirs = sum(other.effort for other in others)
        seconds = theirs / tuning.SECOND
        by_forecast = seconds * (shown_estimate(others).work_left or 0) / tuning.LONG_SEARCH
        # An early forecast can be far out either way, so the length of a line hems it in.
        by_size = 2 ** min(self._cells_per_line - tuning.LONG_LINE, 0)
        most = min(tuning.MOST_SHARE * by_size + seconds / tuning.LONG_SEARCH, tuning.MOST_SHARE)
        share = max(min(by_forecast, most), by_size / 2, tuning.LEAST_SHARE)
        return 2 if self.effort + tuning.ENCODING_EFFORT < theirs * share + self._head_start else 0

    def start(self, slot: int) -> bool:
        """Give the slot a turn of the line that has had least, if any is left."""
        if self._lines is None:
            self._lines = self._new_lines()
        busy = [line for line, _ in self._running.values()]
        slots = self._workers.slots()

        def cost(line: _Line) -> float:
            # Moving an attempt throws away what its solver has learned.
            home = line.attempt.slot if line.attempt else None
            moves = home != slot and home in slots
            return (line.effort + tuning.SHORTEST_TURN) / line.weight * (4 if moves else 1)

        for line in sorted(self._lines, key=cost):
            if any(line is other for other in busy) or not (attempt := self._attempt(line)):
                continue
            attempt.slot = slot
            turn = min(max(line.effort // 3, tuning.SHORTEST_TURN), tuning.LONGEST_TASK)
            self._running[slot] = line, attempt
            self._workers.submit(slot, attempt.job, Task(conflicts=attempt.pace.conflicts_in(turn)))
            return True
        return False

    def settle(self, slot: int, outcome: Outcome) -> Settled:
        line, attempt = self._running.pop(slot)
        line.effort += outcome.effort
        self.effort += outcome.effort
        attempt.pace.note(outcome)
        if line.attempt is attempt and (outcome.models or not outcome.remaining):
            self._drop(line)
            if not outcome.models:
                if attempt.pace.conflicts < tuning.TRIVIAL_CONFLICTS:
                    line.rungs = _without_first(line.rungs)
                return Settled(notes={attempt.name: b""})
        if not outcome.models:
            return Settled()
        cells = attempt.cells.decode(outcome.models)
        return Settled(attempt.easier.placed(cells) if attempt.easier else cells)

    def give_back(self, slot: int) -> None:
        del self._running[slot]

    def beat(self, best: int) -> None:
        """Each open attempt is made again."""
        self._bounds = self._goal.bound_to_beat(self._query, best)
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
        if ladders := part_of(self._query, "ladders"):
            lines += [_Line(each.rungs, _weight(each)) for each in ladders(self._query)]
        return lines

    def _attempt(self, line: _Line) -> _Attempt | None:
        import hashlib  # a quick search never comes here

        if line.attempt:
            return line.attempt
        for easier in line.rungs:
            query = self._query if easier is None else easier.query
            digest = hashlib.sha256(json.dumps(query_to_json(query)).encode()).hexdigest()
            name = f"{self.key}/{self._journal.formula('cubes')}/{digest[:32]}"
            if self._journal.note(name) is not None:
                continue
            query = replace(query, **self._bounds)  # type: ignore[arg-type]
            encoding = encode(query, self._settings, None, self._check_time)
            if easier:
                easier.demand_full_period(encoding)
            config = line.config or solver_config(self._settings, encoding.ordered)
            line.attempt = _Attempt(name, easier, new_job(encoding, config), encoding.cells)
            line.effort += tuning.ENCODING_EFFORT
            self.effort += tuning.ENCODING_EFFORT
            break
        return line.attempt

    def _drop(self, line: _Line) -> None:
        if line.attempt:
            self._workers.forget(line.attempt.job)
            line.attempt = None


def _cells_per_line(query: BaseQuery, encoding: Encoding) -> float:
    """The unknowns of a line of the scan, which the work grows with exponentially."""
    scan, states = encoding.scan, encoding.cells.literals.shape[-1]
    lines = scan.width if scan.order == "column" else scan.height
    carried = 2 if query.topology.is_torus else 1  # the first lines are met again at the end
    return carried * encoding.shown / (lines * int(states))


def _weight(ladder: Ladder) -> float:
    """For the same effort a folded query reaches a larger box, but few patterns fold eightfold."""
    return float(min(ladder.folding, 4) ** 1.5)


def _without_first(rungs: Iterator[Easier | None]) -> Iterator[Easier | None]:
    """Each box holds the one before, so nothing is lost by a longer stride. The last one stays."""
    yield from list(islice(rungs, 2))[-1:]
    yield from rungs
