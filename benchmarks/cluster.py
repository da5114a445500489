"""How well a search spreads over workers. See docs/long-searches.md.

    python benchmarks/cluster.py speedup "12 12 3 0 1"
    python benchmarks/cluster.py overhead
    python benchmarks/cluster.py record "12 12 3 0 1" --slots 1 --output one.jsonl
    python benchmarks/cluster.py record "12 12 3 0 1" --slots 256 --output many.jsonl
    python benchmarks/cluster.py simulate many.jsonl --baseline one.jsonl

Use a query without an answer, so that all of its cubes are searched. Every step leaves out the
portfolio, which proves nothing. Dask runs on 127.0.0.1 only.
"""

from __future__ import annotations

import argparse
import heapq
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import typer

from satlife.cli.find import read_question
from satlife.cli.words import protect_negative_numbers
from satlife.query import Question, Settings
from satlife.sat.cluster import Cluster
from satlife.sat.pool import Pool, Workers, available_cores
from satlife.sat.tasks import Clauses, Cube, Job, Outcome, Setting, Task
from satlife.search.engine import Search
from satlife.search.frontier import Frontier
from satlife.search.goal import Goal
from satlife.search.journal import Journal

RECORDING_FORMAT = 1
WITHOUT_PORTFOLIO = Settings(branching="ordered")


def parse(words: str) -> Question:
    app = typer.Typer()
    app.command()(read_question)
    arguments = protect_negative_numbers(words.split())
    return typer.main.get_command(app).main(arguments, standalone_mode=False).question


def refute(words: str, workers: Workers, journal: Journal | None = None) -> float:
    question, start = parse(words), time.perf_counter()
    if list(Search(question, WITHOUT_PORTFOLIO, Goal.FIRST, workers, journal=journal).batches()):
        sys.exit(f"{words} has an answer; choose a query that has none")
    return time.perf_counter() - start


