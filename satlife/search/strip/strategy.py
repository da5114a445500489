"""The search of a strip, section by section, from the front and from each window at a cut.

There are only so many windows, and each is gone on from once, so it ends where partials don't.
A bound on population is no property of a window, but it bounds the length: then one section grows.
"""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, islice
from math import inf
from typing import cast

import numpy as np

from satlife import tuning
from satlife.encode.encoder import Encoding
from satlife.encode.ship.lowering import Stretch
from satlife.encode.ship.section import Section, Window, any_leaving
from satlife.pattern import Cells, transformed
from satlife.query import BaseQuery
from satlife.query.ship import ShipQuery
from satlife.sat.tasks import Cube, Outcome
from satlife.search.cubes.conquest import first_cubes
from satlife.search.cubes.fingerprint import fingerprint
from satlife.search.cubes.frontier import as_items, from_items
from satlife.search.goal import Goal
from satlife.search.state.journal import Items
from satlife.search.strategy import Context, Estimate, Settled, Strategy
from satlife.search.strip.easier import Easier
from satlife.search.strip.stage import Found, Stage
from satlife.search.strip.windows import Way, Windows, laid_out, packed_ways, unpacked_ways
from satlife.verify import verify
from satlife.verify.partial import Draft

_FRONT, _BOUNDED = "front", "bounded"  # the first stage's name, and then its rows
_LAST = "last"  # an item that stays until all is done, the ships of a list put together included


