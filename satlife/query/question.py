"""Every kind of query, and its form as JSON in exported CNF and saved searches."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from satlife.errors import InputError, quoted
from satlife.query.find import Query

Question = Query

KINDS: dict[str, type[Question]] = {"find": Query}


def kind_of(question: Question) -> str:
    return next(kind for kind, cls in KINDS.items() if isinstance(question, cls))


def question_to_json(question: Question) -> dict[str, Any]:
    return {"kind": kind_of(question), **asdict(question)}


def question_from_json(data: Any) -> Question:
    """Fields added since the data was written take their defaults."""
    try:
        fields = dict(data)
        return KINDS[fields.pop("kind")](**fields)
    except InputError:
        raise
    except (TypeError, ValueError, KeyError) as error:
        raise InputError(
            f"the stored query is damaged, or from a newer satlife: {quoted(error, 120)}"
        ) from None
