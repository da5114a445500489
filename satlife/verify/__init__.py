"""Checking answers by simulation. This reads the query alone, never its encoding."""

from __future__ import annotations

from satlife.pattern import Cells
from satlife.query import Question
from satlife.verify.answer import Answer, WrongAnswer
from satlife.verify.periodic import verify_periodic

__all__ = ["Answer", "WrongAnswer", "verify"]


def verify(question: Question, cells: Cells) -> list[Answer]:
    """An Answer for each of `cells[answer, generation, y, x]`, or WrongAnswer with the fault."""
    return verify_periodic(question, cells[:, 0])
