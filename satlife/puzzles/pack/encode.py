"""A packing puzzle as an exact-cover formula. See encodings/puzzles.md."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Generator
from contextlib import closing
from math import log2
from typing import Any

import numpy as np

from satlife.errors import InputError
from satlife.puzzles.pack.file import puzzle_text
from satlife.puzzles.pack.placements import Placement, obstacle, placements_of, symmetries_of
from satlife.puzzles.pack.puzzle import Cell, Piece, Puzzle, reading_order
from satlife.sat.cnf import counters
from satlife.sat.cnf.comparators import no_smaller
from satlife.sat.cnf.formula import Formula
from satlife.sat.deadline import timed
from satlife.sat.solve import models

MOST_COUNTER_CLAUSES = 20_000_000

Quota = tuple[list[int], int]  # exactly this many of these variables are true


class PackingFormula:
    """Variable i + 1 says that placement i is used; those variables alone make a packing."""

    def __init__(
        self,
        puzzle: Puzzle,
        up_to_symmetry: bool = False,
        check_time: Callable[[], None] = lambda: None,
    ) -> None:
        self.puzzle = puzzle
        self.placements = _rarest_first(puzzle, placements_of(puzzle, check_time))
        self.obstacle = obstacle(puzzle, self.placements)
        self.formula = Formula(check_time)
        used = self.formula.variables("placement", len(self.placements))
        if self.obstacle:
            self.formula.clause("obstacle", [])
            return
        cells = sorted(puzzle.board, key=reading_order)
        covering: dict[Cell, dict[int, list[int]]] = {cell: defaultdict(list) for cell in cells}
        quotas: list[Quota] = [([], stock.copies) for stock in puzzle.stocks]
        for variable, placement in enumerate(timed(self.placements, check_time), 1):
            quotas[placement.stock][0].append(variable)
            for cell in placement.cells:
                covering[cell][placement.stock].append(variable)
        if puzzle.spare_cells:
            # Empty cells are one more stock, of single cells.
            empty = self.formula.variables("empty cell", len(cells)).tolist()
            for cell, variable in zip(cells, empty, strict=True):
                covering[cell][len(quotas)].append(variable)
            quotas.append((empty, puzzle.spare_cells))
        self._require_quotas(quotas)
        for by_stock in timed(covering.values(), check_time):
            owners = [self._owner(rivals, quotas[s][1]) for s, rivals in by_stock.items()]
            counters.exactly_one(self.formula, "cell", np.array(owners, dtype=np.int32))
        if up_to_symmetry:
            for images in symmetries_of(puzzle, self.placements, check_time)[1:]:
                no_smaller(self.formula, "symmetry", used, used[list(images)])

    def _owner(self, rivals: list[int], copies: int) -> int:
        """The literal for "this stock covers this cell". Solvers learn far more from these."""
        if len(rivals) == 1:
            return rivals[0]
        owner = self.formula.variable("owner")
        self.formula.clauses("owner", np.negative(rivals), owner)
        self.formula.clause("owner", [-owner, *rivals])
        if copies > 1:
            counters.at_most_one(self.formula, "cell", rivals)
        return owner

    def _require_quotas(self, quotas: list[Quota]) -> None:
        several = sorted((quota for quota in quotas if quota[1] > 1), key=_counter_size)
        # Once each cell is covered once, area fixes any one count, so the dearest is left out.
        several = several[:-1]
        if sum(map(_counter_size, several)) > MOST_COUNTER_CLAUSES:
            raise InputError(
                f"the puzzle is too large: counting the copies of its shapes would take more "
                f"than {MOST_COUNTER_CLAUSES:,} clauses"
            )
        for variables, copies in quotas:
            if copies == 1:
                counters.exactly_one(self.formula, "copies", variables)
        for variables, copies in several:
            total = counters.count(self.formula, "copies", variables, copies + 1)
            self.formula.clause("copies", [total.at_least(copies)])
            self.formula.clause("copies", [total.at_most(copies)])

    def packings(
        self, solver: str | None = None, timeout: float | None = None
    ) -> Generator[list[Piece], None, None]:
        """Every packing, verified. The list ends only when it is proved complete."""
        if self.obstacle:
            return
        # Laying pieces in the order of the sweep lists pentomino packings ten times as fast.
        found = models(
            self.formula,
            len(self.placements),
            solver=solver,
            ordered=True,
            true_first=True,
            timeout=timeout,
        )
        with closing(found):
            for model in found:
                used = np.flatnonzero(np.frombuffer(model, np.uint8))
                yield self.puzzle.named(self.placements[index].cells for index in used)

    def records(self) -> list[tuple[str, Any]]:
        """The comments of an exported file: all that decoding needs."""
        placed = [
            ("placement", [variable, sorted(placement.cells, key=reading_order)])
            for variable, placement in enumerate(self.placements, 1)
        ]
        return [("puzzle", puzzle_text(self.puzzle)), *placed]


def _rarest_first(puzzle: Puzzle, placements: list[Placement]) -> list[Placement]:
    """Start with the single piece that has the fewest positions, as people do with the X pentomino.

    Solvers then branch on it first, and the comparator confines it to one part of the board.
    """
    positions = Counter(p.stock for p in placements if puzzle.stocks[p.stock].copies == 1)
    rarest = min(positions, key=positions.__getitem__, default=None)
    return sorted(placements, key=lambda placement: placement.stock != rarest)


def _counter_size(quota: Quota) -> int:
    """Roughly the clauses of a counter: a running total or, if smaller, a sorting network."""
    variables, copies = quota
    return round(2 * len(variables) * min(copies, log2(len(variables)) ** 2))
