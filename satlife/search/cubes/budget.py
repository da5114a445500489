"""How much work a task of the complete search gets. See docs/search.md."""

from __future__ import annotations

from math import ceil
from typing import NamedTuple

from satlife.sat.tasks import Preemption
from satlife.search.pace import SECOND

SHORTEST_TASK = SECOND // 40
_LONGEST_TASK = SECOND // 2
_TASKS_PER_SECOND = 300  # if each ran its full length; one Dask scheduler can hand out about 600
_SLOTS_PER_SPARE, _MOST_SPARES = 8, 8
_PLENTY = 4  # cubes waiting for each slot
_LEAST_SURPLUS, _MOST_SURPLUS = 4, 24


class Budget(NamedTuple):
    cubes: int
    own: int  # how many of them may be the slot's next ones, rather than the largest
    effort: float
    split_after: float  # split a cube that survives this effort
    preemption: Preemption | None = None


def task_budget(slots: int, busy: int, waiting: int, spent: int) -> Budget:
    """Many slots need long tasks, or they wait for the client; but idle ones wait for splits."""
    load = busy / slots
    shortest = max(SECOND * busy / _TASKS_PER_SECOND, SHORTEST_TASK)
    effort = max(min(spent // (8 * slots), _LONGEST_TASK), shortest)
    # Most cubes fall at once, so a long task needs spares.
    spares = min(slots // _SLOTS_PER_SPARE, _MOST_SPARES)
    if not spares:
        return Budget(1, 1, effort, SHORTEST_TASK)
    if waiting >= _PLENTY * slots:
        # Depth first keeps the frontier small. Turns matter less the longer the search has run.
        turn = max(effort / (2 + spares), spent / (128 * slots))
        preemption = Preemption(effort, turn) if turn < effort else None
        return Budget(1 + spares, 1 + spares, effort, SHORTEST_TASK, preemption)
    # The more slots are idle, the less a task takes, and the sooner it passes cubes on.
    fair_share = int(waiting / (slots - busy + slots / 10))
    cubes = 1 + min(max(fair_share, ceil(load * (spares // 4))), spares)
    surplus = _LEAST_SURPLUS + int(load * (_MOST_SURPLUS - _LEAST_SURPLUS))
    preemption = Preemption(shortest, shortest / (2 + spares), surplus)
    return Budget(cubes, 1, shortest, SHORTEST_TASK * load, preemption)
