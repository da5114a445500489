"""Running a search for a command, from its options to its exit code."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from typing import Annotated

import typer

from satlife.cli.compose import compose
from satlife.cli.options import (
    Asked,
    Fields,
    Json,
    Wanted,
    branching_options,
    encoding_options,
    goal_options,
    option,
    solver_options,
)
from satlife.cli.output import open_stream
from satlife.cli.report import Exit
from satlife.errors import SearchTimeout
from satlife.query import Settings
from satlife.sat.deadline import Deadline
from satlife.sat.pool import Pool
from satlife.search.plan import check_request, job_count


def search_command(read_question: Callable[..., Asked]) -> Callable[..., None]:
    """The command that solves the queries which `read_question` makes of its options."""

    def command(
        asked: Asked,
        wanted: Wanted,
        solving: Fields,
        branching: Fields,
        coding: Fields,
        as_json: Json = False,
        output: Annotated[
            str | None, option("Results", metavar="FILE", help="Write the results to this file.")
        ] = None,
    ) -> None:
        settings = asked.settings(solving, branching, coding)
        raise typer.Exit(run_search(asked, settings, wanted.resolved(asked), as_json, output))

    command.__doc__ = read_question.__doc__
    return compose(
        command,
        asked=read_question,
        wanted=goal_options,
        solving=solver_options,
        branching=branching_options,
        coding=encoding_options,
    )


def run_search(
    asked: Asked, settings: Settings, wanted: Wanted, as_json: bool, output: str | None
) -> Exit:
    assert wanted.goal is not None
    deadline = Deadline(settings.timeout)
    check_request(asked.question, settings)
    with ExitStack() as stack:
        stream = stack.enter_context(open_stream(output, asked.files))
        workers = stack.enter_context(Pool(job_count(settings)))
        workers.warm_up(0)  # it boots while numpy loads

        from satlife.cli.results import Results
        from satlife.search.engine import Search

        results = Results(asked.question, wanted.goal, wanted.limit, as_json, stream)
        search = Search(
            asked.question,
            settings,
            wanted.goal,
            workers,
            deadline=deadline,
            on_progress=results.show_progress,
        )
        stopped = None
        try:
            with closing(results), closing(search.batches()) as batches:
                for answers in batches:
                    if not results.show(answers):
                        break
        except SearchTimeout:
            stopped = Exit.TIMEOUT
        except KeyboardInterrupt:
            stopped = Exit.INTERRUPTED
        return results.summarise(stopped, deadline.elapsed())
