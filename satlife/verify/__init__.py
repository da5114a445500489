"""Checking answers by simulation. This reads the query alone, never its encoding."""

from __future__ import annotations

from dataclasses import replace

from satlife.pattern import Cells
from satlife.query import GridQuery, ParentQuery, Query, Question
from satlife.rules import Rule
from satlife.rules.unknown import RuleRange
from satlife.verify.answer import Answer, WrongAnswer, require
from satlife.verify.grid import verify_grid
from satlife.verify.parent import verify_parent
from satlife.verify.periodic import verify_periodic
from satlife.verify.unknown import rules_of_history
from satlife.verify.wrapped import verify_wrapped

__all__ = ["Answer", "WrongAnswer", "verify"]


def verify(question: Question, cells: Cells) -> list[Answer]:
    """An Answer for each of `cells[answer, generation, y, x]`, or WrongAnswer with the fault."""
    rule = question.parsed_rule
    if isinstance(rule, RuleRange):
        return [_verify_in_range(question, history[None], rule) for history in cells]
    return _verify_in(question, cells, rule)


def _verify_in(question: Question, cells: Cells, rule: Rule) -> list[Answer]:
    if isinstance(question, GridQuery):
        return verify_grid(question, cells, rule)
    if isinstance(question, ParentQuery):
        return verify_parent(question, cells, rule)
    assert isinstance(question, Query)
    return (verify_wrapped if question.parsed_wrap else verify_periodic)(question, cells, rule)


def _verify_in_range(question: Question, cells: Cells, rules: RuleRange) -> Answer:
    """A history that both ends of a range have is that of every rule between them."""
    least, greatest = rules_of_history(question, rules, cells)
    (answer,), (other,) = (_verify_in(question, cells, rule) for rule in (least, greatest))
    require((answer.phases == cells) & (other.phases == cells), "its rules do not run it so")
    return replace(answer, rule_range=(least.name, greatest.name))
