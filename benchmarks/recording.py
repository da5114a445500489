"""A search on a simulated cluster: real solvers, which take turns, and a simulated clock."""

from __future__ import annotations

import heapq
import json
import sys
from collections import deque
from pathlib import Path
from typing import NamedTuple, TextIO

from satlife.sat.tasks import Job, Outcome, Task
from satlife.sat.workers.local import Pool

FORMAT = 2
LARGEST_BATCH = 16  # the largest whose cost is measured


class Costs(NamedTuple):
    """Dask's seconds."""

    round_trip: float = 0
    serial: float = 0  # for each task; no other can be handed out meanwhile
    batch: float = 0  # likewise, for the tasks that are handed out in a row

    def to_hand_out(self, earlier_in_row: int) -> float:
        return self.serial + (0 if earlier_in_row % LARGEST_BATCH else self.batch)


class Recorder:
    """`Workers` whose outcomes arrive when they would on a cluster, so the search hands out the
    same tasks. Each slot has its own solver, and pays for all that it has to learn again."""

    def __init__(self, pool: Pool, slots: int, costs: Costs, file: TextIO) -> None:
        self._pool, self._slots, self._costs, self._file = pool, slots, costs, file
        self._queues: dict[int, deque[tuple[int, Job, Task]]] = {p: deque() for p in pool.slots()}
        self._unsolved: dict[int, float] = {}  # by slot, the earliest that its outcome can come
        self._solved: list[tuple[float, int, Task, Outcome]] = []
        self._origins: dict[str, int] = {}
        self._count = self._in_row = 0
        self.now = 0.0

    def slots(self) -> list[int]:
        return list(range(self._slots))

    def submit(self, slot: int, job: Job, task: Task) -> None:
        self.now += self._costs.to_hand_out(self._in_row)
        self._in_row += 1
        self._unsolved[slot] = self.now + self._costs.round_trip
        queue = self._queues[process := slot % len(self._queues)]
        queue.append((slot, job._replace(key=f"{job.key} {slot}"), task))
        if len(queue) == 1:
            self._pool.submit(process, *queue[0][1:])

    def wait(self, seconds: float) -> list[tuple[int, Outcome]]:
        self._in_row = 0
        self._collect(0)
        while self._unsolved and min(self._unsolved.values()) <= self._next_arrival():
            self._collect(seconds)
        self.now = self._next_arrival()
        ended = []
        while self._solved and self._solved[0][0] <= self.now:
            _, slot, task, outcome = heapq.heappop(self._solved)
            self._write(task, outcome)
            ended.append((slot, outcome))
        return ended

    def cancel(self, slot: int) -> None:
        """Only the end of a search cancels, and closing the pool sees to that."""

    def forget(self, job: Job) -> None:
        """As `cancel`."""

    def _next_arrival(self) -> float:
        return max(self.now, self._solved[0][0]) if self._solved else float("inf")

    def _collect(self, seconds: float) -> None:
        for process, outcome in self._pool.wait(seconds):
            queue = self._queues[process]
            slot, _, task = queue.popleft()
            arrival = self._unsolved.pop(slot) + outcome.seconds
            heapq.heappush(self._solved, (arrival, slot, task, outcome))
            if queue:
                self._pool.submit(process, *queue[0][1:])

    def _write(self, task: Task, outcome: Outcome) -> None:
        after = {self._origins.pop(cube.path) for cube in task.cubes if cube.path in self._origins}
        line = {"after": sorted(after), "seconds": outcome.seconds, "conflicts": outcome.conflicts}
        print(json.dumps({**line, "end": round(self.now, 3)}), file=self._file)
        self._origins |= {cube.path: self._count for cube in outcome.remaining}
        self._count += 1


class Recording(NamedTuple):
    query: str
    slots: int
    end: float  # on the simulated clock
    conflicts: int
    seconds: list[float]
    after: list[list[int]]  # for each task, those that left its cubes open

    @staticmethod
    def read(path: str) -> Recording:
        header, *tasks = map(json.loads, Path(path).read_text().splitlines())
        if header.get("format") != FORMAT or tasks[-1:] != [{"complete": True}]:
            sys.exit(f"{path} is not a complete recording of format {FORMAT}")
        del tasks[-1]
        end, conflicts, seconds, after = (
            [task[key] for task in tasks] for key in ("end", "conflicts", "seconds", "after")
        )
        return Recording(header["query"], header["slots"], end[-1], sum(conflicts), seconds, after)

    def replay(self, workers: int, costs: Costs) -> float:
        """The seconds that these tasks take on another number of workers, the earliest first."""
        missing = list(map(len, self.after))
        followers: list[list[int]] = [[] for _ in self.after]
        for task, earlier in enumerate(self.after):
            for each in earlier:
                followers[each].append(task)
        ready = [task for task, count in enumerate(missing) if not count]
        running: list[tuple[float, int]] = []
        now = 0.0
        while ready or running:
            for in_row in range(min(len(ready), workers - len(running))):
                now, task = now + costs.to_hand_out(in_row), heapq.heappop(ready)
                heapq.heappush(running, (now + costs.round_trip + self.seconds[task], task))
            now = max(now, running[0][0])
            while running and running[0][0] <= now:
                for follower in followers[heapq.heappop(running)[1]]:
                    missing[follower] -= 1
                    if not missing[follower]:
                        heapq.heappush(ready, follower)
        return now
