"""All that the loop, the state and the workers know of a way to search."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

from satlife.encode.blocking import Blocked
from satlife.encode.encoder import Encoding
from satlife.pattern import Cells
from satlife.query import BaseQuery, Settings
from satlife.sat.tasks import Outcome
from satlife.sat.workers.local import Workers
from satlife.search.goal import Goal
from satlife.search.state.journal import Changes, Journal
from satlife.verify import Answer
from satlife.verify.partial import Draft


class Context(NamedTuple):
    """What the strategies of one search share."""

    query: BaseQuery
    settings: Settings
    goal: Goal
    workers: Workers
    journal: Journal
    check_time: Callable[[], None]  # to be called often during long work outside the workers


_NOTHING: Changes = {}


class Settled(NamedTuple):
    """What an outcome comes to. The state gets all of it or none."""

    cells: Cells | None = None  # [answer, generation, y, x], not yet verified
    items: Changes = _NOTHING  # changes to the open items that `Journal.begin` gave
    notes: Changes = _NOTHING  # to anything else, for `Journal.note`: "key/name"
    partial: Draft | None = None  # not yet checked; the longest of all is kept


class Estimate(NamedTuple):
    fraction: float  # of all the work, that of earlier runs included
    work_left: float | None  # as a multiple of the work done in this run


class Strategy(ABC):
    """Hands out tasks and takes their outcomes. Each slot runs one task at a time."""

    key: str  # its name in a state
    # A complete strategy accounts for every answer, and a wrong one from it is a fault.
    # Any other only guesses: its cells are dropped if they fail verification.
    is_complete = True
    effort = 0  # spent in this run, in the unit of `Outcome.effort`

    @abstractmethod
    def is_open(self) -> bool:
        """False ends the search, and is the one source of `none`: every answer that the goal and
        the bound still allow has been settled. Work that is running is open."""

    def claim(self, others: Sequence[Strategy]) -> float:
        """A free slot is offered to the highest claim first, and never to one of 0."""
        return 1

    @abstractmethod
    def start(self, slot: int) -> bool:
        """Submit a task to the slot, if there is one."""

    @abstractmethod
    def settle(self, slot: int, outcome: Outcome) -> Settled: ...

    @abstractmethod
    def give_back(self, slot: int) -> None:
        """The slot has gone, and its task is still to do."""

    @abstractmethod
    def beat(self, best: int) -> None:
        """From now on, only answers with a better score than this are wanted."""

    def start_from(self, best: Answer) -> None:  # noqa: B027
        """Called after `beat`, with the answer to beat."""

    def block(self, blocked: Sequence[Blocked]) -> None:  # noqa: B027
        """The results drop any further answer that has one of these, so this may be ignored."""

    def estimate(self) -> Estimate | None:
        """None if another strategy's is the one to show."""
        return None

    def take_over(self, cells: Cells) -> bool:
        """Asked of the first strategy when another has answers. True promises to give one of them
        soon, or a better one; the others then get no more slots."""
        return False

    def refuted(self, query: BaseQuery) -> Encoding:
        """After the search, a formula whose refutation proves none for this form of the query.

        Asked only of the first strategy, and only if the query has no one formula beforehand.
        """
        raise NotImplementedError

    @abstractmethod
    def close(self) -> None:
        """Have the workers forget its jobs. Its running tasks have been cancelled."""


def shown_estimate(strategies: Sequence[Strategy]) -> Estimate:
    """That of the last one that offers any."""
    return next(filter(None, (s.estimate() for s in reversed(strategies))), Estimate(0, None))
