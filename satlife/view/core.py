"""A core in words, and marked in a picture of what was given."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from satlife.search.core import Core

_MOST_NAMED = 12
_MOST_PICTURES = 4
_LARGEST_SIDE, _SURROUNDINGS = 25, 3  # a larger box is cut down to the marks


def core_text(core: Core) -> str:
    if not core.members:
        return "The given cells and constraints are not the cause: there is none without them."
    count = len(core.cells)
    parts = [f"{count} of the given cells"] * bool(count)
    whole = dict.fromkeys(each.constraint for each in core.members if each.state is None)
    lines = [f"The cause: {' and '.join([*parts, *whole])}, even without the rest."]
    if drawn := [name for name in core.constraints if name not in whole]:
        lines.append(f"The cells come from {' and '.join(drawn)}.")
    if count <= _MOST_NAMED:
        for (t, state), cells in groupby(sorted(core.cells, key=_when), _when):
            name = {0: "dead", 1: "alive"}.get(state, f"state {state}")
            places = " ".join(f"({x}, {y})" for x, y, _, _ in cells)
            lines.append(f"  {name} in generation {t}: {places}")
    return "\n".join(lines + _pictures(core, *core.box))


def _when(cell: tuple[int, int, int, int]) -> tuple[int, int]:
    return cell[2:]


def _pictures(core: Core, width: int, height: int) -> list[str]:
    marks: dict[int, dict[tuple[int, int], str]] = {}
    for member in sorted(core.members, key=lambda each: each.state is not None):
        inside = [(x, y, t) for x, y, t in member.sites if 0 <= x < width and 0 <= y < height]
        # To mark the whole box would say nothing.
        if member.state is not None or len({site[:2] for site in inside}) < width * height:
            for x, y, t in inside:
                marks.setdefault(t, {})[x, y] = "({})" if member.state is None else "[{}]"
    states = {each.sites[0]: each.state for each in core.givens if each.state is not None}
    states |= {cell[:3]: cell[3] for cell in core.cells}
    places = [place for marked in marks.values() for place in marked]
    lines = []
    for t in sorted(marks)[:_MOST_PICTURES]:
        xs, ys = _shown(width, [x for x, _ in places]), _shown(height, [y for _, y in places])
        lines.append(f"\nGeneration {t}" + f", from ({xs[0]}, {ys[0]})" * bool(xs[0] or ys[0]))
        for y in ys:
            row = (marks[t].get((x, y), " {} ").format(_symbol(states.get((x, y, t)))) for x in xs)
            lines.append("".join(row).rstrip())
    if later := sorted(marks)[_MOST_PICTURES:]:
        lines.append(f"\nMarks in {len(later)} more generations are not shown.")
    if lines:
        has_region = any("({})" in marked.values() for marked in marks.values())
        keys = ["[ ] marks those cells"] * bool(core.cells)
        keys += ["( ) marks a constraint's region"] * has_region
        lines.append(f"\n{'; '.join(keys)}. O is alive, . is dead and ? is unknown.")
    return lines


def _shown(size: int, marked: list[int]) -> range:
    if size <= _LARGEST_SIDE:
        return range(size)
    return range(max(min(marked) - _SURROUNDINGS, 0), min(max(marked) + _SURROUNDINGS + 1, size))


def _symbol(state: int | None) -> str:
    return "?" if state is None else ".O23456789+"[min(state, 10)]