class StripSearch(Strategy):
    key = "strip"

    def __init__(self, context: Context) -> None:
        self._context, self._query = context, cast(ShipQuery, context.query)
        query, journal = self._query, context.journal
        self._depth = context.settings.depth or query.usual_depth
        slide = query.strip.slide_rows
        self._stride = -(-self._depth // (tuning.CUTS_PER_SECTION * slide)) * slide
        self._windows = Windows(query, context.goal.lists)
        self._waiting: list[tuple[float, Window]] = []  # a heap of those not yet gone on from
        self._latest = 0.0  # the rank of the last one that left it
        self._further: dict[tuple[bool, ...], Stage] = {}
        self._running: dict[int, Stage] = {}
        self._easier = Easier(context, query)
        self._held: tuple[int, Cells] | None = None  # a ship and its rows, while it may be beaten
        self._held_until = 0.0
        self._ships: Iterator[bytes | None] | None = None
        self._changes: dict[str, bytes | None] = {}  # not yet handed to the journal
        self._longest = self._saved_ways = 0

        section = self._front_section(query)
        name = f"{_FRONT if query.max_population is None else _BOUNDED}{section.stretch.rows}"
        cubes = as_items(first_cubes(context, section.encoding))
        fresh = {_LAST: b"", **{f"{name}/{path}": value for path, value in cubes.items()}}
        identity = f"{fingerprint(section.encoding)}-{self._stride}" if journal.is_kept else ""
        self._notes = f"{self.key}-notes/{identity}/"
        items = journal.begin(self.key, lambda: identity, fresh)
        self._open_at_start = 1 - journal.earlier_fraction()
        ended = journal.note(self._notes + _LAST)
        # Another strategy may have ended the search, but a proof needs this one's windows.
        afresh = not items and ended is None and context.settings.proof is not None
        if afresh:
            self._changes.update(items := fresh)
        self._is_open = bool(items)
        self._restore(section, ended.decode() if ended else name, items, afresh)

    def is_open(self) -> bool:
        return self._is_open

    def estimate(self) -> Estimate:
        stages = [self._front, *self._further.values()]
        if not (self.effort and any(stage.conquest.is_split for stage in stages)):
            return Estimate(1 - self._open_at_start, None)
        begun = max(len(self._windows.first_way) - len(self._waiting), 1)
        each = sum(stage.conquest.effort for stage in stages[1:]) / begun
        left = sum(s.conquest.effort_left for s in stages) + each * len(self._waiting)
        return Estimate(1 - self._open_at_start * left / (self.effort + left), left / self.effort)

    def claim(self, others: Sequence[Strategy]) -> float:
        """No other strategy finds a short tail so soon."""
        return inf if self._query.front and self.effort < 2 * tuning.TAIL_EFFORT else 1

    def start(self, slot: int) -> bool:
        if not (stage := self._next_stage(slot)):
            return False
        self._running[slot] = stage
        stage.start(slot)
        return True

    def settle(self, slot: int, outcome: Outcome) -> Settled:
        stage = self._running.pop(slot)
        found, changes = stage.settle(slot, outcome)
        self.effort += outcome.effort
        if stage.section.stretch.closed:
            self._easier.efforts[stage.name] += outcome.effort
        is_current = stage in (self._front, *self._further.values())
        if is_current:
            self._changes.update(changes)
        ships, ways, partial = [], [], None
        for each in found:
            source = stage.section.window_at_start(each.states)
            ahead = (
                self._stride * (self._windows.cuts[source] - 1) + self._first_cut if source else 0
            )
            if each.ship is not None:
                states = self._windows.before(source) + each.ship.tobytes()
                ships.append((ahead + stage.section.rows_of(each.ship), states))
            elif ahead + each.rows > self._longest:
                self._longest = ahead + each.rows
                states = self._windows.before(source) + each.states.tobytes()
                partial = Draft(_cells(self._query, [states])[0], self._longest)
            if is_current and each.rows == stage.section.stretch.rows:
                ways += self._go_on(stage, source, each)
        cells = self._to_show(stage.section.query, ships)
        cells = self._put_together() if cells is None else cells
        notes: dict[str, bytes | None] = {}
        if ways and self._context.journal.is_kept:
            notes[f"{self._notes}{self._saved_ways}"] = packed_ways(ways)
            self._saved_ways += 1
        if self._is_exhausted and self._ships is None and cells is None:
            self._is_open, self._changes[_LAST] = False, None
            notes[self._notes + _LAST] = self._front.name.encode()
        items, self._changes = self._changes, {}
        return Settled(cells, items, notes, partial)

    def take_over(self, cells: Cells) -> bool:
        """A depth-first strategy may meet a very long ship before a short one."""
        query = self._query
        if self._context.goal is not Goal.FIRST or query.front:
            return False
        phases = verify(query, cells[:1])[0].phases
        rows = transformed(phases, query.turn.inverse).shape[1]
        if rows > self._depth and not self._held:
            self._held, self._held_until = (rows, cells[:1]), self.effort + 3 * tuning.SHORTENING
            self._easier.beat(rows)
        return self._held is not None

    def give_back(self, slot: int) -> None:
        self._running.pop(slot).conquest.give_back(slot)

    def beat(self, best: int) -> None:
        """Cubes that fell under a bound stay refuted. Those that fell at a cut do not."""
        self._query = query = replace(self._query, max_population=best - 1)
        self._easier.close()
        self._easier = Easier(self._context, query)
        if self._front.name.startswith(_BOUNDED):
            self._front.renew(self._front_section(query, self._front.section.stretch.rows))
        else:
            self._start_again(self._front.section.stretch.rows)

    def refuted(self, query: BaseQuery) -> Encoding:
        front = self._front_section(cast(ShipQuery, query), self._front.section.stretch.rows)
        if query.max_population is not None:
            return front.encoding
        known = list(self._windows.first_way)
        further = [self._further_stage(shown).section for shown in sorted({w.shown for w in known})]
        return any_leaving([front, *further], known)

    def close(self) -> None:
        self._easier.close()
        for stage in (self._front, *self._further.values()):
            stage.conquest.close()

    def _restore(self, section: Section, name: str, items: Items, afresh: bool) -> None:
        """The stages and windows of earlier runs, or those of a new search."""
        by_stage: dict[str, dict[str, bytes]] = defaultdict(dict)
        for item, cube in items.items():
            owner, _, path = item.partition("/")
            by_stage[owner][path] = cube
        name = next((each for each in by_stage if each.startswith(_BOUNDED)), name)
        if (rows := int(name.lstrip(_FRONT + _BOUNDED))) != section.stretch.rows:
            section = self._front_section(self._query, rows)
        self._front = self._front_stage(name, section, list(from_items(by_stage[name])))
        if name.startswith(_BOUNDED):
            return
        for self._saved_ways in count():
            if not (value := self._context.journal.note(f"{self._notes}{self._saved_ways}")):
                break
            for way in unpacked_ways(value):
                self._windows.add(way)
        for window in self._windows.first_way if items else ():
            stage = self._further_stage(window.shown)
            (root,) = as_items([Cube(stage.section.path(window) or "")]).items()
            if afresh or by_stage[stage.name].get(root[0]) == root[1]:
                by_stage[stage.name].pop(root[0], None)
                self._queue(window)
        for stage in self._further.values():
            stage.conquest.frontier.add(from_items(by_stage[stage.name]))

    @property
    def _first_cut(self) -> int:
        query, slide = self._query, self._query.strip.slide_rows
        return -(-(query.front_row + len(query.front)) // slide) * slide + self._stride

    def _front_section(self, query: ShipQuery, rows: int | None = None) -> Section:
        window, context = 2 * query.reach, self._context
        rows = rows or self._first_cut + max(self._depth - self._stride, window)
        cut = self._first_cut if query.max_population is None else rows - window
        return Section(query, context.settings, Stretch(rows), cut, context.check_time)

    def _front_stage(self, name: str, section: Section, cubes: list[Cube] | None) -> Stage:
        first_rows = -(-self._query.start // self._query.period) + 1
        return Stage(self._context, name, section, cubes, first_rows)

    def _further_stage(self, shown: tuple[bool, ...]) -> Stage:
        if shown not in self._further:
            query, context = self._query, self._context
            stretch = Stretch(max(self._depth, self._stride + 2 * query.reach), shown=shown)
            section = Section(query, context.settings, stretch, self._stride, context.check_time)
            name = "window" + "".join("01"[each] for each in shown)
            self._further[shown] = Stage(context, name, section, [])
        return self._further[shown]

    def _start_again(self, rows: int) -> None:
        """With one section of so many rows, under the bound on population."""
        for stage in (self._front, *self._further.values()):
            self._changes.update(stage.removed(stage.conquest.frontier))
            stage.conquest.close()
        for _, window in self._waiting:
            stage = self._further[window.shown]
            self._changes.update(stage.removed([Cube(stage.section.path(window) or "")]))
        self._waiting, self._further = [], {}
        section = self._front_section(self._query, rows)
        self._front = self._front_stage(f"{_BOUNDED}{rows}", section, None)
        self._changes.update(self._front.added(self._front.conquest.frontier))

    def _go_on(self, stage: Stage, source: Window | None, found: Found) -> list[Way]:
        """See to what may follow a model of a whole section. Return the ways to be kept."""
        section, lists = stage.section, self._context.goal.lists
        if stage.name.startswith(_BOUNDED):
            if found.ship is None and stage is self._front:
                self._start_again(2 * section.stretch.rows)
            return []
        if found.ship is not None and not lists:
            return []
        target = section.window_at_cut(found.states, found.model)
        is_new = target is not None and target not in self._windows.first_way
        way = Way(source, found.states[: section.cut.start].tobytes(), target)
        if lists and not self._windows.may_be_listed(way):
            return []
        is_kept = self._windows.add(way)
        if target and is_new:
            self._queue(target)
        stage.repeats += not is_kept
        known = self._windows.first_way
        if stage.repeats > tuning.REPEATS_BEFORE_RELOAD + len(known) // 2 and not lists:
            stage.renew(section, known)
        return [way] if is_kept else []

    def _queue(self, window: Window) -> None:
        """A thin window, near the front, is the likeliest to end soon."""
        stage = self._further_stage(window.shown)
        if (path := stage.section.path(window)) is not None:
            rank = stage.section.occupied(window) * (
                1 + self._windows.cuts[window] / tuning.FAR_CUT
            )
            heapq.heappush(self._waiting, (rank, window))
            self._changes.update(stage.added([Cube(path)]))

    def _next_stage(self, slot: int) -> Stage | None:
        if self._ships is not None or self._is_exhausted:
            return self._front  # an empty task, after which more ships are put together
        if self._held or self._is_easier_due:
            if (stage := self._easier.stage()) and stage.conquest.frontier.waiting:
                return stage
            if self._held:
                return None if self._running else self._front
        further = self._further.values()
        is_idle = not any(stage.conquest.frontier.waiting for stage in further)
        if self._waiting and (is_idle or self._waiting[0][0] < self._latest):
            self._latest, window = heapq.heappop(self._waiting)
            stage = self._further[window.shown]
            stage.conquest.frontier.add([Cube(stage.section.path(window) or "")], slot)
        ready = [stage for stage in (self._front, *further) if stage.conquest.has_work(slot)]
        return min(ready, key=lambda stage: stage.conquest.effort, default=None)

    @property
    def _is_easier_due(self) -> bool:
        """Where rows are wide or long partials abound, a ship is likelier than an end."""
        query = self._query
        unknowns = query.width * query.period * query.parsed_rule.range
        by_width = 2 ** min(unknowns / (1 + (query.symmetry == "glide")) - tuning.LONG_LINE, 0)
        further = sum(stage.conquest.effort for stage in self._further.values())
        by_partials = further / (further + self._front.conquest.effort + 1)
        share = min(tuning.EASIER_SHARE + by_width + by_partials, tuning.MOST_EASIER_SHARE)
        if query.front and self.effort < 2 * tuning.TAIL_EFFORT:
            share = tuning.MOST_EASIER_SHARE
        elif self._context.goal.lists:  # closed sections abound in ships one behind another
            share /= 4
        return self._easier.efforts.total() + tuning.ENCODING_EFFORT < share * self.effort

    @property
    def _is_exhausted(self) -> bool:
        stages = self._front, *self._further.values()
        return not (self._waiting or any(stage.conquest.frontier for stage in stages))

    def _to_show(self, query: ShipQuery, ships: list[tuple[int, bytes]]) -> Cells | None:
        """A first find waits a little for a shorter ship."""
        if self._context.goal is not Goal.FIRST:
            return _cells(query, [states for _, states in ships]) if ships else None
        if ships and not self._held:
            # Behind a front the shortest tails have been tried already.
            extra = 0 if self._query.front else tuning.SHORTENING
            self._held_until = self.effort * (1 + tuning.EASIER_SHARE) + extra
        if ships and not (self._held and self._held[0] <= min(ships)[0]):
            rows, states = min(ships)
            self._held = rows, _cells(query, [states])
            self._easier.beat(rows)
        if self._held and (
            self._easier.is_done or self.effort > self._held_until or self._is_exhausted
        ):
            return self._held[1]
        return None

    def _put_together(self) -> Cells | None:
        """Once every way is known, some more of a list's ships."""
        if not (self._context.goal.lists and self._is_open and self._is_exhausted):
            return None
        self._ships = self._ships or self._windows.ships()
        steps = list(islice(self._ships, tuning.MODELS_PER_TASK))
        if not steps:
            self._ships = None
        return _cells(self._query, ships) if (ships := list(filter(None, steps))) else None


def _cells(query: ShipQuery, lists: list[bytes]) -> Cells:
    return np.ascontiguousarray(transformed(laid_out(query, lists), query.turn))


def strategies(context: Context) -> list[Strategy]:
    return [StripSearch(context)]
