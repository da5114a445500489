"""Custom constraints: checking them and spelling them out. See docs/constraints.md.

constraints.schema.json describes the same language for editors; a test keeps the two in step.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from satlife.errors import InputError, quoted, within
from satlife.geometry import Motion
from satlife.query.checks import LARGEST_NUMBER
from satlife.query.constraints.conditions import Cell, Condition, Frame, Kind, Site
from satlife.query.constraints.entries import check_keys, choice, integer, integers, span
from satlife.query.constraints.regions import picture_cells, read_map, region_cells
from satlife.query.constraints.spelling import respelled

_WHERE = ("region", "generations")
KEYS = {
    "state": (*_WHERE, "cell", "state"),
    "picture": ("picture", "at", "generations"),
    "equal": (*_WHERE, "map", "cell", "other"),
    "differ": (*_WHERE, "map", "cell", "other", "where"),
    "population": (*_WHERE, "min", "max", "over"),
    "changes": (*_WHERE, "min", "max", "over"),
    "stable": _WHERE,
    "period": (*_WHERE, "period"),
    "full-period": ("region", "stator"),
}
_REQUIRED = {"state": ("state",), "picture": ("picture",), "period": ("period",)}
# Three directions, since a tube runs along one and its image along another.
_FAR_AWAY = [(LARGEST_NUMBER, 0), (0, LARGEST_NUMBER), (LARGEST_NUMBER, LARGEST_NUMBER)]


@dataclass(frozen=True)
class Constraint:
    """One table of a constraints file, frozen."""

    text: str

    def data(self) -> Any:
        return json.loads(self.text)


def frozen_constraints(given: object) -> tuple[Constraint, ...]:
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise InputError(f"the constraints must be a list of tables, not {quoted(given)}")
    found = []
    for number, each in enumerate(given, 1):
        try:
            text = each.text if isinstance(each, Constraint) else _text(each)
        except InputError as error:
            raise InputError(f"constraint {number}: {error}") from None
        except (TypeError, ValueError, RecursionError) as error:
            raise InputError(f"constraint {number} is not plain data: {quoted(error)}") from None
        found.append(Constraint(text))
    return tuple(found)


def _text(table: object) -> str:
    return json.dumps(respelled(table), sort_keys=True)


def conditions_of(constraints: Iterable[Constraint], frame: Frame) -> list[Condition]:
    found: list[Condition] = []
    for number, constraint in enumerate(constraints, 1):
        table, name = constraint.data(), f"constraint {number}"
        if isinstance(table, dict) and isinstance(table.get("name"), str):
            name += f" ({quoted(table['name'], 40)})"
        with within(name):
            found += _Reading(table, name, frame).conditions()
    return found


class _Reading:
    def __init__(self, table: Any, name: str, frame: Frame) -> None:
        if not isinstance(table, dict):
            raise InputError(f"expected a table with a type, not {quoted(table)}")
        if "type" not in table:
            raise InputError(f"the key 'type' is missing; use one of {', '.join(KEYS)}")
        with within("type"):
            self._type = choice(table["type"], tuple(KEYS))
        check_keys(table, ("type", "name", *KEYS[self._type]), _REQUIRED.get(self._type, ()))
        if not isinstance(table.get("name", ""), str):
            raise InputError(f"name: expected text in quotes, not {quoted(table['name'])}")
        for key in ("region", "generations", "map"):
            if "cell" in table and key in table:
                raise InputError(f"'cell' names one cell of one generation, so drop '{key}'")
        self._table, self._name, self._frame = table, name, frame
        # Where time wraps, generation P may be named too.
        self._last = frame.generations - (frame.repeat is None)

    def conditions(self) -> Iterable[Condition]:
        return {
            "state": self._state,
            "picture": self._picture,
            "equal": self._comparison,
            "differ": self._comparison,
            "population": self._population,
            "changes": self._changes,
            "stable": self._stable,
            "period": self._period,
            "full-period": self._full_period,
        }[self._type]()

    def _state(self) -> Iterator[Condition]:
        frame, given = self._frame, self._table["state"]
        with within("state"):
            if isinstance(given, str):
                state = {"dead": 0, "alive": 1}.get(choice(given, ("dead", "alive", "empty")))
            else:
                state = integer(given, 0, frame.states - 1)
        if "cell" in self._table:
            x, y, t = self._site("cell")
            cells, generations = [(x, y)], [t]
        else:
            cells, generations = self._region(), self._generations()
        for t in generations:
            yield self._pinned(cells, t, frame.background(t) if state is None else state)

    def _picture(self) -> Iterator[Condition]:
        by_state: dict[int, list[Cell]] = {}
        for cell, state in picture_cells(self._table):
            if state is not None:
                by_state.setdefault(state, []).append(cell)
        if max(by_state, default=0) >= self._frame.states:
            raise InputError(f"picture: the rule has no state {max(by_state)}")
        for t in self._generations([0]):
            yield from (self._pinned(cells, t, state) for state, cells in by_state.items())

    def _pinned(self, cells: list[Cell], t: int, state: int) -> Condition:
        frame = self._frame
        if state != frame.background(t) and t < frame.generations:
            for x, y in cells:
                if not frame.is_free(x, y):
                    raise InputError(f"the cell ({x}, {y}) is outside the box; enlarge the box")
        return Condition(self._name, Kind.STATE, frame.histories(cells, [t]), state)

    def _comparison(self) -> Iterator[Condition]:
        table, frame, kind = self._table, self._frame, Kind.EQUAL
        if self._type == "differ":
            everywhere = self._choice("where", "somewhere", "everywhere") == "everywhere"
            kind = Kind.UNEQUAL if everywhere else Kind.NOT_EQUAL
        if ("cell" in table, "other" in table, "map" in table) == (True, True, False):
            (x, y, t), (u, v, s) = self._site("cell"), self._site("other")
            rows = frame.pairs([(x, y)], [t], Motion(dx=u - x, dy=v - y), s - t)
            yield Condition(self._name, kind, rows)
            return
        if "map" not in table or "other" in table:
            raise InputError("give either 'map', or both 'cell' and 'other'")
        with within("map"):
            motion, later = read_map(table["map"], frame)
            if motion == Motion() and not later:
                raise InputError("it leaves every cell where it is; give a transform or a shift")
        cells, pairs = self._region(), list[tuple[Site, ...]]()
        whole_plane = "region" not in table and kind is not Kind.UNEQUAL
        for t in self._starts(later):
            compared = self._whole_plane(cells, t, motion, later) if whole_plane else cells
            pairs += frame.pairs(compared, [t], motion, later)
        yield Condition(self._name, kind, tuple(pairs))

    def _whole_plane(self, box: list[Cell], t: int, motion: Motion, later: int) -> list[Cell]:
        """The cells of generation t that may differ from their images. Before generation 0 and
        from P on, the box has moved with the pattern."""
        frame = self._frame
        to_box = Motion(), motion, frame.motion_to(t), frame.motion_to(t + later) @ motion
        backs = [each.inverse for each in dict.fromkeys(to_box)]
        cells = [back(x, y) for back in backs for x, y in box]
        if frame.background(t) != frame.background(t + later):
            cells += _FAR_AWAY
        return list(dict.fromkeys(cells))

    def _population(self) -> Iterator[Condition]:
        cells, bounds = self._counted_cells(), self._bounds()
        each = [self._frame.histories(cells, [t]) for t in self._generations()]
        if self._choice("over", "each", "total") == "total":
            each = [tuple(row for rows in each for row in rows)]
        yield from (Condition(self._name, Kind.POPULATION, rows, *bounds) for rows in each)

    def _changes(self) -> Iterator[Condition]:
        cells, bounds, generations = self._counted_cells(), self._bounds(), self._several()
        whole = self._choice("over", "total", "each") == "total"
        for times in [generations] if whole else map(list, pairwise(generations)):
            yield Condition(self._name, Kind.CHANGES, self._frame.histories(cells, times), *bounds)

    def _stable(self) -> Iterator[Condition]:
        cells = self._region()
        for times in pairwise(self._several()):
            yield Condition(self._name, Kind.EQUAL, self._frame.histories(cells, times))

    def _period(self) -> Iterator[Condition]:
        with within("period"):
            period = integer(self._table["period"], 1)
        rows = self._frame.pairs(self._region(), self._starts(period), Motion(), period)
        yield Condition(self._name, Kind.EQUAL, rows)

    def _full_period(self) -> Iterator[Condition]:
        frame, stator = self._frame, self._table.get("stator", False)
        if not isinstance(stator, bool):
            raise InputError(f"stator: expected true or false, not {quoted(stator)}")
        if frame.repeat != Motion():
            raise InputError(
                "full-period is for the oscillators of `find`, with no displacement or transform"
            )
        kind = Kind.FULL_PERIOD_OR_STABLE if stator else Kind.FULL_PERIOD
        yield Condition(self._name, kind, frame.histories(self._region(), range(frame.generations)))

    def _region(self) -> list[Cell]:
        if "region" not in self._table:
            return self._frame.box()
        with within("region"):
            return region_cells(self._table["region"], self._frame)

    def _counted_cells(self) -> list[Cell]:
        width, height = self._frame.width, self._frame.height
        return [(x, y) for x, y in self._region() if 0 <= x < width and 0 <= y < height]

    def _site(self, key: str) -> tuple[int, int, int]:
        with within(key):
            x, y, t, *_ = *integers(self._table[key], "[x, y]", "[x, y, generation]"), 0
            region_cells({"cells": [[x, y]]}, self._frame)
            with within("generation"):
                return x, y, integer(t, 0, self._last)

    def _generations(self, default: Iterable[int] | None = None) -> list[int]:
        if "generations" not in self._table:
            self._frame.spend(self._frame.generations)
            usual = range(self._frame.generations - self._frame.ends_in_target)
            return list(usual if default is None else default)
        with within("generations"):
            return span(self._table["generations"], 0, self._last)

    def _several(self) -> list[int]:
        generations = self._generations(range(self._last + 1))
        if len(generations) < 2:
            raise InputError(f"{self._type} needs at least two generations to compare")
        return generations

    def _starts(self, later: int) -> list[int]:
        """The generations to compare with the ones so much later."""
        chosen = self._generations()
        if self._frame.repeat is not None:
            return chosen
        starts = [t for t in chosen if 0 <= t + later <= self._last]
        if not starts or (starts != chosen and "generations" in self._table):
            missing = next(t for t in chosen if t not in starts) + later
            raise InputError(f"there is no generation {missing}: they run from 0 to {self._last}")
        return starts

    def _bounds(self) -> tuple[int, int | None]:
        bounds = {}
        for key in ("min", "max"):
            if key in self._table:
                with within(key):
                    bounds[key] = integer(self._table[key], 0, LARGEST_NUMBER)
        if not bounds:
            raise InputError("give 'min', 'max' or both")
        if bounds.get("min", 0) > bounds.get("max", LARGEST_NUMBER):
            raise InputError(f"min, {bounds['min']}, is above max, {bounds['max']}")
        return bounds.get("min", 0), bounds.get("max")

    def _choice(self, key: str, *allowed: str) -> str:
        with within(key):
            return choice(self._table.get(key, allowed[0]), allowed)
