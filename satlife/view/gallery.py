"""Many answers as one pattern, or as one captioned sheet. See docs/lists.md."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import groupby
from math import isqrt
from pathlib import Path

import numpy as np

from satlife.errors import InputError, quoted
from satlife.formats.rle import write_sparse_rle
from satlife.pattern import Bounds, SparsePattern
from satlife.simulate.clusters import joined
from satlife.simulate.cycle import Cycle, cycle_of
from satlife.simulate.label import LONGEST_TURN
from satlife.verify import Answer
from satlife.view import sheets

Velocity = tuple[Fraction, Fraction]


class Gallery:
    """Answers side by side. A notebook shows them as a sheet."""

    def __init__(self, answers: Iterable[Answer]) -> None:
        self.answers = tuple(answers) if isinstance(answers, Iterable) else (answers,)
        for answer in self.answers:
            if not isinstance(answer, Answer):
                raise InputError(f"a gallery is made of answers, not of {quoted(answer)}")

    def __len__(self) -> int:
        return len(self.answers)

    def __iter__(self) -> Iterator[Answer]:
        return iter(self.answers)

    def __repr__(self) -> str:
        return f"<Gallery of {len(self):,} answer{'s' * (len(self) != 1)}>"

    def _repr_svg_(self) -> str | None:
        return sheets.svg(self.answers).decode() if self.answers else None

    @property
    def rle(self) -> str:
        """One pattern, in which the answers never meet."""
        rules = {answer.pattern.rule for answer in self._some()}
        if len(rules) > 1 or rules.pop().torus:
            raise InputError(NOT_ONE_PATTERN)
        return write_sparse_rle(joined(list(_laid_out(self.answers))))

    def save(self, path: str | os.PathLike[str]) -> None:
        """As a sheet if the name ends in .png, .svg or .gif, and otherwise as RLE."""
        Path(path).write_bytes(self.file_for(path))

    def file_for(self, path: str | os.PathLike[str]) -> bytes:
        draw = sheets.FORMATS.get(Path(path).suffix.lower())
        return draw(self._some()) if draw else f"{self.rle}\n".encode()

    def _some(self) -> tuple[Answer, ...]:
        if not self.answers:
            raise InputError("the gallery has no answers")
        return self.answers


NOT_ONE_PATTERN = (
    "answers in different rules, or in a wrapped box, cannot be one pattern; "
    "give the gallery a name that ends in .png, .svg or .gif"
)


def is_sheet(path: str) -> bool:
    return Path(path).suffix.lower() in sheets.FORMATS


def _laid_out(answers: Iterable[Answer]) -> Iterator[SparsePattern]:
    """Each velocity has a block. Those that fly further right, or else further down, start there,
    so the blocks only part."""
    fleets: dict[Velocity, list[tuple[SparsePattern, Bounds]]] = defaultdict(list)
    for answer in answers:
        start = SparsePattern.of(answer.pattern)
        velocity, room = _flight(start, len(answer.phases))
        fleets[velocity].append((start, room))
    left = 0
    for _, column in groupby(sorted(fleets), key=lambda velocity: velocity[0]):
        top, right = 0, left
        for fleet in map(fleets.__getitem__, column):
            across, down = np.max([room[2:] for _, room in fleet], axis=0).tolist()
            columns = min(len(fleet), isqrt(len(fleet) * down // across) + 1)
            for number, (start, room) in enumerate(fleet):
                row, place = divmod(number, columns)
                yield start.shifted(left + place * across - room.left, top + row * down - room.top)
            top, right = top + (row + 1) * down, max(right, left + columns * across)
        left = right


def _flight(start: SparsePattern, generations: int) -> tuple[Velocity, Bounds]:
    """The velocity, and the room that a period takes, with a margin that keeps others off.
    What does not repeat gets room for all that it could do in its query's generations."""
    reach = start.rule.range
    cycle: Cycle | None = cycle_of(start, LONGEST_TURN * generations)
    if cycle is None:
        return (Fraction(0), Fraction(0)), Bounds.around([start.bounds], (generations + 1) * reach)
    return cycle.velocity, Bounds.around([cycle.bounds, cycle.at(cycle.period).bounds], 2 * reach)
