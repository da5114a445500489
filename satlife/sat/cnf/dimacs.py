"""DIMACS files whose comments say how to read a model. See docs/dimacs.md."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from satlife.errors import InputError, quoted
from satlife.sat.cnf.formula import Formula, Literals, literal_values
from satlife.sat.tasks import Clauses

FORMAT_VERSION = 1
MOST_VARIABLES = 100_000_000
_ROWS_PER_CHUNK = 50_000


def dimacs_chunks(
    formula: Formula, kind: str, records: Iterable[tuple[str, Any]]
) -> Iterator[bytes]:
    """The file, piece by piece. A record becomes the comment `c NAME JSON`, always one line."""
    comments = [f"c satlife-cnf {FORMAT_VERSION} {kind}\n"]
    comments += (f"c {name} {json.dumps(value)}\n" for name, value in records)
    comments.append(f"c size [{formula.variable_count}, {formula.clause_count}]\n")
    yield f"{''.join(comments)}p cnf {formula.variable_count} {formula.clause_count}\n".encode()
    for block in formula.blocks():
        line = b"%d " * block.shape[1] + b"0\n"
        for start in range(0, len(block), _ROWS_PER_CHUNK):
            rows = block[start : start + _ROWS_PER_CHUNK]
            yield line * len(rows) % tuple(rows.ravel().tolist())


@dataclass(frozen=True)
class CnfFile:
    kind: str | None  # None if satlife didn't write it
    comments: tuple[str, ...]
    variable_count: int
    literals: Literals  # every clause, each followed by 0

    @property
    def size(self) -> tuple[int, int]:
        """Variables and clauses."""
        return self.variable_count, int(np.count_nonzero(self.literals == 0))

    def records(self, name: str) -> list[Any]:
        """The values of the comments `c NAME JSON`, in order."""
        prefix = f"{name} "
        try:
            return [json.loads(c[len(prefix) :]) for c in self.comments if c.startswith(prefix)]
        except (ValueError, RecursionError):
            raise InputError(f"a 'c {name}' comment of the CNF file is damaged") from None

    def record(self, name: str) -> Any:
        values = self.records(name)
        if len(values) != 1:
            raise InputError(f"the CNF file has {len(values)} 'c {name}' comments; it needs one")
        return values[0]

    @property
    def is_edited(self) -> bool:
        """Whether clauses or variables have come or gone since satlife wrote the file."""
        return any(size != list(self.size) for size in self.records("size"))

    def check_model(self, model: bytes) -> None:
        ends = self.literals == 0
        true = literal_values(self.literals, np.frombuffer(model, np.uint8)) & ~ends
        unsatisfied = (np.diff(np.cumsum(true)[ends], prepend=0) == 0).nonzero()[0]
        if len(unsatisfied):
            raise InputError(
                f"the model does not satisfy clause {unsatisfied[0] + 1}: "
                "it is incomplete, or belongs to another formula"
            )

    def packed(self, check_time: Callable[[], None]) -> Clauses:
        formula = Formula(check_time)
        formula.variable_count = self.variable_count
        ends = (self.literals == 0).nonzero()[0]
        widths = np.diff(ends, prepend=-1) - 1
        for width in np.unique(widths).tolist():
            if width == 0:
                formula.clause("file", [])
            formula.rows(
                "file", self.literals[ends[widths == width, None] - np.arange(width, 0, -1)]
            )
        return formula.packed()


def read_dimacs(text: str) -> CnfFile:
    header = re.search(r"^[ \t]*p[ \t]+cnf[ \t]+(\d{1,9})[ \t]+(\d{1,10})[ \t]*\r?$", text, re.M)
    if header is None:
        raise InputError("not a DIMACS file: it has no 'p cnf VARIABLES CLAUSES' line")
    # Beside a proof, a long comment goes on in lines that begin "c +".
    lines = map(str.strip, text[: header.start()].replace("\nc +", "").splitlines())
    comments = tuple(line[1:].strip() for line in lines if line.startswith("c"))
    variable_count, clause_count = int(header[1]), int(header[2])
    if variable_count > MOST_VARIABLES:
        raise InputError(
            f"the CNF file is too large: it declares {variable_count:,} variables, "
            f"and the limit is {MOST_VARIABLES:,}"
        )
    literals = _read_literals(text[header.end() :], text.count("\n", 0, header.end()) + 1)
    found = int(np.count_nonzero(literals == 0))
    if found != clause_count or literals[-1:].any():
        raise InputError(
            f"the CNF file is truncated or damaged: it promises {clause_count} clauses "
            f"and holds {found}"
        )
    if np.abs(literals).max(initial=0) > variable_count:
        raise InputError(f"the CNF file uses more than the {variable_count} variables it declares")
    return CnfFile(_kind(comments), comments, variable_count, literals.astype(np.int32))


def _read_literals(body: str, first_line: int) -> np.ndarray:
    # Some public benchmark files end with a line "%".
    body = re.sub(r"^[ \t]*c.*", "", body.split("\n%")[0], flags=re.M)
    if wrong := re.search(r"[^-0-9 \t\r\n]|-(?![0-9])|(?<=\S)-|[0-9]{11}", body):
        line = first_line + body.count("\n", 0, wrong.start())
        raise InputError(f"line {line} of the CNF file: {quoted(wrong[0])} is not in a literal")
    return np.fromstring(body, np.int64, sep=" ") if body.strip() else np.zeros(0, np.int64)


def _kind(comments: tuple[str, ...]) -> str | None:
    for comment in comments:
        if stamp := re.fullmatch(r"satlife-cnf (\d{1,9}) (\w+)", comment):
            if int(stamp[1]) > FORMAT_VERSION:
                raise InputError(
                    f"the CNF file has format {stamp[1]}, from a newer satlife; upgrade to read it"
                )
            return stamp[2]
    return None
