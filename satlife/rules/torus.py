"""Golly's tori and tubes, as the suffix of a rule such as B3/S23:T30+5,20 names them."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from satlife.errors import InputError
from satlife.geometry import Transform

LARGEST_SIDE = 100_000_000


class Torus(NamedTuple):
    """A grid centred on (0, 0), as in Golly. A side of 0 is endless.

    What leaves by the bottom comes in at the top, `skew` cells further right; what leaves by the
    right comes in on the left, `drop` cells lower. At most one of the two is not 0.
    """

    width: int
    height: int
    skew: int = 0
    drop: int = 0

    def __str__(self) -> str:
        skew, drop = (f"{shift:+}" if shift else "" for shift in (self.skew, self.drop))
        return f"T{self.width}{skew},{self.height}{drop}"

    @property
    def is_finite(self) -> bool:
        return bool(self.width and self.height)

    def fold(self, x: Any, y: Any) -> tuple[Any, Any]:
        """The cell of the grid that a cell of the plane, or each of an array, is a copy of."""
        if self.skew:
            turns, y = _turns(y, self.height)
            x = x + turns * self.skew
        turns, x = _turns(x, self.width)
        return x, _turns(y + turns * self.drop, self.height)[1]

    def is_kept_by(self, transform: Transform) -> bool:
        repeats = (self.width, -self.drop), (-self.skew, self.height)
        return all(self.fold(*transform(*repeat)) == (0, 0) for repeat in repeats)


def _turns(position: Any, side: int) -> tuple[Any, Any]:
    turns = (position + side // 2) // side if side else 0
    return turns, position - turns * side


def parse_torus(suffix: str) -> Torus | None:
    """What follows the colon. None for T0,0, which is the plane."""
    side = "([0-9]{1,12})([-+][0-9]{1,12})?"
    parts = re.fullmatch(f"[Tt]{side}(?:,{side})?", "".join(suffix.split()))
    if not parts:
        raise InputError(
            "of Golly's bounded grids only tori are supported, such as :T8,6, :T8,0 or :T8,6+1"
        )
    width, height = int(parts[1]), int(parts[3] or parts[1])
    torus = Torus(width, height, int(parts[2] or 0), int(parts[4] or 0))
    if max(map(abs, torus)) > LARGEST_SIDE:
        raise InputError(f"the side and the shift of a torus can be at most {LARGEST_SIDE:,}")
    if (torus.skew or torus.drop) and ((torus.skew and torus.drop) or not torus.is_finite):
        raise InputError("a torus can have a shift on one pair of edges, and only if no side is 0")
    return torus if width or height else None
