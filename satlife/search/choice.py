"""Which strategies a search runs."""

from __future__ import annotations

from satlife.query.kinds import part_of
from satlife.search.cubes.strategy import CubeAndConquer
from satlife.search.portfolio.strategy import Portfolio
from satlife.search.strategy import Context, Strategy


def choose_strategies(context: Context) -> list[Strategy]:
    """At least one is complete, and the first solves by SAT alone."""
    if own := part_of(context.query, "strategies"):
        return list(own(context))
    return sat_strategies(context)


def sat_strategies(context: Context) -> list[Strategy]:
    cubes = CubeAndConquer(context)
    chosen: list[Strategy] = [cubes]
    if not (context.goal.lists or context.settings.solver or context.settings.branching):
        if partials := part_of(context.query, "partials"):
            chosen.append(partials(context, cubes.encoding))
        chosen.append(Portfolio(context, cubes.encoding))
    return chosen
