"""The classes of neighbourhoods that B/S notation names: a count and, if isotropic, a letter.

A mask has bit k set if the neighbour at `neighbourhood[k]` is alive, as in `Rule.table`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from satlife.rules.rule import HEXAGONAL, MOORE, Neighbourhood


class NeighbourClass(NamedTuple):
    """Such as 3a. The letter is empty where the count has only one class."""

    alive: int
    letter: str = ""

    def __str__(self) -> str:
        return f"{self.alive}{self.letter}"


class _Ring(NamedTuple):
    """The neighbours in order round the cell, and one member of each class of at most half."""

    offsets: Neighbourhood
    places_per_turn: int
    members: str


_RINGS = {
    MOORE: _Ring(
        ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)),
        2,
        """c.o...... eo.......
           aoo...... c.o.o.... eo.o..... io...o... ko..o.... n.o...o..
           aooo..... c.o.o.o.. eo.o.o... i.ooo.... joo....o. ko.o..o..
           noo.o.... qoo...o.. roo..o... yo..o.o..
           aoooo.... c.o.o.o.o eo.o.o.o. ioo.oo... joo..o.o. koo.o..o. noo.o...o
           qooo..o.. rooo.o... too..o..o woo...oo. yoo.o.o.. zoo..oo..""",
    ),
    HEXAGONAL: _Ring(
        ((-1, -1), (0, -1), (1, 0), (1, 1), (0, 1), (-1, 0)),
        1,
        "ooo.... mo.o... po..o.. oooo... moo.o.. po.o.o.",
    ),
}


@cache
def neighbour_classes(neighbourhood: Neighbourhood) -> tuple[NeighbourClass, ...]:
    """The class of each mask: Hensel's letters, or ortho, meta and para on hexagons."""
    full = (1 << len(neighbourhood)) - 1
    letters: dict[int, str] = {}
    if ring := _RINGS.get(neighbourhood):
        bits = [1 << neighbourhood.index(offset) for offset in ring.offsets]
        for word in ring.members.split():
            letter, picture = word[0], word[1:]
            for image in _images(picture, ring.places_per_turn):
                mask = sum(bit for bit, cell in zip(bits, image, strict=True) if cell == "o")
                letters[mask] = letter
                if 2 * mask.bit_count() < len(neighbourhood):
                    letters[full ^ mask] = letter
    return tuple(
        NeighbourClass(mask.bit_count(), letters.get(mask, "")) for mask in range(full + 1)
    )


def _images(picture: str, places_per_turn: int) -> Iterator[str]:
    for face in (picture, picture[0] + picture[:0:-1]):
        for start in range(0, len(face), places_per_turn):
            yield face[start:] + face[:start]


@cache
def class_letters(neighbourhood: Neighbourhood) -> tuple[str, ...]:
    """The letters of each count, in alphabetical order."""
    classes = sorted(set(neighbour_classes(neighbourhood)))
    return tuple(
        "".join(letter for _, letter in group)
        for _, group in groupby(classes, key=lambda found: found.alive)
    )


def classes_of(outcomes: Sequence[int], neighbourhood: Neighbourhood) -> set[NeighbourClass] | None:
    """The classes that half a table maps to 1, or None if it splits a class."""
    pairs = set(zip(neighbour_classes(neighbourhood), outcomes, strict=True))
    if len(pairs) != len({found for found, _ in pairs}):
        return None
    return {found for found, outcome in pairs if outcome}


def spell_classes(classes: Iterable[NeighbourClass], neighbourhood: Neighbourhood) -> str:
    """What follows B or S, such as `2-a3`, in Golly's spelling."""
    words = []
    for alive, group in groupby(sorted(set(classes)), key=lambda found: found.alive):
        present = "".join(letter for _, letter in group)
        absent = "".join(c for c in class_letters(neighbourhood)[alive] if c not in present)
        words.append(str(alive) + (min(present, "-" + absent, key=len) if absent else ""))
    return "".join(words)
