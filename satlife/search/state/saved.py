"""A request and the journals of its searches, kept in a file. See docs/long-searches.md."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from satlife import __version__, tuning
from satlife.errors import InputError, quoted
from satlife.pattern import Cells
from satlife.search.request import Request
from satlife.search.state.journal import Changes, Items, Journal, packed, unpacked
from satlife.search.state.store import Store
from satlife.verify import Answer

_LAST_TRIES = 8  # a search that stops waits less than half a second for the file
_IN_THE_TALLY = "cubes"  # format 1 keeps this strategy's fingerprint there, and others' in current/


class State:
    """Raises InputError, and leaves the file as it is, if it cannot be used."""

    def __init__(
        self,
        path: str,
        *,
        writing: bool,
        may_be_new: bool = False,
        on_wait: Callable[[], object] = lambda: None,
    ) -> None:
        if not (may_be_new or os.path.exists(path)):
            raise InputError(f"there is no state {quoted(path, 200)}; --state PATH makes one")
        self._store = Store(path, writing, on_wait)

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

    formula: str = ""  # the fingerprint of the formula that its cubes belong to
    release: str = ""
    finished: bool = False
    tasks: int = 0
    seconds: float = 0  # in solvers, over all cores and runs
    batches: int = 0
    best: int | None = None  # the score of the latest answer
    fraction: float = 0  # of the work: an estimate


class SavedJournal(Journal):
    """It keeps each strategy's open items; the finished ones are all the others.

    Each formula has items of its own, so a run with other settings takes nothing away. An item
    that fell under an optimisation's bound stays refuted: the answer that set the bound was
    written no later, and a bound never loosens, since the goal is part of the request.
    """

    is_kept = wants_short_tasks = True

    def __init__(self, store: Store, prefix: str, notify: Callable[[str], None]) -> None:
        self._store, self._prefix, self._notify = store, prefix, notify
        stored = json.loads(store.get(prefix + "tally") or b"{}")
        self.tally = Tally(**{key: stored[key] for key in Tally._fields if key in stored})
        self._current = {key: value.decode() for key, value in store.under(prefix + "current/")}
        self._current[_IN_THE_TALLY] = self.tally.formula
        self._unwritten: dict[str, bytes | None] = {}
        self._written_at = time.monotonic()

    def earlier_answers(self) -> Iterator[Cells]:
        for _, value in self._store.under(self._prefix + "answers/"):
            shape, data = unpacked(value)
            yield np.frombuffer(data, np.uint8).reshape(shape).copy()

    def formulas(self) -> list[str]:
        return [formula for formula, _ in self._store.under(self._prefix + "formulas/")]

    def formula(self, key: str) -> str:
        return self._current.get(key, "")

    def begin(self, key: str, fingerprint: Callable[[], str], fresh: Items) -> Items:
        formula = fingerprint()
        known = formula in self.formulas()
        if self.formula(key) and not known:
            self._notify(
                f"The formula is not the one that satlife {self.tally.release} last worked on. "
                "The answers are kept, and the cubes are searched again."
            )
        if formula != self.formula(key):
            self.tally = self.tally._replace(finished=False, fraction=0)
        self._current[key] = formula
        self.tally = self.tally._replace(formula=self._current[_IN_THE_TALLY], release=__version__)
        changes = {} if known else self._named(key, fresh)
        if key != _IN_THE_TALLY:
            changes[f"current/{key}"] = formula.encode()
        self._change({**changes, f"formulas/{formula}": __version__.encode()})
        self._commit()
        return self._items(key)

    def record(
        self, answers: Sequence[Answer], seconds: float, key: str, items: Changes, notes: Changes
    ) -> None:
        tally = self.tally._replace(
            tasks=self.tally.tasks + 1, seconds=self.tally.seconds + seconds
        )
        changes = {**self._named(key, items), **notes}
        for _, alike in groupby(answers, lambda answer: answer.phases.shape):
            cells = np.stack([answer.phases for answer in alike]).astype(np.uint8)
            changes[f"answers/{tally.batches:012}"] = packed(cells.shape, cells.tobytes())
            tally = tally._replace(batches=tally.batches + 1, best=answers[-1].score)
        self.tally = tally
        self._change(changes)
        if answers:
            self._commit()

    def note(self, name: str) -> bytes | None:
        return self._unwritten.get(self._prefix + name, self._store.get(self._prefix + name))

    def finish(self) -> None:
        self._commit()
        if (names := self._open_items()) or not self.tally.finished:
            self.tally = self.tally._replace(finished=True)
            self._change(dict.fromkeys(names))
            self._commit()

    def earlier_fraction(self) -> float:
        return self.tally.fraction

    def tick(self, fraction: float) -> None:
        self.tally = self.tally._replace(fraction=fraction)
        if time.monotonic() - self._written_at >= tuning.SECONDS_BETWEEN_COMMITS:
            self._commit_if_free()

    def flush(self) -> None:
        if not any(self._commit_if_free() for _ in range(_LAST_TRIES)):
            self._notify("Another program has the state open, so the latest work is not saved.")

    def open_count(self) -> int:
        return len(self._open_items())

    def _open_items(self) -> list[str]:
        """The names of those that are written, of every strategy."""
        return [name for key in self._current for name in self._named(key, self._items(key))]

    def _commit(self) -> None:
        if self._unwritten:
            self._store.write(self._unwritten)
        self._unwritten, self._written_at = {}, time.monotonic()

    def _commit_if_free(self) -> bool:
        if self._unwritten and self._store.write_if_free(self._unwritten):
            self._unwritten = {}
        self._written_at = time.monotonic()
        return not self._unwritten

    def _change(self, changes: Changes) -> None:
        changes = {**changes, "tally": _json(self.tally._asdict())}
        # One call, so that Ctrl-C cannot come between an item's removal and its remainder.
        self._unwritten.update({self._prefix + name: value for name, value in changes.items()})

    def _items(self, key: str) -> Items:
        return dict(self._store.under(f"{self._prefix}{key}/{self.formula(key)}/"))

    def _named(self, key: str, items: Changes) -> dict[str, bytes | None]:
        return {f"{key}/{self.formula(key)}/{name}": value for name, value in items.items()}


def _json(value: object) -> bytes:
    return json.dumps(value).encode()
