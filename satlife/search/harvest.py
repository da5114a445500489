"""From decoded cells to the answers that are worth showing: verified, and new or better."""

from __future__ import annotations

from satlife.pattern import Cells
from satlife.query import Question
from satlife.search.goal import Goal
from satlife.search.objects import object_key
from satlife.verify import Answer, verify


class Harvest:
    def __init__(self, question: Question, goal: Goal) -> None:
        self._question, self._goal = question, goal
        self._seen: set[bytes] = set()
        self.best: int | None = None

    def gather(self, cells: Cells) -> list[Answer]:
        """Raises WrongAnswer if any of `cells[answer, generation, y, x]` is no answer."""
        return [answer for answer in verify(self._question, cells) if self._is_news(answer)]

    def recall(self, cells: Cells) -> list[Answer]:
        """As `gather`, for an earlier run's answers. Within one formula no placement comes twice,
        but these may be from another."""
        answers = self.gather(cells)
        if self._goal is Goal.PLACEMENTS:
            self._seen.update(answer._phases.tobytes() for answer in answers)
        return answers

    def _is_news(self, answer: Answer) -> bool:
        if self._goal is Goal.PLACEMENTS:
            return not self._seen or answer._phases.tobytes() not in self._seen
        if self._goal is Goal.OBJECTS:
            known = len(self._seen)
            self._seen.add(object_key(self._question, answer))
            return len(self._seen) > known
        sign = {Goal.FIRST: 0, Goal.MINIMIZE: -1, Goal.MAXIMIZE: 1}[self._goal]
        if self.best is not None and sign * (answer.population - self.best) <= 0:
            return False
        self.best = answer.population
        return True
