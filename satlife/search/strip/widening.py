"""The strips to try when no width is given, and when one strip's result decides another's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from satlife import tuning
from satlife.errors import InputError
from satlife.query.ship import ShipQuery, ShipSymmetry
from satlife.search.request import Item

if TYPE_CHECKING:
    from satlife.verify import Answer


def widening(query: ShipQuery, symmetries: Sequence[ShipSymmetry]) -> list[Item]:
    """The cheapest first. A symmetry that the direction or the rule lacks is left out."""
    # A narrower strip takes no less time than its encoding does, and this one holds its ships.
    first = max(tuning.QUICK_ROW // (query.period * query.parsed_rule.range), 1)
    strips = {
        (each.symmetry, each.strip): each
        for width in range(min(first, tuning.NARROWEST_SHIP), tuning.WIDEST_WIDENING + 1)
        for each in _of_one_cost(query, symmetries, width)
    }
    return [
        Item(each, {"width": each.width, "symmetry": each.symmetry, "rank": rank})
        for rank, each in enumerate(strips.values())
    ]


def _of_one_cost(
    query: ShipQuery, symmetries: Sequence[ShipSymmetry], width: int
) -> Iterator[ShipQuery]:
    for symmetry in symmetries:
        for each in (2 * width - 1, 2 * width) if symmetry == "glide" else (width,):
            with suppress(InputError):
                yield replace(query, width=each, symmetry=symmetry)


# What follows is a sweep's Relations.


def cost(query: ShipQuery) -> tuple[float, ...]:
    return (query.period * query.width / (2 if query.symmetry == "glide" else 1), query.strip.width)


def family(query: ShipQuery) -> object:
    return query.rule, query.velocity


def carried_over(answer: Answer, source: ShipQuery, target: ShipQuery) -> Answer | None:
    from satlife.verify import WrongAnswer, verify

    if target.strict > source.strict:
        return None
    with suppress(WrongAnswer):
        return verify(target, answer.phases[None])[0]
    return None


def is_special_case(narrow: ShipQuery, wide: ShipQuery) -> bool:
    spare = wide.strip.width - narrow.strip.width
    kinds = narrow.symmetry, wide.symmetry
    same_axis = spare % 2 == 0 and (kinds[0] == kinds[1] or kinds == ("gutter", "odd"))
    return (
        spare >= 0
        and (same_axis or wide.symmetry == "asymmetric")
        and not (narrow.front or wide.front)
        and replace(narrow, width=wide.width, symmetry=wide.symmetry) == wide
    )
