"""When two answers are one object."""

from __future__ import annotations

from satlife.pattern import canonical_form
from satlife.query import BaseQuery, GridQuery, Query
from satlife.verify import Answer
from satlife.verify.wrapped import wrapped_form


def object_key(query: BaseQuery, answer: Answer) -> bytes:
    """Equal if shifting, running, and the rule's reflections and turns relate the answers.

    Ancestors and grids need not repeat, so they are not run. With an unknown rule, one pattern is
    a different object in each different range.
    """
    transforms, background = query.parsed_rule.symmetries, answer.pattern.background
    rules = repr(answer.rule_range).encode() if answer.rule_range else b""
    if not isinstance(query, Query):
        if isinstance(query, GridQuery) and not query.is_plain:
            return answer.phases.tobytes()
        return rules + canonical_form([answer.pattern.cells], transforms, background)
    phases = answer.phases[:: len(query.backgrounds)]
    if wrap := query.parsed_wrap:
        kept = [transform for transform in transforms if wrap.is_kept_by(transform)]
        return rules + min(wrapped_form(query, p, each) for p in phases for each in kept)
    return rules + canonical_form(phases, transforms, background)