@contextmanager
def dask_cluster(workers: int, threads: int = 1) -> Iterator[tuple[Cluster, int]]:
    """Real processes on this machine, and the scheduler's process id."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))

        def start(*words: str) -> int:
            loopback = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"
            file = "--scheduler-file", str(folder / "scheduler.json")
            command = [sys.executable, "-m", "dask", *words, *loopback.split(), *file]
            process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process.pid

        scheduler = start("scheduler", "--port", "0")
        for _ in range(workers):
            start("worker", "--no-nanny", f"--nthreads={threads}", f"--local-directory={folder}")
        for _ in range(600):
            time.sleep(0.1)
            if (file := folder / "scheduler.json").exists() and file.read_text().endswith("}"):
                break
        cluster = stack.enter_context(closing(Cluster(json.loads(file.read_text())["address"])))
        while len(cluster.slots()) < workers * threads:
            cluster.wait(0.1)
        yield cluster, scheduler


def speedup(query: str, repeat: int) -> None:
    seconds: dict[tuple[str, int], float] = {}
    for count in (1, 2):
        with Pool(count) as pool:
            seconds["local", count] = statistics.median(refute(query, pool) for _ in range(repeat))
        with dask_cluster(count) as (cluster, _):
            times = [refute(query, cluster) for _ in range(repeat)]
            seconds["Dask", count] = statistics.median(times)
    print(f"{query}: median of {repeat}\n\n| workers | seconds | speed-up |\n|---|---|---|")
    for (kind, count), each in sorted(seconds.items(), key=lambda item: item[0][0] == "Dask"):
        print(f"| {count} {kind} | {each:.1f} | {seconds['local', 1] / each:.2f} |")


def overhead(tasks: int = 2000) -> None:
    """The two costs that `simulate` charges, from tasks that take no time to solve."""
    import psutil

    job = Job("nothing", Clauses(0, ()), Setting("minisat22"), 0, ())

    def run(cluster: Cluster, slots: Sequence[int], count: int) -> None:
        for slot in slots:
            cluster.submit(slot, job, Task())
        for done in range(count):
            while not ended:
                ended.extend(cluster.wait(1))
            slot = ended.popleft()[0]
            if done < count - len(slots):
                cluster.submit(slot, job, Task())

    ended: deque[tuple[int, Outcome]] = deque()
    with dask_cluster(2, threads=16) as (cluster, scheduler):
        run(cluster, cluster.slots(), 100)
        start = time.perf_counter()
        run(cluster, cluster.slots()[:1], tasks // 10)
        print(f"round trip of a task: {(time.perf_counter() - start) / tasks * 10_000:.1f} ms")
        processes = {"client": psutil.Process(), "scheduler": psutil.Process(scheduler)}
        before = {name: sum(process.cpu_times()[:2]) for name, process in processes.items()}
        run(cluster, cluster.slots(), tasks)
        for name, process in processes.items():
            spent = sum(process.cpu_times()[:2]) - before[name]
            print(f"{name}'s CPU for a task: {spent / tasks * 1000:.2f} ms")


class Shared:
    """Many slots that take turns on a few cores. Each has its own solver, as on a cluster, so the
    recording pays for all that one slot learns and the others have to learn again."""

    def __init__(self, pool: Pool, slots: int) -> None:
        self._pool, self._slots = pool, slots
        self._queues: dict[int, deque[tuple[int, Job, Task]]] = {c: deque() for c in pool.slots()}

    def slots(self) -> list[int]:
        return list(range(self._slots))

    def submit(self, slot: int, job: Job, task: Task) -> None:
        queue = self._queues[core := slot % len(self._queues)]
        queue.append((slot, job._replace(key=f"{job.key} {slot}"), task))
        if len(queue) == 1:
            self._pool.submit(core, *queue[0][1:])

    def wait(self, seconds: float) -> list[tuple[int, Outcome]]:
        ended = []
        for core, outcome in self._pool.wait(seconds):
            queue = self._queues[core]
            ended.append((queue.popleft()[0], outcome))
            if queue:
                self._pool.submit(core, *queue[0][1:])
        return ended

    def cancel(self, slot: int) -> None:
        """Only the end of a search cancels, and closing the pool sees to that."""

    def forget(self, job: Job) -> None:
        """As `cancel`."""


class Recorder(Journal):
    """A line for each task: its time, and the task that left its cube open."""

    keeps_cubes = True

    def __init__(self, file: TextIO) -> None:
        self._file, self._count = file, 0
        self._origins: dict[str, tuple[int, int]] = {}

    def record(
        self, answers: Any, cube: Cube | None, remaining: list[Cube], seconds: float
    ) -> None:
        assert cube is not None
        parent, place = self._origins.pop(cube.path, (None, 0))
        task = {"parent": parent, "place": place, "share": cube.share, "seconds": round(seconds, 5)}
        print(json.dumps(task), file=self._file)
        self._origins |= {part.path: (self._count, n) for n, part in enumerate(remaining)}
        self._count += 1


def record(query: str, slots: int, output: str) -> None:
    with open(output, "w") as file, Pool(min(slots, available_cores())) as pool:
        print(json.dumps({"format": RECORDING_FORMAT, "query": query, "slots": slots}), file=file)
        seconds = refute(query, Shared(pool, slots), Recorder(file))
        print(json.dumps({"complete": True}), file=file)
    print(f"recorded {query} for {slots} slots in {seconds:.0f} s")


class Recording(NamedTuple):
    query: str
    slots: int
    seconds: list[float]
    children: dict[int | None, list[Cube]]  # a cube's path is the number of its task

    @staticmethod
    def read(path: str) -> Recording:
        header, *tasks = map(json.loads, Path(path).read_text().splitlines())
        if header.get("format") != RECORDING_FORMAT or tasks[-1:] != [{"complete": True}]:
            sys.exit(f"{path} is not a complete recording of format {RECORDING_FORMAT}")
        del tasks[-1]
        children: dict[int | None, list[Cube]] = {}
        for number, task in sorted(enumerate(tasks), key=lambda pair: pair[1]["place"]):
            children.setdefault(task["parent"], []).append(Cube(str(number), task["share"]))
        return Recording(header["query"], header["slots"], [t["seconds"] for t in tasks], children)


def replay(recording: Recording, workers: int, round_trip: float, serial: float) -> float:
    """The search's own way of handing out cubes, on a simulated clock. The client deals with one
    task at a time, each for `serial` seconds."""
    frontier, idle = Frontier(recording.children[None]), list(range(workers))
    running: list[tuple[float, int, int]] = []
    now = 0.0
    while frontier:
        while idle and (cube := frontier.take(idle[-1])):
            now, task = now + serial, int(cube.path)
            heapq.heappush(running, (now + round_trip + recording.seconds[task], idle.pop(), task))
        end, slot, task = heapq.heappop(running)
        now = max(now, end)
        frontier.settle(slot, recording.children.get(task, []))
        idle.append(slot)
    return now


def simulate(
    recording: str, baseline: str | None, workers: str, round_trip: float, serial: float
) -> None:
    tasks = Recording.read(recording)
    alone = Recording.read(baseline or recording)
    if alone.query != tasks.query:
        sys.exit("the baseline is a recording of another query")
    work, useful = sum(tasks.seconds), sum(alone.seconds)
    chain = replay(tasks, len(tasks.seconds), 0, 0)
    print(f"{tasks.query}: {len(tasks.seconds):,} tasks, recorded for {tasks.slots} slots")
    print(f"work: {work:.0f} s, against {useful:.0f} s for {alone.slots}")
    print(f"longest chain of tasks: {chain:.1f} s\n")
    print("| workers | seconds | speed-up | efficiency | with no overhead |\n|---|---|---|---|---|")
    for count in map(int, workers.split(",")):
        seconds, ideal = (
            replay(tasks, count, *costs) for costs in ((round_trip / 1000, serial / 1000), (0, 0))
        )
        shares = " | ".join(f"{useful / each / count:.0%}" for each in (seconds, ideal))
        print(f"| {count} | {seconds:.1f} | {useful / seconds:.1f} | {shares} |")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    steps = {f: commands.add_parser(f.__name__) for f in (speedup, overhead, record, simulate)}
    for function, step in steps.items():
        step.set_defaults(step=function)
    for function in (speedup, record):
        steps[function].add_argument("query", help="the words of `satlife find`, in quotes")
    steps[speedup].add_argument("--repeat", type=int, default=3)
    steps[record].add_argument("--slots", type=int, default=1, help="size the tasks for this many")
    steps[record].add_argument("--output", required=True)
    steps[simulate].add_argument("recording")
    steps[simulate].add_argument("--baseline", help="the recording whose work counts as useful")
    steps[simulate].add_argument("--workers", default="16,256")
    steps[simulate].add_argument("--round-trip", type=float, default=11, help="ms; see overhead")
    steps[simulate].add_argument("--serial", type=float, default=1.8, help="ms; see overhead")
    arguments = vars(parser.parse_args())
    arguments.pop("step")(**arguments)


if __name__ == "__main__":
    main()
