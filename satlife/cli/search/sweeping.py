"""Running a sweep for a command, to its exit code."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from contextlib import ExitStack, closing

from satlife.cli.report import Exit
from satlife.cli.search.resources import Resources
from satlife.cli.search.sweep_report import SweepReport, check_formats
from satlife.errors import SearchTimeout, SolverError
from satlife.search.loop import Progress
from satlife.search.request import Request
from satlife.search.sweep.table import Sweep
from satlife.view.progress import ProgressLine


def run_sweep(
    request: Request,
    state: str | None,
    scheduler: str | None,
    as_json: bool,
    as_csv: bool,
    output: str | None,
    inputs: Iterable[str | None] = (),
) -> Exit:
    check_formats(as_json, as_csv)
    sweep = Sweep(request)
    with ExitStack() as stack:
        resources = Resources(stack, request, state, scheduler)
        report = SweepReport(sweep, as_json, as_csv, resources.open_output(output, inputs))
        stopped = Exit.TIMEOUT
        try:
            # What is finished costs nothing, and may imply the rest.
            for index in sorted(sweep.cheapest_first(), key=lambda i: not resources.is_finished(i)):
                if not resources.is_finished(index):
                    resources.deadline.check()
                if sweep.infer(index) or _search(sweep, index, resources, report):
                    report.show(index)
        except SearchTimeout:
            pass
        except KeyboardInterrupt:
            stopped = Exit.INTERRUPTED
        except SolverError:
            if not as_json:
                report.finish("failed")  # what was decided before still holds
            raise
        return Exit[report.finish(stopped.name.lower()).upper()]


def _search(sweep: Sweep, index: int, resources: Resources, report: SweepReport) -> bool:
    """Whether the item was decided in the time that it may have."""
    line = ProgressLine(sys.stderr)
    resources.clear_progress = line.clear
    deadline = resources.deadline.within(sweep.request.timeout_each)

    def show(progress: Progress) -> None:
        line.update(*progress, report.name(index))

    answers = []
    try:
        with resources.search(index, deadline, show) as search, closing(search.batches()) as found:
            answers = [answer for batch in found for answer in batch]
    except SearchTimeout:
        return False
    finally:
        line.clear()
    sweep.decide(index, answers[0] if answers else None, deadline.elapsed())
    return True
