"""The complete search, by cube and conquer. Only this may say `none`. See docs/search.md."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product

from satlife.encode.encoder import encode
from satlife.encode.population import Objective
from satlife.query import Question, Settings
from satlife.sat.pool import Workers
from satlife.sat.tasks import Cube, Job, Outcome, Setting, Task
from satlife.search.frontier import Frontier
from satlife.search.goal import Goal
from satlife.search.journal import Journal
from satlife.search.pace import SECOND, Pace, new_job
from satlife.search.plan import chosen_backend, solver_setting

_FIRST_TASK = SECOND // 40
_LONGEST_TASK = SECOND // 2
_MODELS_PER_TASK = 256
# A solver with its own heuristic loses by a split, so it gets one only when it has run this long.
_NATIVE_SPLIT = 20 * SECOND
_BLIND_CUBES_PER_SLOT = 4


class CompleteSearch:
    def __init__(
        self,
        question: Question,
        settings: Settings,
        goal: Goal,
        workers: Workers,
        journal: Journal,
        check_time: Callable[[], None],
    ) -> None:
        self._question, self._settings, self._goal = question, settings, goal
        self._workers, self._check_time = workers, check_time
        self._keeps_cubes = journal.keeps_cubes
        self._incremental = chosen_backend(settings).incremental
        self.encoding = encode(question, settings, None, check_time)
        self._clauses = self.encoding.formula.packed()
        self._jobs: dict[Setting, Job] = {}
        self._objective: Objective | None = None
        self._units: tuple[int, ...] = ()
        self._pace = Pace()
        self.effort = 0
        self.cubes_done = 0
        fresh = self._first_cubes()
        saved = journal.open_cubes(self._fingerprint, fresh)
        self.resumed = saved is not None
        self.frontier = Frontier(fresh if saved is None else saved)
        self._open_at_start = self.frontier.open_share

    def work_left(self) -> float | None:
        """An estimate, as a multiple of the work done in this run."""
        left = self.frontier.open_share
        done = self._open_at_start - left
        return left / done if done > 1e-12 else None

    def start(self, slot: int) -> bool:
        """Give the slot a task, if a cube is waiting."""
        cube = self.frontier.take(slot)
        if cube is None:
            return False
        job = self._job(slot)
        self._workers.submit(slot, job, self._task(cube, job.setting))
        return True

    def settle(self, slot: int, outcome: Outcome) -> Cube:
        self._pace.note(outcome)
        self.effort += outcome.effort
        self.cubes_done += 1
        return self.frontier.settle(slot, outcome.remaining)

    def beat(self, best: int) -> None:
        """From now on, look only beyond this population. What was refuted stays refuted."""
        levels, old = self.encoding.levels, self._objective
        # A smaller counter is worth more than what the solvers have learned.
        if old is not None and 2 * abs(best - old.best) < len(levels):
            self._units = (levels[abs(best - old.best)],)
            return
        self._objective = Objective(self._goal is Goal.MAXIMIZE, best)
        self.encoding = encode(self._question, self._settings, self._objective, self._check_time)
        self._clauses, self._units = self.encoding.formula.packed(), ()
        self.close()

    def close(self) -> None:
        while self._jobs:
            self._workers.forget(self._jobs.popitem()[1])

    def _job(self, slot: int) -> Job:
        # Slots work through the one tree from opposite ends, which costs nothing and finds more.
        alive_first = slot % 2 != (self._goal is Goal.MAXIMIZE)
        setting = solver_setting(self._settings, self.encoding.ordered, alive_first)
        if setting not in self._jobs:
            self._jobs[setting] = new_job(self.encoding, setting, self._clauses)
        return self._jobs[setting]

    def _task(self, cube: Cube, setting: Setting) -> Task:
        slots = len(self._workers.slots())
        lists = self._goal.lists
        alone = slots == 1 and not (lists or self._keeps_cubes or setting.ordered)
        if not self._incremental or (alone and self._settings.solver):
            return Task(cube, units=self._units)
        effort = min(max(self.effort // (8 * slots), _FIRST_TASK), _LONGEST_TASK)
        conflicts = self._pace.conflicts_in(effort)
        split_after: int | None = conflicts
        if setting.ordered:
            split_after = self._pace.conflicts_in(_FIRST_TASK)
        elif alone:
            split_after = None
        elif self.frontier.waiting >= slots - 1 and not lists:
            split_after = self._pace.conflicts_in(min(self.effort / slots, _NATIVE_SPLIT))
        return Task(cube, conflicts, split_after, _MODELS_PER_TASK if lists else 1, self._units)

    def _first_cubes(self) -> list[Cube]:
        slots = len(self._workers.slots())
        if self._incremental or (slots == 1 and not self._keeps_cubes):
            return [Cube()]
        depth = min((_BLIND_CUBES_PER_SLOT * max(slots, 2) - 1).bit_length(), self.encoding.shown)
        return [Cube("".join(bits), 0.5**depth) for bits in product("01", repeat=depth)]

    def _fingerprint(self) -> str:
        import hashlib

        digest = hashlib.sha256(self.encoding.cells.literals.tobytes())
        for width, literals in self._clauses.blocks:
            digest.update(b"%d %d " % (width, len(literals)))
            digest.update(literals)
        return digest.hexdigest()
