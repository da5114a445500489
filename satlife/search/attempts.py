"""Trying a request's queries in turn until one has an answer: widening, and extending a partial."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from typing import TYPE_CHECKING

from satlife import tuning
from satlife.query import BaseQuery, Progress
from satlife.search.request import Item
from satlife.search.session import Session

if TYPE_CHECKING:
    from satlife.verify import Answer, Partial


class _TurnIsOver(Exception):
    pass


class Attempts:
    """The lower an item's `rank`, the sooner its turn. Under `timeout_each` one that outlasts its
    turn waits for a longer one; without, each runs to its end. A single search is one attempt."""

    def __init__(self, session: Session, tell: Callable[[str], None] = lambda _: None) -> None:
        self._session, self._items = session, session.request.items
        self._tell = tell if session.request.until_found else lambda _: None
        self._current = 0
        self.partial: Partial | None = None  # the longest of all

    @property
    def query(self) -> BaseQuery:
        """The one being searched."""
        query = self._items[self._current].query
        assert query is not None
        return query

    @property
    def name(self) -> str:
        return name_of(self._items[self._current])

    @property
    def none_means(self) -> str | None:
        """Of each symmetry, the widest strip with the fewest rows kept holds the others' ships."""
        if not self._session.request.until_found:
            return None
        order = sorted(self._items, key=lambda i: (_number(i, "width"), -_number(i, "kept")))
        widest = {item.label["symmetry"]: item.query for item in order}
        return "; ".join(str(query.none_means) for query in widest.values() if query)

    def batches(self) -> Generator[list[Answer], None, None]:
        """All those of the first item that has any. With none, every item is refuted."""
        session, turn = self._session, self._session.request.timeout_each
        waiting = sorted((_number(item, "rank"), i, 0) for i, item in enumerate(self._items))
        show, found, ends = session.on_progress, False, None

        def report(progress: Progress) -> None:
            show(progress)
            if ends and progress.seconds > ends and waiting and not found:
                raise _TurnIsOver

        session.on_progress = report
        while waiting and not found:
            rank, self._current, turns = heapq.heappop(waiting)
            times = tuning.SECOND_TURN * tuning.LONGER_TURN ** (turns - 1) if turns else 1
            ends = turn and session.deadline.elapsed() + turn * times
            with suppress(_TurnIsOver), closing(session.batches(self._current)) as batches:
                try:
                    for answers in batches:
                        if not found:
                            self._tell(f"{self.name}: found")
                        found = True
                        yield answers
                finally:
                    self._keep(session.search.partial if session.search else None)
                if not (found or turn):  # most of a partial's strips fall at once
                    self._tell(f"{self.name}: none")
                continue
            heapq.heappush(waiting, (rank + min(turns + 1, 2), self._current, turns + 1))

    def _keep(self, partial: Partial | None) -> None:
        if partial and not (self.partial and self.partial.rows >= partial.rows):
            self.partial = partial


def name_of(item: Item) -> str:
    """Empty for a single search."""
    label = item.label
    kept = f"{label['kept']} rows kept, " if "kept" in label else ""
    return f"{kept}width {label['width']}, {label['symmetry']}" if label else ""


def _number(item: Item, name: str) -> int:
    return int(item.label.get(name) or 0)
