"""Running a search for a command, from its options to its exit code."""

import os
import shlex
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing

import typer

from satlife.cli.compose import compose
from satlife.cli.interrupts import uninterrupted
from satlife.cli.options import (
    Asked,
    Fields,
    Output,
    Proof,
    Scheduler,
    State,
    Wanted,
    branching_options,
    encoding_options,
    goal_options,
    solver_options,
)
from satlife.cli.output import Json
from satlife.cli.report import Exit, note
from satlife.cli.search.resources import Resources
from satlife.errors import SearchTimeout
from satlife.search.request import CNF, DRAT, Item, Request


def search_command(read_query: Callable[..., Asked]) -> Callable[..., None]:
    """The command that solves the queries which `read_query` makes of its options."""

    def command(
        asked: Asked,
        wanted: Wanted,
        solving: Fields,
        branching: Fields,
        coding: Fields,
        as_json: Json = False,
        output: Output = None,
        state: State = None,
        scheduler: Scheduler = None,
        proof: Proof = None,
    ) -> None:
        settings, wanted = asked.settings(solving, branching, coding), wanted.resolved(asked)
        assert wanted.goal is not None
        items = (Item(asked.query, {}),)
        request = Request(items, wanted.goal, settings, limit=wanted.limit, proof=proof)
        raise typer.Exit(run_search(request, state, scheduler, as_json, output, asked.files))

    command.__doc__ = read_query.__doc__
    return compose(
        command,
        asked=read_query,
        wanted=goal_options,
        solving=solver_options,
        branching=branching_options,
        coding=encoding_options,
    )


def run_search(
    request: Request,
    state: str | None,
    scheduler: str | None,
    as_json: bool,
    output: str | None,
    inputs: Iterable[str | None] = (),
) -> Exit:
    with ExitStack() as stack:
        resources = Resources(stack, request, state, scheduler)
        stream, deadline = resources.open_output(output, inputs), resources.deadline

        from satlife.cli.search.printer import Printer

        results = Printer(request.query, request.goal, request.limit, as_json, stream)
        resources.clear_progress = results.close
        stopped = None
        with resources.search(0, deadline, results.show_progress) as search:
            try:
                with closing(results), closing(search.batches()) as batches:
                    for answers in batches:
                        with uninterrupted():
                            if not results.show(answers):
                                break
            except SearchTimeout:
                stopped = Exit.TIMEOUT
            except KeyboardInterrupt:
                stopped = Exit.INTERRUPTED
        outcome = results.summarise(stopped, deadline.elapsed())
    if not as_json:
        _say_what_is_kept(request, state, outcome)
    return outcome


def _say_what_is_kept(request: Request, state: str | None, outcome: Exit) -> None:
    if state is not None and outcome in (Exit.TIMEOUT, Exit.INTERRUPTED):
        note(f"To go on: satlife resume {shlex.quote(state)}")
    if request.proof is None:
        return
    if outcome is Exit.NONE or (outcome is Exit.FOUND and request.goal.optimises):
        files = (os.path.join(request.proof, name) for name in (CNF, DRAT))
        note(f"To check the proof: drat-trim {shlex.join(files)}")
    else:
        note("No proof was written.")
