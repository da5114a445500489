"""The cells of a grid, in Logic Life Search's notation. See docs/grid.md."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from satlife.errors import InputError, quoted

Layers = tuple[tuple[str, ...], ...]  # [generation][row], the tokens separated by single spaces

CONSTANT = "0"
FRESH = "*"
_APOSTROPHES = "'\u2019\u2018"


class Token(NamedTuple):
    name: str  # CONSTANT, FRESH or a variable's
    negated: bool  # so 1 is the negated constant
    exempt: bool  # the cell need not follow from the generation before

    def __str__(self) -> str:
        body = str(int(self.negated)) if self.name == CONSTANT else "-" * self.negated + self.name
        return body + "'" * self.exempt


def split_row(row: str) -> list[str]:
    return row.replace(",", " ").split()


@lru_cache(maxsize=4096)
def parse_token(word: str) -> Token:
    body = word.rstrip(_APOSTROPHES)
    name = body.lstrip("-\u2212")
    negated = (len(body) - len(name)) % 2 == 1
    if not name:
        raise InputError(f"{quoted(word)} has no name; write 0, 1, * or a variable")
    if name in ("0", "1"):
        return Token(CONSTANT, negated != (name == "1"), body != word)
    return Token(name, negated and name != FRESH, body != word)


def check_not_a_picture(words: Sequence[str]) -> None:
    """LLS takes each of these for a variable's name, and answers another question in silence."""
    advice = "write each cell as 0, 1, * or a name, with spaces between"
    for word in dict.fromkeys(words):
        if re.fullmatch(r"[.oO*X?]*\.[.oO*X?]*", word) or (
            len(words) == 1 and re.fullmatch(r"(?:[01*?]'?){2,}|[oOX*?]{2,}|[bo]{3,}", word)
        ):
            raise InputError(
                f"{quoted(word, 30)} looks like part of a picture, and would be read as the name "
                f"of one variable; {advice}"
            )
        if word == "=" or re.fullmatch(r"x=[0-9]+|(?=.*[bo].*[$!])[0-9bo$]+!?", word):
            raise InputError(f"this looks like RLE, which is not a grid; {advice}")


def tidy_layers(layers: object, what: str) -> Layers:
    """From generations of rows, where a row is text or a sequence of tokens."""
    if isinstance(layers, str) or not isinstance(layers, Sequence) or not layers:
        raise InputError(f"{what} must be a list of generations, each a list of rows")
    tidy: list[tuple[str, ...]] = []
    width = None
    for t, layer in enumerate(layers):
        if isinstance(layer, str) or not isinstance(layer, Sequence) or not layer:
            raise InputError(f"generation {t} of {what} must be a list of rows")
        if len(layer) != len(layers[0]):
            raise InputError(
                f"generation {t} of {what} has {len(layer)} rows, and the first {len(layers[0])}"
            )
        rows = []
        for y, row in enumerate(layer):
            try:
                if not isinstance(row, Sequence):
                    raise InputError(f"expected text or a list of cells, not {quoted(row)}")
                rows.append(_tidy_row(row if isinstance(row, str) else " ".join(map(str, row))))
                length = rows[-1].count(" ") + 1
                if length != (width := width or length):
                    raise InputError(f"it has {length} cells, and the first row {width}")
            except InputError as error:
                raise InputError(f"row {y} of generation {t} of {what}: {error}") from None
        tidy.append(tuple(rows))
    return tuple(tidy)


@lru_cache(maxsize=64)
def _tidy_row(row: str) -> str:
    if not (words := split_row(row)):
        raise InputError("it has no cells")
    check_not_a_picture(words)
    return " ".join(str(parse_token(word)) for word in words)


def tokens_of(layers: Layers) -> list[list[list[Token]]]:
    """[generation][y][x]"""
    return [[list(map(parse_token, row.split())) for row in layer] for layer in layers]
