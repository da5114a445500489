"""The complete search of one formula, by cube and conquer. See docs/search.md."""

from __future__ import annotations

from itertools import product

from satlife import tuning
from satlife.encode.encoder import encode
from satlife.encode.population import Objective
from satlife.sat.tasks import Cube, Job, Outcome, SolverConfig, Task
from satlife.search.cubes.budget import task_budget
from satlife.search.cubes.fingerprint import encode_as_begun, fingerprint
from satlife.search.cubes.forecast import Forecast
from satlife.search.cubes.frontier import Frontier, as_items, from_items
from satlife.search.goal import Goal
from satlife.search.pace import Pace, new_job
from satlife.search.plan import chosen_backend, solver_config
from satlife.search.strategy import Context, Estimate, Settled, Strategy

_SECOND_LANE = -3  # never the number of a slot that joins later


class CubeAndConquer(Strategy):
    key = "cubes"

    def __init__(self, context: Context) -> None:
        query, settings, self._goal, self._workers, journal, check_time = context
        self._query, self._journal, self._check_time = query, journal, check_time
        self._incremental = chosen_backend(settings).incremental
        self.encoding, self._settings = encode_as_begun(query, settings, journal, check_time)
        self._clauses = self.encoding.formula.packed()
        self._jobs: dict[SolverConfig, Job] = {}
        self._objective: Objective | None = None
        self._units: tuple[int, ...] = ()
        self._pace = Pace()
        self._lanes: dict[int, int] = {}
        fresh = as_items(self._first_cubes())
        items = journal.begin(self.key, lambda: fingerprint(self.encoding), fresh)
        self.frontier = Frontier(from_items(items))
        self._open_at_start = 1 - journal.earlier_fraction()
        self._forecast = Forecast()
        self._is_split = False

    def is_open(self) -> bool:
        return bool(self.frontier)

    def estimate(self) -> Estimate:
        if not (self.effort and self._is_split):  # there are no cubes to go by
            return Estimate(1 - self._open_at_start, None)
        left = self._forecast.effort_left / self.effort
        return Estimate(1 - self._open_at_start * left / (1 + left), left)

    def start(self, slot: int) -> bool:
        """Give the slot a task, if a cube is waiting or its solver should load ahead of one."""
        if not (self.frontier.waiting or self._should_preload(slot)):
            return False
        lane = self._lanes[slot] = self._next_lane(slot)
        job = self._job(lane)
        self._workers.submit(slot, job, self._task(lane, job.config))
        return True

    def settle(self, slot: int, outcome: Outcome) -> Settled:
        self._pace.note(outcome)
        self.effort += outcome.effort
        lane = self._lanes[slot]
        cubes = self.frontier.settle(lane, outcome.remaining)
        self._is_split = self._is_split or any(cube.path for cube in cubes)
        self._forecast.note(lane, cubes, outcome.effort, self.frontier.ahead_of(lane))
        cells = self.encoding.cells.decode(outcome.models) if outcome.models else None
        if not self._journal.is_kept:
            return Settled(cells)
        return Settled(cells, {**{c.path: None for c in cubes}, **as_items(outcome.remaining)})

    def give_back(self, slot: int) -> None:
        self.frontier.give_back(self._lanes[slot])

    def beat(self, best: int) -> None:
        """What was refuted stays refuted."""
        levels, old = self.encoding.levels, self._objective
        # A smaller counter is worth more than what the solvers have learned.
        if old is not None and 2 * abs(best - old.best) < len(levels):
            self._units = (levels[abs(best - old.best)],)
            return
        self._objective = Objective(self._goal is Goal.MAXIMIZE, best)
        self.encoding = encode(self._query, self._settings, self._objective, self._check_time)
        self._clauses, self._units = self.encoding.formula.packed(), ()
        self.close()

    def close(self) -> None:
        while self._jobs:
            self._workers.forget(self._jobs.popitem()[1])

    def _next_lane(self, slot: int) -> int:
        """Lanes work through the one tree from opposite ends, which costs little and finds more.

        Each slot has its own, but a single core takes turns on two.
        """
        chosen = self._settings.solver or self._settings.choose or self._settings.branching
        if chosen or self._goal.lists or not self.encoding.ordered or self._workers.slots() != [0]:
            return slot
        return _SECOND_LANE if self._lanes.get(slot) == slot and self.frontier.waiting > 1 else slot

    def _job(self, lane: int) -> Job:
        is_opposite = lane in (_SECOND_LANE, *self._workers.slots()[tuning.FROM_THE_OTHER_END])
        alive_first = is_opposite != (self._goal is Goal.MAXIMIZE)
        config = solver_config(self._settings, self.encoding.ordered, alive_first)
        if config not in self._jobs:
            self._jobs[config] = new_job(self.encoding, config, self._clauses)
        return self._jobs[config]

    def _task(self, lane: int, config: SolverConfig) -> Task:
        slots, frontier, lists = len(self._workers.slots()), self.frontier, self._goal.lists
        alone = slots == 1 and not (lists or self._journal.wants_short_tasks or config.ordered)
        if not self._incremental or (alone and self._settings.solver):
            return Task(tuple(frontier.take(lane)), units=self._units)
        given = task_budget(slots, frontier.busy, frontier.waiting, self.effort)
        cubes = frontier.take(lane, given.cubes if config.ordered else 1, given.own)
        conflicts = self._pace.conflicts_in(given.effort)
        split_after: int | None = conflicts
        if config.ordered:
            split_after = self._pace.conflicts_in(given.split_after)
        elif alone:
            split_after = None
        elif frontier.waiting >= slots - 1 and not lists:
            split_after = self._pace.conflicts_in(min(self.effort / slots, tuning.NATIVE_SPLIT))
        wanted = tuning.MODELS_PER_TASK if lists else 1
        preemption = given.preemption if config.ordered else None
        return Task(tuple(cubes), conflicts, split_after, wanted, self._units, preemption)

    def _should_preload(self, slot: int) -> bool:
        """A second core may load its solver while the first makes the first split."""
        is_worth_it = self._clauses.clause_count in tuning.PRELOADED_CLAUSES
        return slot == 1 and slot not in self._lanes and self._incremental and is_worth_it

    def _first_cubes(self) -> list[Cube]:
        slots = len(self._workers.slots())
        if self._incremental or (slots == 1 and not self._journal.wants_short_tasks):
            return [Cube()]
        depth = min(
            (tuning.BLIND_CUBES_PER_SLOT * max(slots, 2) - 1).bit_length(), self.encoding.shown
        )
        return [Cube("".join(bits), 0.5**depth) for bits in product("01", repeat=depth)]
