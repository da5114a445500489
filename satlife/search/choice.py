"""Which strategies a search runs."""

from __future__ import annotations

from contextlib import suppress

from satlife.query.kinds import part_of
from satlife.search.cubes.strategy import CubeAndConquer
from satlife.search.goal import Goal
from satlife.search.lookahead.choice import fit_for
from satlife.search.lookahead.fit import Unsuited
from satlife.search.portfolio.strategy import Portfolio
from satlife.search.strategy import Context, Strategy


def choose_strategies(context: Context) -> list[Strategy]:
    """At least one is complete, and the first solves by SAT alone."""
    if context.query.strict and context.goal is Goal.FIRST and not context.query.has_one_formula:
        # They must go on past an answer that is dropped. The loop ends at the first that is not.
        context = context._replace(goal=Goal.OBJECTS)
    chosen = list((part_of(context.query, "strategies") or sat_strategies)(context))
    with suppress(Unsuited):
        fit = fit_for(context.query, context.settings, context.goal, len(context.workers.slots()))

        from satlife.search.lookahead.narrower import Narrower
        from satlife.search.lookahead.strategy import LookAhead

        if context.goal is Goal.FIRST and (queries := fit.narrower()):
            chosen.append(Narrower(context, queries))
        chosen.append(LookAhead(context, fit))
    return chosen


def sat_strategies(context: Context) -> list[Strategy]:
    cubes = CubeAndConquer(context)
    chosen: list[Strategy] = [cubes]
    if not (context.goal.lists or context.settings.solver or context.settings.branching):
        if partials := part_of(context.query, "partials"):
            chosen.append(partials(context, cubes.encoding))
        chosen.append(Portfolio(context, cubes.encoding))
    return chosen
