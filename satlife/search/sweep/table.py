"""The table of a sweep: which query comes next, and what is known of each."""

from __future__ import annotations

from collections import defaultdict
from math import inf
from typing import NamedTuple

from satlife.query import Query
from satlife.search.request import Request
from satlife.search.sweep.implied import carried_over, is_special_case
from satlife.verify import Answer


class Verdict(NamedTuple):
    status: str  # found, none, undecided, or invalid where the combination makes no query
    answer: Answer | None = None
    implied_by: int | None = None  # the item whose search decided this one too
    seconds: float | None = None


class Sweep:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.verdicts = [
            Verdict("invalid" if item.query is None else "undecided") for item in request.items
        ]
        self._searched: dict[tuple[str, int], list[int]] = defaultdict(list)

    def query(self, index: int) -> Query:
        query = self.request.items[index].query
        assert isinstance(query, Query)
        return query

    def cheapest_first(self) -> list[int]:
        """The items that are undecided."""
        waiting = (i for i, verdict in enumerate(self.verdicts) if verdict.status == "undecided")
        return sorted(waiting, key=lambda index: _cost(self.query(index)))

    def decide(self, index: int, answer: Answer | None, seconds: float) -> None:
        """Enter the result of a search that ran to its end."""
        self.verdicts[index] = Verdict("found" if answer else "none", answer, None, seconds)
        self._relatives(index).append(index)

    def infer(self, index: int) -> bool:
        """Decide the item from those that were searched, if they imply it."""
        query = self.query(index)
        for other in self._relatives(index):
            if earlier := self.verdicts[other].answer:
                if answer := carried_over(earlier, self.query(other), query):
                    self.verdicts[index] = Verdict("found", answer, other)
                    return True
            # Where proofs are asked for, each none gets its own.
            elif self.request.proof is None and is_special_case(query, self.query(other)):
                self.verdicts[index] = Verdict("none", None, other)
                return True
        return False

    def _relatives(self, index: int) -> list[int]:
        query = self.query(index)
        return self._searched[query.rule, query.period]


def _cost(query: Query) -> tuple[float, float, int]:
    """The number of unknowns; then the tighter bounds on population."""
    short, long = sorted((query.width, query.height))
    if query.banded:
        short = min(short, 2 * query.diagonal_width - 1)
    unknowns = (
        short * long * query.period * (query.parsed_rule.states - 1) / len(query.group.elements)
    )
    return unknowns, query.max_population or inf, -query.min_population
