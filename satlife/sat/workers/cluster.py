"""`Workers` on dask.distributed: a slot for each thread of each worker, while that worker lives."""

from __future__ import annotations

import pickle
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from satlife.errors import InputError, SolverError, quoted
from satlife.sat.tasks import AnyJob, AnyTask, Outcome
from satlife.sat.workers.dask_link import SECONDS_TO_CONNECT, VERSION, Call, DaskLink

_SECONDS_BETWEEN_ROLL_CALLS = 0.25
# A batch system ends a job by signalling all its processes, so a solver may die before its worker.
_TRIES = 4


@dataclass
class _Worker:
    address: str
    threads: int
    session: Call
    is_ready: bool = False
    bulks: set[str] = field(default_factory=set)  # those that it is known to have
    dropped_bulks: set[str] = field(default_factory=set)


@dataclass
class _Slot:
    worker: _Worker
    thread: int
    jobs: set[str] = field(default_factory=set)
    dropped_jobs: set[str] = field(default_factory=set)
    call: Call | None = None


@dataclass
class _Bulk:
    data: object  # held, so that its id stays its own
    shared: Call
    jobs: set[str] = field(default_factory=set)


class _Order(NamedTuple):
    slot: int
    bulk: str
    work: tuple[str, str]  # the job and the task


class Cluster:
    """`most` bounds the slots. A number is never used twice: a slot that has lost its task comes
    back under another."""

    def __init__(
        self, address: str, most: int | None = None, notify: Callable[[str], None] = lambda _: None
    ) -> None:
        self._link = DaskLink(address)
        self._most, self._notify = most, notify
        self._workers: dict[str, _Worker] = {}
        self._slots: dict[int, _Slot] = {}
        self._numbers = count()
        self._bulks: dict[int, _Bulk] = {}  # by id: jobs share them
        self._orders: dict[Call, _Order] = {}
        self._failures: Counter[tuple[str, str]] = Counter()
        self._next_roll_call = 0.0
        try:
            self._greet()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._link.close()

    def slots(self) -> list[int]:
        return list(self._slots)

    def submit(self, slot: int, job: AnyJob, task: AnyTask) -> None:
        place = self._slots[slot]
        worker = place.worker
        if id(job.bulk) not in self._bulks:
            shared = self._link.share(pickle.dumps(job.bulk))
            self._bulks[id(job.bulk)] = _Bulk(job.bulk, shared)
        bulk = self._bulks[id(job.bulk)]
        bulk.jobs.add(job.key)
        key, bare = bulk.shared.key, job.with_bulk(None)
        order = pickle.dumps((worker.dropped_bulks, place.dropped_jobs, key, bare, task))
        data = None if key in worker.bulks else bulk.shared
        arguments = worker.session.key, place.thread, order, data
        place.call = self._link.call(worker.address, "run_task", *arguments)
        self._orders[place.call] = _Order(slot, key, (job.key, task.name))
        place.jobs.add(job.key)
        worker.dropped_bulks, place.dropped_jobs = set(), set()

    def wait(self, seconds: float) -> list[tuple[int, Outcome]]:
        if time.monotonic() >= self._next_roll_call and self._roll_call():
            seconds = 0
        outcomes = []
        for call in self._link.ended(min(seconds, _SECONDS_BETWEEN_ROLL_CALLS)):
            if order := self._orders.get(call):
                self.cancel(order.slot)
                if outcome := self._outcome(call, order):
                    outcomes.append((order.slot, outcome))
            else:
                self._admit(call)
        return outcomes

    def cancel(self, slot: int) -> None:
        place = self._slots.get(slot)
        if place and place.call:
            self._link.release(place.call)
            del self._orders[place.call]
            place.call = None

    def forget(self, job: AnyJob) -> None:
        for place in self._slots.values():
            if job.key in place.jobs:
                place.jobs.remove(job.key)
                place.dropped_jobs.add(job.key)
        if bulk := self._bulks.get(id(job.bulk)):
            bulk.jobs.discard(job.key)
            if not bulk.jobs:
                self._link.release(self._bulks.pop(id(job.bulk)).shared)
                for worker in self._workers.values():
                    worker.bulks.discard(bulk.shared.key)
                    worker.dropped_bulks.add(bulk.shared.key)

    def _greet(self) -> None:
        """Hear from the workers that are there already, so that a wrong one is refused at once."""
        give_up = time.monotonic() + SECONDS_TO_CONNECT
        self._roll_call()
        if not self._workers:
            self._say_idle()
        while time.monotonic() < give_up and not all(w.is_ready for w in self._workers.values()):
            self.wait(_SECONDS_BETWEEN_ROLL_CALLS)

    def _roll_call(self) -> bool:
        """Whether a worker has gone."""
        self._next_roll_call = time.monotonic() + _SECONDS_BETWEEN_ROLL_CALLS
        present = self._link.workers()
        gone = [worker for worker in self._workers.values() if worker.address not in present]
        for worker in gone:
            self._dismiss(worker)
        if gone and not present:
            self._say_idle()
        for address, threads in present.items():
            if self._most is not None:
                threads = min(threads, self._most - sum(w.threads for w in self._workers.values()))
            if address not in self._workers and threads > 0:
                session = self._link.call(address, "open_session", threads)
                self._workers[address] = _Worker(address, threads, session)
        return bool(gone)

    def _admit(self, call: Call) -> None:
        worker = next((w for w in self._workers.values() if w.session is call), None)
        if worker is None:
            return  # the call was cancelled
        if call.error:
            self._fail(("session", worker.address), worker, call.error)
            self._dismiss(worker)
            return
        self._check_version(worker, call)
        worker.is_ready = True
        self._slots |= {next(self._numbers): _Slot(worker, n) for n in range(worker.threads)}

    def _outcome(self, call: Call, order: _Order) -> Outcome | None:
        worker = self._slots[order.slot].worker
        fault = call.error
        if fault is None:
            self._check_version(worker, call)
            if call.result[1] is None:  # a new process has the address of the old one
                self._dismiss(worker)
                return None
            if not isinstance(reply := pickle.loads(call.result[1]), SolverError):
                if any(order.bulk == f.shared.key for f in self._bulks.values()):
                    worker.bulks.add(order.bulk)
                self._failures.pop(order.work, None)
                return reply  # type: ignore[no-any-return]
            fault = reply
        self._fail(order.work, worker, fault)
        self._slots[next(self._numbers)] = self._slots.pop(order.slot)
        return None

    def _fail(self, work: tuple[str, str], worker: _Worker, error: BaseException) -> None:
        self._link.workers()  # raises if it is the scheduler that failed
        self._failures[work] += 1
        if self._failures[work] >= _TRIES:
            cause = error if isinstance(error, SolverError) else quoted(repr(error), 300)
            raise SolverError(
                f"a task failed {_TRIES} times, last on {quoted(worker.address)}: {cause}"
            )

    def _dismiss(self, worker: _Worker) -> None:
        for slot in [slot for slot, place in self._slots.items() if place.worker is worker]:
            self.cancel(slot)
            del self._slots[slot]
        self._link.release(self._workers.pop(worker.address).session)

    def _check_version(self, worker: _Worker, call: Call) -> None:
        if (version := call.result[0]) != VERSION:
            has = "no satlife" if version is None else f"satlife {quoted(version)}"
            raise InputError(
                f"the worker {quoted(worker.address)} has {has}, and this is {VERSION}; "
                "install the same version on every worker"
            )

    def _say_idle(self) -> None:
        self._notify(f"Waiting: {self._link.name} has no workers.")
