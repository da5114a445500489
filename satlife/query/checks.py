"""Checks of single values, with messages that name the field."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

from satlife.errors import InputError, quoted

LARGEST_NUMBER = 10**9


def whole_number(name: str, value: Any, least: int = -LARGEST_NUMBER) -> int:
    try:
        if isinstance(value, bool):
            raise TypeError
        number = operator.index(value)
    except TypeError:
        raise InputError(f"{name} must be a whole number, not {quoted(value)}") from None
    if number < least:
        raise InputError(f"{name} must be at least {least}, not {quoted(number)}")
    if number > LARGEST_NUMBER:
        raise InputError(f"{name} is too large: the limit is {LARGEST_NUMBER:,}")
    return number


def one_of(name: str, value: Any, choices: Sequence[str]) -> str:
    """The choice that the value names, in any case, or is the first letter of."""
    for choice in choices:
        if str(value).lower() in (choice, choice[0]):
            return choice
    raise InputError(f"unknown {name} {quoted(value)}; use one of {', '.join(choices)}")
