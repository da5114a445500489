"""satlife status: the progress and results in a state, whether or not its search is running."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import MISSING, fields
from typing import TYPE_CHECKING, Any

from satlife.cli.options import Csv, StatePath
from satlife.cli.output import Json
from satlife.cli.report import Exit, summarise
from satlife.errors import InputError
from satlife.query import BaseQuery, query_to_json
from satlife.search.request import Request
from satlife.view.progress import duration

if TYPE_CHECKING:
    from satlife.search.state.saved import SavedJournal, State
    from satlife.verify import Answer

_LONGEST_VALUE = 60


def status(path: StatePath, as_json: Json = False, as_csv: Csv = False) -> None:
    """Show the progress and results of a saved search or sweep, also while it runs."""
    from satlife.search.state.saved import State

    with closing(State(path, writing=False)) as state:
        request = state.request()
        if request.is_sweep and not request.until_found:
            _show_sweep(state, request, as_json, as_csv)
        elif as_csv:
            raise InputError("--csv is for sweeps, and this state holds a single search")
        elif request.until_found:
            _show_attempts(state, request, as_json)
        else:
            _show_search(state, request, as_json)


def _show_search(state: State, request: Request, as_json: bool) -> None:
    from satlife.cli.search.printer import Printer, show_partial
    from satlife.search.results import Results

    # In this order, a search that ends meanwhile is not shown as finished with answers missing.
    running, journal = state.is_running(), state.journal(0)
    tally, cubes = journal.tally, journal.open_count()
    results = Printer(request.query, request.goal, None, as_json, sys.stdout)
    count, best = 0, None
    for answers in _answers(request, request.query, journal):
        results.show(answers)
        count, best = count + len(answers), answers[-1].score
    word = ("found" if count else "none") if tally.finished else _unfinished(running)
    facts: dict[str, Any] = {
        "status": word,
        "count": count,
        "goal": request.goal.value,
        "fraction": 1 if tally.finished else tally.fraction,
        "open_cubes": cubes,
        "tasks": tally.tasks,
        "solver_seconds": round(tally.seconds, 3),
    }
    if request.goal.optimises and count:
        facts |= {request.query.measure: best, "optimal": tally.finished}
    kept = Results(request.query, request.goal)
    kept.recall_partial(journal)
    if kept.partial and word != "found":
        facts |= show_partial(kept.partial, as_json)
    done = "finished" if tally.finished else f"about {min(tally.fraction, 0.999):.1%}"
    lines = (
        f"Query:    {_in_words(request.query)}",
        f"Goal:     {request.goal.value}",
        f"Status:   {word}{'' if tally.finished else ', undecided'}",
        f"Progress: {done}; {cubes:,} cubes open, {tally.tasks:,} tasks done",
        f"Work:     {duration(tally.seconds)} in solvers",
        f"Answers:  {count:,}"
        + (f"; best {request.query.measure} {best}" if "optimal" in facts else ""),
    )
    summarise(Exit.FOUND, as_json, "\n".join(lines), **facts, query=query_to_json(request.query))


def _show_attempts(state: State, request: Request, as_json: bool) -> None:
    from satlife.cli.search.printer import Printer, show_partial
    from satlife.search.attempts import name_of
    from satlife.search.results import Results

    running, count, lines, partials = state.is_running(), 0, [], []
    verdicts = dict.fromkeys(("none", "undecided"), 0)
    for index, item in enumerate(request.items):
        query, journal = item.query, state.journal(index)
        assert query is not None
        results, printer = (
            Results(query, request.goal),
            Printer(query, request.goal, None, as_json, sys.stdout),
        )
        for answers in results.recall(journal.earlier_answers()):
            printer.show(answers)
        results.recall_partial(journal)
        partials += [results.partial] if results.partial else []
        count += printer.count
        verdict = "found" if printer.count else "none" if journal.tally.finished else "undecided"
        verdicts[verdict] = verdicts.get(verdict, 0) + 1
        if journal.tally.tasks or journal.tally.finished:
            lines.append(f"{name_of(item)}: {verdict}")
    word = (
        "found"
        if count
        else "none"
        if not verdicts["undecided"]
        else "running"
        if running
        else "stopped"
    )
    facts: dict[str, Any] = {"status": word, "count": count, "none": verdicts["none"]}
    if partials and not count:
        facts |= show_partial(max(partials, key=lambda partial: partial.rows), as_json)
    summarise(Exit.FOUND, as_json, "\n".join([*lines, f"Status: {word}"]), **facts)


def _show_sweep(state: State, request: Request, as_json: bool, as_csv: bool) -> None:
    from satlife.cli.search.sweep_report import SweepReport
    from satlife.search.sweep.table import Sweep

    running, sweep = state.is_running(), Sweep(request)
    report = SweepReport(sweep, as_json, as_csv, sys.stdout)
    for index in sweep.cheapest_first():
        journal = state.journal(index)
        answers = next(_answers(request, sweep.query(index), journal), None)
        if answers or journal.tally.finished:
            sweep.decide(index, answers[0] if answers else None, journal.tally.seconds)
            report.show(index)
    report.finish(_unfinished(running))


def _answers(request: Request, query: BaseQuery, journal: SavedJournal) -> Iterator[list[Answer]]:
    from satlife.search.results import Results

    return Results(query, request.goal).recall(journal.earlier_answers())


def _unfinished(running: bool) -> str:
    return "running" if running else "stopped"


def _in_words(query: BaseQuery) -> str:
    """The fields that are not at their defaults."""
    data = query_to_json(query)
    parts = []
    for field in fields(query):
        value = data.get(field.name)
        if field.default is MISSING or field.default != getattr(query, field.name):
            text = value if isinstance(value, str) else json.dumps(value)
            short = text if len(text) <= _LONGEST_VALUE else text[: _LONGEST_VALUE - 3] + "..."
            parts.append(f"{field.name.replace('_', ' ')} {short}")
    return f"{data['kind']}: {', '.join(parts)}"
