"""Capitals and quoted numbers in constraints, brought to the one spelling that is stored."""

from __future__ import annotations

import re
from typing import Any

from satlife.errors import InputError, quoted

_AS_WRITTEN = ("name", "picture", "transform")


def respelled(value: Any) -> Any:
    if isinstance(value, dict):
        pairs = lower_keys(value).items()
        return {key: each if key in _AS_WRITTEN else respelled(each) for key, each in pairs}
    if isinstance(value, list | tuple):
        return [respelled(each) for each in value]
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    if re.fullmatch(r"[-+]?[0-9]{1,15}(\.[0-9]+)?", word):
        return float(word) if "." in word else int(word)
    return {"true": True, "false": False}.get(word, re.sub("[_ ]", "-", word))


def lower_keys(table: dict[Any, Any]) -> dict[Any, Any]:
    lowered: dict[Any, Any] = {}
    for key, value in table.items():
        if (lower := str(key).lower()) in lowered:
            raise InputError(f"the key {quoted(lower)} is given twice; keep one")
        lowered[lower] = value
    return lowered
