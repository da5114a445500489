"""A logic grid: houses in a row, one value of each category in each, and clues about them."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from satlife.errors import SolverError, quoted


class Category(NamedTuple):
    name: str
    values: tuple[str, ...]


class Value(NamedTuple):
    category: str
    name: str


# What a clue speaks of: the house of a value, or a house by its number, from 1 at the left.
Term = Value | int


class Relation(Enum):
    SAME = "same house"
    NEXT_TO = "next to"
    DIRECTLY_LEFT = "directly left of"
    SOMEWHERE_LEFT = "somewhere left of"


class Clue(NamedTuple):
    first: Term
    relation: Relation
    second: Term
    negated: bool = False

    def allows(self, first_house: int, second_house: int) -> bool:
        gap = second_house - first_house
        match self.relation:
            case Relation.SAME:
                related = gap == 0
            case Relation.NEXT_TO:
                related = abs(gap) == 1
            case Relation.DIRECTLY_LEFT:
                related = gap == 1
            case Relation.SOMEWHERE_LEFT:
                related = gap > 0
        return related != self.negated


class Question(NamedTuple):
    text: str
    subject: Term


# For each category, its values from the leftmost house to the rightmost.
Solution = dict[str, list[str]]


def house_of(term: Term, solution: Solution) -> int:
    return term if isinstance(term, int) else solution[term.category].index(term.name) + 1


@dataclass(frozen=True)
class Puzzle:
    categories: tuple[Category, ...]
    clues: tuple[Clue, ...]
    questions: tuple[Question, ...] = ()

    @property
    def houses(self) -> range:
        return range(1, len(self.categories[0].values) + 1)

    @property
    def values(self) -> list[Value]:
        return [Value(name, value) for name, values in self.categories for value in values]

    def solution(self, residents: list[tuple[Value, int]]) -> Solution:
        """A solver's (value, house) pairs as a table, checked against the puzzle."""
        if sorted(value for value, _ in residents) != sorted(self.values):
            raise SolverError("the solution found does not give each value one house")
        solution: Solution = {}
        for name, _ in self.categories:
            row = sorted(
                (house, value.name) for value, house in residents if value.category == name
            )
            if [house for house, _ in row] != list(self.houses):
                raise SolverError(f"the solution found does not give each house one {quoted(name)}")
            solution[name] = [value for _, value in row]
        for number, clue in enumerate(self.clues, 1):
            if not clue.allows(house_of(clue.first, solution), house_of(clue.second, solution)):
                raise SolverError(f"the solution found breaks clue {number}")
        return solution
