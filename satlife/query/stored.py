"""A query's form as JSON, in exported CNF and saved searches."""

from __future__ import annotations

from dataclasses import fields
from typing import Any

from satlife.errors import InputError, quoted
from satlife.query.base import BaseQuery
from satlife.query.constraints.reading import Constraint
from satlife.query.grid import GridQuery
from satlife.query.parent import ParentQuery
from satlife.query.periodic import Query

_KINDS: dict[str, type[BaseQuery]] = {"find": Query, "grid": GridQuery, "parent": ParentQuery}


def kind_of(query: BaseQuery) -> str:
    return next(kind for kind, cls in _KINDS.items() if isinstance(query, cls))


def query_to_json(query: BaseQuery) -> dict[str, Any]:
    data = {field.name: getattr(query, field.name) for field in fields(query)}
    if "constraints" in data:
        data["constraints"] = list(map(Constraint.data, data["constraints"]))
    return {"kind": kind_of(query), **data}


def query_from_json(data: Any) -> BaseQuery:
    """Fields added since the data was written take their defaults."""
    try:
        given = dict(data)
        return _KINDS[given.pop("kind")](**given)
    except InputError:
        raise
    except (TypeError, ValueError, KeyError) as error:
        raise InputError(
            f"the stored query is damaged, or from a newer satlife: {quoted(error, 120)}"
        ) from None
