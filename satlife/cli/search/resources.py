"""What a request runs on: its workers, its state and its proofs."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, TextIO

from satlife.cli.output import open_stream
from satlife.cli.report import note
from satlife.errors import InputError
from satlife.sat.deadline import Deadline
from satlife.sat.workers.local import Pool, Workers
from satlife.search.plan import check_request, job_count
from satlife.search.request import Request

if TYPE_CHECKING:
    from satlife.search.loop import Progress, Search
    from satlife.search.state.saved import State

_QUIET_SECONDS = 5


class Resources:
    """All that can be refused is refused here, before any search starts. `stack` closes them."""

    def __init__(
        self, stack: ExitStack, request: Request, state: str | None, scheduler: str | None
    ) -> None:
        self.request, self._stack, self._state_path = request, stack, state
        self.deadline = Deadline(request.settings.timeout)
        self.clear_progress: Callable[[], None] = lambda: None
        self._on_cluster = scheduler is not None
        self._check()
        self._workers: Workers
        if scheduler is None:
            # The prover has a core to itself.
            size = job_count(request.settings) - (request.proof is not None)
            self._workers = pool = stack.enter_context(Pool(size))
            if size:
                pool.warm_up(0)  # it boots while numpy loads
        self._state = None if state is None else self._open_state(state)
        if scheduler is not None:
            from satlife.sat.workers.cluster import Cluster

            cluster = Cluster(scheduler, request.settings.jobs, self.notify)
            self._workers = stack.enter_context(closing(cluster))

    def notify(self, message: str) -> None:
        self.clear_progress()
        note(message)

    def open_output(self, path: str | None, inputs: Iterable[str | None]) -> TextIO:
        return self._stack.enter_context(open_stream(path, [*inputs, self._state_path]))

    def is_finished(self, item: int) -> bool:
        """Whether an earlier run saw this search to its end."""
        return self._state is not None and self._state.journal(item).tally.finished

    @contextmanager
    def search(
        self, item: int, deadline: Deadline, on_progress: Callable[[Progress], None]
    ) -> Iterator[Search]:
        from satlife.search.loop import Progress, Search
        from satlife.search.state.journal import Journal

        request = self.request
        query = request.items[item].query
        assert query is not None
        journal = self._state.journal(item, self.notify) if self._state else Journal()
        journal.wants_short_tasks |= self._on_cluster
        latest = Progress(0, 0, None)

        def report(progress: Progress) -> None:
            nonlocal latest
            on_progress(latest := progress)

        # The search itself is silent while it encodes.
        deadline.on_check = lambda: on_progress(latest._replace(seconds=deadline.elapsed()))
        with ExitStack() as stack:
            prover = None
            if (directory := request.proof_directory(item)) is not None:
                from satlife.search.proof import Prover

                aim = query, request.settings, request.goal, directory
                prover = stack.enter_context(closing(Prover(*aim, again=self.is_finished(item))))
            yield Search(
                query,
                request.settings,
                request.goal,
                self._workers,
                deadline=deadline,
                journal=journal,
                prover=prover,
                on_progress=self._announcing_proof(report) if prover else report,
            )

    def _announcing_proof(self, show: Callable[[Progress], None]) -> Callable[[Progress], None]:
        """Otherwise the progress line would stand at its end for as long as the proof takes."""
        said = False

        def on_progress(progress: Progress) -> None:
            nonlocal said
            if not said and progress.fraction == 1 and progress.seconds > _QUIET_SECONDS:
                said = True
                self.notify("The search is over. Waiting for its proof, which runs on one core.")
            show(progress)

        return on_progress

    def _check(self) -> None:
        request = self.request
        for index, item in enumerate(request.items):
            if item.query is None:
                continue
            check_request(item.query, request.settings)
            if (directory := request.proof_directory(index)) is not None:
                from satlife.search.proof import check_directory, check_provable

                check_provable(request.settings, request.goal)
                check_directory(directory, item.query, request.goal)

    def _open_state(self, path: str) -> State:
        from satlife.search.state.saved import State

        if path in ("", "-"):
            raise InputError("--state needs the name of a file")
        request = self.request
        state = self._stack.enter_context(closing(State(path, writing=True, may_be_new=True)))
        jobs = None if self._on_cluster else request.settings.jobs
        proof = request.proof and os.path.abspath(request.proof)
        state.adopt(replace(request, settings=replace(request.settings, jobs=jobs), proof=proof))
        return state
