"""The plane, tubes and tori, as `--wrap` and Golly's rule suffixes name them. See docs/tori.md."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from satlife.errors import InputError, quoted, within
from satlife.geometry.symmetry import Transform

LARGEST_SIDE = 100_000_000
_SHIFT = "([-+][0-9]{1,12})?"


class Topology(NamedTuple):
    """A grid whose opposite edges are joined. A side of 0 is endless; the plane is false.

    What leaves by the bottom comes in at the top, `skew` cells further right; what leaves by the
    right comes in on the left, `drop` cells lower. At most one of the two is not 0.
    """

    width: int = 0
    height: int = 0
    skew: int = 0
    drop: int = 0

    def __bool__(self) -> bool:
        return bool(self.width or self.height)

    def __str__(self) -> str:
        """As Golly's suffix."""
        skew, drop = (f"{shift:+}" if shift else "" for shift in (self.skew, self.drop))
        return f"T{self.width}{skew},{self.height}{drop}"

    @property
    def wrap(self) -> str:
        """As `--wrap` spells it."""
        axes = ("x", self.width, self.drop), ("y", self.height, self.skew)
        return ",".join(f"{name}{shift:+}" if shift else name for name, on, shift in axes if on)

    @property
    def is_torus(self) -> bool:
        return bool(self.width and self.height)

    @property
    def periods(self) -> list[tuple[int, int]]:
        """The shifts that leave the unrolled pattern as it is."""
        return [each for each in ((self.width, -self.drop), (-self.skew, self.height)) if any(each)]

    def fold(self, x: Any, y: Any) -> tuple[Any, Any]:
        """The same cell, or array of cells, brought into the box whose top left is (0, 0)."""
        if self.skew:
            x, y = x + y // self.height * self.skew, y % self.height
        if self.width:
            x, y = x % self.width, y + x // self.width * self.drop
        return x, y % self.height if self.height else y

    def fold_centred(self, x: Any, y: Any) -> tuple[Any, Any]:
        """Likewise into Golly's box, which has (0, 0) in the middle."""
        x, y = self.fold(x + self.width // 2, y + self.height // 2)
        return x - self.width // 2, y - self.height // 2

    def is_kept_by(self, transform: Transform) -> bool:
        return all(self.fold(*transform(*period)) == (0, 0) for period in self.periods)

    def in_golly(self, width: int, height: int) -> Topology:
        """For a box of this size. Golly has no shifted tube, so that gets a roomy torus."""
        if not (room := abs(self.drop + self.skew)):
            return self
        return self._replace(
            width=self.width or width + room + 4, height=self.height or height + room + 4
        )


def parse_wrap(text: object, width: int, height: int) -> Topology:
    spelt = "".join(str(text).lower().split())
    parts = re.fullmatch(f"(x{_SHIFT})?,?(y{_SHIFT})?", {"both": "xy"}.get(spelt, spelt))
    if not parts or spelt == ",":
        raise InputError(
            f"cannot wrap by {quoted(text)}; write x, y or xy, and any shift as in x+1 or x,y-2"
        )
    in_x, drop, in_y, skew = parts.groups()
    wrap = Topology(width * bool(in_x), height * bool(in_y), int(skew or 0), int(drop or 0))
    if wrap.drop and wrap.skew:
        raise InputError("only one pair of edges can be joined with a shift")
    for shift, edge in ((wrap.drop, height), (wrap.skew, width)):
        if abs(shift) > edge - wrap.is_torus:
            raise InputError(
                f"the shift {shift:+} is too large for an edge of {edge} cells: "
                f"the limit is {edge - wrap.is_torus}"
            )
    return wrap


def parse_suffix(suffix: str) -> Topology:
    """What follows the colon in a rule such as B3/S23:T8,6+1."""
    side = f"([0-9]{{1,12}}){_SHIFT}"
    parts = re.fullmatch(f"[Tt]{side}(?:,{side})?", "".join(suffix.split()))
    if not parts:
        raise InputError(
            "of Golly's bounded grids only tori are supported, such as :T8,6, :T8,0 or :T8,6+1"
        )
    grid = Topology(
        int(parts[1]), int(parts[3] or parts[1]), int(parts[2] or 0), int(parts[4] or 0)
    )
    if max(map(abs, grid)) > LARGEST_SIDE:
        raise InputError(f"the side and the shift of a torus can be at most {LARGEST_SIDE:,}")
    if (grid.skew and grid.drop) or ((grid.skew or grid.drop) and not grid.is_torus):
        raise InputError("a torus can have a shift on one pair of edges, and only if no side is 0")
    return grid


def wrap_of_suffix(suffix: str, width: int, height: int) -> Topology:
    with within(f"cannot use the grid {quoted(':' + suffix)}"):
        grid = parse_suffix(suffix)
    if grid.width not in (0, width) or grid.height not in (0, height):
        raise InputError(
            f"the torus :{grid} is not the size of the {width} x {height} box; make them agree"
        )
    return parse_wrap(grid.wrap, width, height)
