"""Checking answers by simulation. This reads the query alone, never its encoding."""

from __future__ import annotations

from dataclasses import replace

from satlife.pattern import Cells
from satlife.query import BaseQuery, GridQuery, ParentQuery, Query
from satlife.rules import Rule
from satlife.rules.unknown import RuleRange
from satlife.verify.answer import Answer, WrongAnswer, require
from satlife.verify.grid import verify_grid
from satlife.verify.parent import verify_parent
from satlife.verify.periodic import verify_periodic
from satlife.verify.unknown import rules_of_history
from satlife.verify.wrapped import verify_wrapped

__all__ = ["Answer", "WrongAnswer", "verify"]


def verify(query: BaseQuery, cells: Cells) -> list[Answer]:
    """An Answer for each of `cells[answer, generation, y, x]`, or WrongAnswer with the fault."""
    rule = query.parsed_rule
    if isinstance(rule, RuleRange):
        return [_verify_in_range(query, history[None], rule) for history in cells]
    return _verify_in(query, cells, rule)


def _verify_in(query: BaseQuery, cells: Cells, rule: Rule) -> list[Answer]:
    if isinstance(query, GridQuery):
        return verify_grid(query, cells, rule)
    if isinstance(query, ParentQuery):
        return verify_parent(query, cells, rule)
    assert isinstance(query, Query)
    return (verify_wrapped if query.parsed_wrap else verify_periodic)(query, cells, rule)


def _verify_in_range(query: BaseQuery, cells: Cells, rules: RuleRange) -> Answer:
    """A history that both ends of a range have is that of every rule between them."""
    least, greatest = rules_of_history(query, rules, cells)
    (answer,), (other,) = (_verify_in(query, cells, rule) for rule in (least, greatest))
    require((answer.phases == cells) & (other.phases == cells), "its rules do not run it so")
    return replace(answer, rule_range=(least.name, greatest.name))
