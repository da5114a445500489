"""Reading the values of a constraint, with messages that name the key."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from satlife.errors import InputError, quoted
from satlife.query.checks import whole_number

FARTHEST = 10_000


def check_keys(table: object, allowed: Sequence[str], required: Sequence[str] = ()) -> None:
    if not isinstance(table, Mapping):
        raise InputError(f"expected a table with keys such as {allowed[0]}, not {quoted(table)}")
    for key in table:
        if key not in allowed:
            raise InputError(f"unknown key {quoted(key)}; {_offer(key, allowed)}")
    for key in required:
        if key not in table:
            raise InputError(f"the key '{key}' is missing")


def choice(value: object, allowed: Sequence[str]) -> str:
    if value not in allowed:
        raise InputError(f"{quoted(value)} is not known; {_offer(value, allowed)}")
    return str(value)


def integer(value: Any, least: int = -FARTHEST, most: int = FARTHEST) -> int:
    """As in JSON Schema, 2.0 is an integer."""
    whole = isinstance(value, float) and value.is_integer()
    return whole_number("it", int(value) if whole else value, least, most)


def integers(value: object, *layouts: str) -> list[int]:
    """A list that is as long as one of the layouts, such as "[x, y]"."""
    if not isinstance(value, list) or len(value) not in [text.count(",") + 1 for text in layouts]:
        raise InputError(f"expected {' or '.join(layouts)}, not {quoted(value)}")
    return [integer(part) for part in value]


def listed(value: object, of: str) -> list[Any]:
    if not isinstance(value, list) or not value:
        raise InputError(f"expected a list of {of}, not {quoted(value)}")
    return value


def span(value: object, least: int = -FARTHEST, most: int = FARTHEST) -> list[int]:
    """A number, a list of numbers, or {from, to} with both ends included."""
    least, most = max(least, -FARTHEST), min(most, FARTHEST)
    if isinstance(value, Mapping):
        check_keys(value, ("from", "to"), ("from", "to"))
        first, last = (integer(value[end], least, most) for end in ("from", "to"))
        if first > last:
            raise InputError(f"from {first} to {last} is empty; put the smaller number first")
        return list(range(first, last + 1))
    numbers = listed(value, "numbers") if isinstance(value, list) else [value]
    return sorted({integer(number, least, most) for number in numbers})


def _offer(word: object, allowed: Sequence[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(str(word)[:40].lower(), allowed, n=1)
    return f"did you mean '{close[0]}'?" if close else f"use one of {', '.join(allowed)}"
