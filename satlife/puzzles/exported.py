"""Reading back the comments of an exported puzzle, which may have been edited or cut."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from satlife.errors import InputError, within
from satlife.sat.cnf.dimacs import CnfFile

AnyPuzzle = TypeVar("AnyPuzzle")


def damaged(cause: str) -> InputError:
    return InputError(f"the CNF file is damaged: {cause}")


def stored_puzzle(cnf: CnfFile, parse: Callable[[str], AnyPuzzle]) -> AnyPuzzle:
    text = cnf.record("puzzle")
    if not isinstance(text, str):
        raise damaged("its 'c puzzle' comment is not text")
    with within("the 'c puzzle' comment of the CNF file"):
        return parse(text)


def true_records(cnf: CnfFile, name: str, model: bytes) -> Iterator[list[Any]]:
    """The rest of each comment `c NAME [VARIABLE, ...]` whose variable the model makes true."""
    for record in cnf.records(name):
        match record:
            case [int(variable), *meaning] if 1 <= variable <= len(model):
                if model[variable - 1]:
                    yield meaning
            case _:
                raise damaged(f"a 'c {name}' comment does not start with one of its variables")
