"""A box whose opposite edges are joined. See docs/tori.md."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from satlife.errors import InputError, quoted
from satlife.geometry import Transform
from satlife.rules.torus import Torus, parse_torus

_SHIFT = "([-+][0-9]{1,9})?"


class Wrap(NamedTuple):
    """What leaves by the right edge comes in on the left, `drop` cells lower; what leaves by the
    bottom comes in at the top, `skew` cells further right. At most one of the two is not 0."""

    width: int
    height: int
    in_x: bool
    in_y: bool
    drop: int = 0
    skew: int = 0

    def __str__(self) -> str:
        axes = ("x", self.in_x, self.drop), ("y", self.in_y, self.skew)
        return ",".join(f"{name}{shift:+}" if shift else name for name, on, shift in axes if on)

    @property
    def is_torus(self) -> bool:
        return self.in_x and self.in_y

    @property
    def periods(self) -> list[tuple[int, int]]:
        """The shifts that leave the unrolled pattern as it is."""
        return [(self.width, -self.drop)] * self.in_x + [(-self.skew, self.height)] * self.in_y

    def fold(self, x: Any, y: Any) -> tuple[Any, Any]:
        """The same cell, or array of cells, brought into the box along each wrapped axis."""
        if self.skew:
            x, y = x + y // self.height * self.skew, y % self.height
        if self.in_x:
            x, y = x % self.width, y + x // self.width * self.drop
        return x, y % self.height if self.in_y else y

    def is_kept_by(self, transform: Transform) -> bool:
        return all(self.fold(*transform(*period)) == (0, 0) for period in self.periods)

    @property
    def in_golly(self) -> Torus:
        """Golly has no shifted tube, so that becomes a torus with room between the turns."""
        room = abs(self.drop + self.skew) + 4 if self.drop or self.skew else None
        width, height = (
            size if on else 0 if room is None else size + room
            for size, on in ((self.width, self.in_x), (self.height, self.in_y))
        )
        return Torus(width, height, self.skew, self.drop)


def parse_wrap(text: object, width: int, height: int) -> Wrap | None:
    spelt = "".join(str(text).lower().split())
    parts = re.fullmatch(f"(x{_SHIFT})?,?(y{_SHIFT})?", {"both": "xy"}.get(spelt, spelt))
    if not parts or spelt == ",":
        raise InputError(
            f"cannot wrap by {quoted(text)}; write x, y or xy, and any shift as in x+1 or x,y-2"
        )
    in_x, drop, in_y, skew = parts.groups()
    wrap = Wrap(width, height, bool(in_x), bool(in_y), int(drop or 0), int(skew or 0))
    if wrap.drop and wrap.skew:
        raise InputError("only one pair of edges can be joined with a shift")
    for shift, edge in ((wrap.drop, height), (wrap.skew, width)):
        if abs(shift) > edge - wrap.is_torus:
            raise InputError(
                f"the shift {shift:+} is too large for an edge of {edge} cells: "
                f"the limit is {edge - wrap.is_torus}"
            )
    return wrap if spelt else None


def wrap_of_suffix(suffix: str, width: int, height: int) -> Wrap | None:
    """What follows the colon in a rule such as B3/S23:T8,6+1."""
    try:
        torus = parse_torus(suffix)
    except InputError as error:
        raise InputError(f"cannot use the grid {quoted(':' + suffix)}: {error}") from None
    if torus is None:
        return None
    if torus.width not in (0, width) or torus.height not in (0, height):
        raise InputError(
            f"the torus :{torus} is not the size of the {width} x {height} box; make them agree"
        )
    across, down = f"x{torus.drop:+}" * bool(torus.width), f"y{torus.skew:+}" * bool(torus.height)
    return parse_wrap(across + down, width, height)
