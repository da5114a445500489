"""A logic grid as a formula, and a model back as a table. See encodings/puzzles.md."""

from __future__ import annotations

from collections.abc import Callable, Generator
from contextlib import closing
from itertools import compress, product
from typing import Any

from satlife.errors import SolverError
from satlife.puzzles.exported import damaged, stored_puzzle, true_records
from satlife.puzzles.logic.file import parse_puzzle
from satlife.puzzles.logic.puzzle import Clue, Puzzle, Solution, Term, Value
from satlife.sat.cnf.counters import exactly_one
from satlife.sat.cnf.dimacs import CnfFile
from satlife.sat.cnf.formula import FALSE, TRUE, Formula
from satlife.sat.deadline import timed
from satlife.sat.solve import models


class LogicFormula:
    """Variable i + 1 says that `residents[i]`, a value and a house, belong together."""

    def __init__(self, puzzle: Puzzle, check_time: Callable[[], None] = lambda: None) -> None:
        self.puzzle = puzzle
        self.residents = list(product(puzzle.values, puzzle.houses))
        self._variables = {resident: i for i, resident in enumerate(self.residents, 1)}
        self.formula = Formula(check_time)
        size = len(puzzle.houses)
        variables = self.formula.variables("value in house", len(self.residents))
        for square in variables.reshape(-1, size, size):
            for line in (*square, *square.T):
                exactly_one(self.formula, "permutation", line)
        for clue in timed(puzzle.clues, check_time):
            self._require(clue)

    def _is_in(self, term: Term, house: int) -> int:
        if isinstance(term, int):
            return TRUE if term == house else FALSE
        return self._variables[term, house]

    def _require(self, clue: Clue) -> None:
        houses = self.puzzle.houses
        for here in houses:
            seconds = [self._is_in(clue.second, h) for h in houses if clue.allows(here, h)]
            firsts = [self._is_in(clue.first, h) for h in houses if clue.allows(h, here)]
            self.formula.clause("clue", [-self._is_in(clue.first, here), *seconds])
            self.formula.clause("clue", [-self._is_in(clue.second, here), *firsts])

    def solutions(
        self, solver: str | None = None, timeout: float | None = None
    ) -> Generator[Solution, None, None]:
        """Every solution, verified. The list ends only when it is proved complete."""
        found = models(self.formula, len(self.residents), solver=solver, timeout=timeout)
        with closing(found):
            for model in found:
                yield self.puzzle.solution(list(compress(self.residents, model)))

    def records(self, source: str) -> list[tuple[str, Any]]:
        """The comments of an exported file, given the text that the puzzle was read from."""
        meanings = [("value", [v, *value, house]) for (value, house), v in self._variables.items()]
        return [("puzzle", source), *meanings]


def decode_solution(cnf: CnfFile, model: bytes) -> tuple[Puzzle, Solution]:
    """A model of an exported formula, read by the file's comments alone."""
    puzzle = stored_puzzle(cnf, parse_puzzle)
    try:
        return puzzle, puzzle.solution(list(map(_resident, true_records(cnf, "value", model))))
    except SolverError as error:
        raise damaged(str(error)) from None


def _resident(record: object) -> tuple[Value, int]:
    match record:
        case [str(category), str(name), int(house)]:
            return Value(category, name), house
    raise damaged("a 'c value' comment does not hold a category, a value and a house")
