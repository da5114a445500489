"""When two answers are one object."""

from __future__ import annotations

from satlife.pattern import canonical_form
from satlife.query import Question
from satlife.verify import Answer


def object_key(question: Question, answer: Answer) -> bytes:
    """Equal if shifting, running, and the rule's reflections and turns relate the answers."""
    rule = answer.pattern.rule
    phases = answer._phases[:: len(rule.backgrounds)]
    return canonical_form(phases, rule.symmetries, answer.pattern.background)
