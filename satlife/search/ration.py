"""How much work a task of the complete search gets. See docs/search.md."""

from __future__ import annotations

from typing import NamedTuple

from satlife.search.pace import SECOND

SHORTEST_TASK = SECOND // 40
_LONGEST_TASK = SECOND // 2
_TASKS_PER_SECOND = 250  # half of what one Dask scheduler can hand out
_SLOTS_PER_SPARE, _MOST_SPARES = 8, 8
_PLENTY = 4  # cubes waiting for each slot
_SURPLUS = 12


class Ration(NamedTuple):
    cubes: int
    own: int  # how many of them may be the slot's next ones, rather than the largest
    effort: float
    surplus: int | None  # come back early with this many more cubes


def ration(slots: int, busy: int, waiting: int, spent: int) -> Ration:
    """Many slots need long tasks, or they wait for the client; but idle ones wait for splits."""
    shortest = max(SECOND * max(busy, slots / 10) / _TASKS_PER_SECOND, SHORTEST_TASK)
    # Most cubes fall at once, so a long task needs spares.
    spares = min(slots // _SLOTS_PER_SPARE, _MOST_SPARES)
    if not spares or waiting >= _PLENTY * slots:
        effort = max(min(spent // (8 * slots), _LONGEST_TASK), shortest)
        return Ration(1 + spares, 1 + spares, effort, None)  # depth first keeps the frontier small
    fair_share = int(waiting / (slots - busy + slots / 10))
    return Ration(1 + min(max(fair_share, spares // 4), spares), 1, shortest, _SURPLUS)
