"""A request and the journals of its searches, kept in a file. See docs/long-searches.md."""

from __future__ import annotations

import hashlib
import json
import os
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from satlife import __version__
from satlife.errors import InputError, quoted
from satlife.pattern import Cells
from satlife.sat.tasks import Cube
from satlife.search.request import Request
from satlife.search.state.journal import Journal
from satlife.search.state.store import Store
from satlife.verify import Answer

# Answers are written at once. Cubes wait this long, since a commit costs several disk flushes.
_SECONDS_BETWEEN_COMMITS = 0.5


class State:
    """Raises InputError, and leaves the file as it is, if it cannot be used."""

    def __init__(self, path: str, *, writing: bool, may_be_new: bool = False) -> None:
        if not (may_be_new or os.path.exists(path)):
            raise InputError(f"there is no state {quoted(path, 200)}; --state PATH makes one")
        self._store = Store(path, writing=writing)

    def close(self) -> None:
        self._store.close()

    def is_running(self) -> bool:
        return self._store.has_writer()

    def request(self) -> Request:
        if self._store.is_new:
            raise InputError(f"{self._store.name} is empty: no search has begun in it")
        try:
            return Request.from_json(json.loads(self._store.get("request") or b""))
        except InputError as error:
            raise InputError(f"{self._store.name}: {error}") from None
        except (ValueError, TypeError, KeyError, AttributeError):
            raise self._store.damaged("its request is unreadable") from None

    def adopt(self, request: Request) -> None:
        """Begin this request, or go on with it. Its settings replace the stored ones."""
        if not self._store.is_new and (difference := self.request().difference(request)):
            raise InputError(
                f"{self._store.name} belongs to {difference}; "
                "`satlife status` shows it. Name another file"
            )
        self._store.write({"request": _json(request.to_json())})

    def journal(self, item: int, notify: Callable[[str], None] = lambda _: None) -> SavedJournal:
        return SavedJournal(self._store, f"search/{item}/", notify)


class Tally(NamedTuple):
    """How far one search has come."""

    formula: str = ""  # the fingerprint of the formula that it last worked on
    release: str = ""
    finished: bool = False
    tasks: int = 0
    seconds: float = 0  # in solvers, over all cores and runs
    batches: int = 0
    best: int | None = None  # the population of the latest answer
    fraction: float = 0  # of the work: an estimate


class SavedJournal(Journal):
    """It keeps the open cubes; the finished ones are all the others.

    Each formula has cubes of its own, so a run with other settings takes nothing away. A cube
    that fell under an optimisation's bound stays refuted: the answer that set the bound was
    written no later, and a bound never loosens, since the goal is part of the request.
    """

    keeps_cubes = True

    def __init__(self, store: Store, prefix: str, notify: Callable[[str], None]) -> None:
        self._store, self._prefix, self._notify = store, prefix, notify
        stored = json.loads(store.get(prefix + "tally") or b"{}")
        self.tally = Tally(**{key: stored[key] for key in Tally._fields if key in stored})
        self._unwritten: dict[str, bytes | None] = {}
        self._written_at = time.monotonic()

    def earlier_answers(self) -> Iterator[Cells]:
        for _, value in self._store.under(self._prefix + "answers/"):
            shape, data = _unpacked(value)
            yield np.frombuffer(data, np.uint8).reshape(shape).copy()

    def formulas(self) -> list[str]:
        return [formula for formula, _ in self._store.under(self._prefix + "formulas/")]

    def open_cubes(self, fingerprint: Callable[[], str], fresh: list[Cube]) -> list[Cube] | None:
        formula = fingerprint()
        known = formula in self.formulas()
        if self.tally.formula and not known:
            self._notify(
                f"The formula is not the one that satlife {self.tally.release} last worked on. "
                "The answers are kept, and the cubes are searched again."
            )
        if formula != self.tally.formula:
            self.tally = self.tally._replace(formula=formula, finished=False, fraction=0)
        self.tally = self.tally._replace(release=__version__)
        changes = {} if known else {self._cube_key(cube): _cube_value(cube) for cube in fresh}
        self._note({**changes, f"formulas/{formula}": __version__.encode()})
        self.flush()
        return self._cubes() if known else None

    def record(
        self, answers: Sequence[Answer], cubes: list[Cube], remaining: list[Cube], seconds: float
    ) -> None:
        tally = self.tally._replace(
            tasks=self.tally.tasks + 1, seconds=self.tally.seconds + seconds
        )
        changes: dict[str, bytes | None] = {self._cube_key(cube): None for cube in cubes}
        changes |= {self._cube_key(part): _cube_value(part) for part in remaining}
        if answers:
            cells = np.stack([answer.phases for answer in answers]).astype(np.uint8)
            changes[f"answers/{tally.batches:012}"] = _packed(cells.shape, cells.tobytes())
            tally = tally._replace(batches=tally.batches + 1, best=answers[-1].population)
        self.tally = tally
        self._note(changes)
        if answers:
            self.flush()

    def is_refuted(self, attempt: str) -> bool:
        return self._store.get(self._prefix + self._attempt_key(attempt)) is not None

    def record_refuted(self, attempt: str) -> None:
        self._note({self._attempt_key(attempt): b""})

    def finish(self) -> None:
        self.flush()
        cubes = self._cubes()
        if cubes or not self.tally.finished:
            self.tally = self.tally._replace(finished=True)
            self._note({self._cube_key(cube): None for cube in cubes})
            self.flush()

    def earlier_fraction(self) -> float:
        return self.tally.fraction

    def tick(self, fraction: float) -> None:
        self.tally = self.tally._replace(fraction=fraction)
        if time.monotonic() - self._written_at >= _SECONDS_BETWEEN_COMMITS:
            self.flush()

    def flush(self) -> None:
        if self._unwritten:
            self._store.write(self._unwritten)
            self._unwritten = {}
            self._written_at = time.monotonic()

    def open_count(self) -> int:
        return len(self._cubes())

    def _note(self, changes: dict[str, Any]) -> None:
        changes = {**changes, "tally": _json(self.tally._asdict())}
        # One call, so that Ctrl-C cannot come between a cube's removal and its remainder.
        self._unwritten.update({self._prefix + key: value for key, value in changes.items()})

    def _cubes(self) -> list[Cube]:
        cubes = []
        for path, value in self._store.under(self._prefix + self._cube_key(Cube())):
            (share, count), data = _unpacked(value)
            size = len(data) // max(count, 1)
            listed = tuple(data[i * size : (i + 1) * size] for i in range(count))
            cubes.append(Cube(path, share, listed))
        return cubes

    def _cube_key(self, cube: Cube) -> str:
        return f"cubes/{self.tally.formula}/{cube.path}"

    def _attempt_key(self, attempt: str) -> str:
        return f"attempts/{self.tally.formula}/{hashlib.sha256(attempt.encode()).hexdigest()[:32]}"


def _json(value: object) -> bytes:
    return json.dumps(value).encode()


def _cube_value(cube: Cube) -> bytes:
    return _packed([cube.share, len(cube.listed)], b"".join(cube.listed))


def _packed(header: object, data: bytes) -> bytes:
    return _json(header) + b"\n" + (zlib.compress(data, 1) if data else b"")


def _unpacked(value: bytes) -> tuple[Any, bytes]:
    header, _, data = value.partition(b"\n")
    return json.loads(header), zlib.decompress(data) if data else b""
