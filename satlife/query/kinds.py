"""The kinds of query, and what each brings. Nothing else in the package tells them apart."""

from __future__ import annotations

from dataclasses import fields
from functools import cache
from pkgutil import resolve_name
from typing import Any, Literal

from satlife.errors import InputError, quoted
from satlife.query.base import BaseQuery
from satlife.query.constraints.reading import Constraint

# query:    a frozen dataclass derived from BaseQuery. Its fields are its stored form.
# lower:    (query, settings) -> Problem
# verifier: a module with the functions of verify.Verifier
# ladders:  (query) -> list[Ladder], the easier queries for the portfolio, if there are any
# sweep:    a module with the functions of search.sweep.table.Relations, if results imply others
# partials: (context, encoding) -> Strategy, which looks for partial results beside the cubes
# strategies: (context) -> list[Strategy], in place of cubes and the portfolio
# lookahead: (query, settings, goal) -> search.lookahead.fit.Fit
Part = Literal[
    "query", "lower", "verifier", "ladders", "sweep", "partials", "strategies", "lookahead"
]

# Names, not imports: most parts lie in higher layers, and a command loads only those that it uses.
KINDS: dict[str, dict[Part, str]] = {
    "find": {
        "query": "satlife.query.periodic:Query",
        "lower": "satlife.encode.periodic:lower_periodic",
        "verifier": "satlife.verify.periodic",
        "ladders": "satlife.search.portfolio.tiles:periodic_ladders",
        "sweep": "satlife.search.sweep.implied",
        "lookahead": "satlife.search.lookahead.boxes:BoxFit",
        "partials": "satlife.search.prefixes:Prefixes",
    },
    "stator": {
        "query": "satlife.query.stator:StatorQuery",
        "lower": "satlife.encode.stator:lower_stator",
        "verifier": "satlife.verify.stator",
        "ladders": "satlife.search.portfolio.easier:ladders",
        "strategies": "satlife.search.windows:stator_strategies",
    },
    "ship": {
        "query": "satlife.query.ship:ShipQuery",
        "lower": "satlife.encode.ship.lowering:lower_ship",
        "verifier": "satlife.verify.ship",
        "sweep": "satlife.search.strip.widening",
        "strategies": "satlife.search.strip.strategy:strategies",
        "lookahead": "satlife.search.lookahead.ships:ShipFit",
    },
    "grid": {
        "query": "satlife.query.grid:GridQuery",
        "lower": "satlife.encode.grid:lower_grid",
        "verifier": "satlife.verify.grid",
    },
    "parent": {
        "query": "satlife.query.parent:ParentQuery",
        "lower": "satlife.encode.parent:lower_parent",
        "verifier": "satlife.verify.parent",
    },
}

_resolved = cache(resolve_name)  # a list asks for its verifier at every answer


def kind_of(query: BaseQuery) -> str:
    query_class: type = type(query)
    return _kind_of(query_class)


@cache
def _kind_of(query_class: type) -> str:
    classes = [f"{each.__module__}:{each.__name__}" for each in query_class.__mro__]
    return next(kind for name in classes for kind, parts in KINDS.items() if parts["query"] == name)


def part_of(query: BaseQuery, part: Part) -> Any:
    """None if its kind has no such part."""
    name = KINDS[kind_of(query)].get(part)
    return name and _resolved(name)


def query_to_json(query: BaseQuery) -> dict[str, Any]:
    data = {field.name: getattr(query, field.name) for field in fields(query)}
    if "constraints" in data:
        data["constraints"] = list(map(Constraint.data, data["constraints"]))
    return {"kind": kind_of(query), **data}


def query_from_json(data: Any) -> BaseQuery:
    """Fields added since the data was written take their defaults."""
    try:
        given = dict(data)
        query: BaseQuery = resolve_name(KINDS[given.pop("kind")]["query"])(**given)
    except InputError:
        raise
    except (TypeError, ValueError, KeyError) as error:
        raise InputError(
            f"the stored query is damaged, or from a newer satlife: {quoted(error, 120)}"
        ) from None
    return query
