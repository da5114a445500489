"""The cells that a search is told in advance: one picture for each generation."""

from __future__ import annotations

import re
from pathlib import Path

from satlife.errors import InputError, quoted, warn, within
from satlife.formats.config import known_cells
from satlife.formats.document import parse_document
from satlife.formats.reader import SavedPattern, parse_patterns, pattern_text
from satlife.formats.rule_lines import rule_name, stated_rule
from satlife.formats.text import source_name
from satlife.query.checks import one_of
from satlife.rules import Rule

_BLUE = 2


def read_known(
    path: str | Path, rule: Rule, omitted: str | None = None
) -> tuple[tuple[int, int, int, int], ...]:
    """The (x, y, t, state) of every cell in each pattern's own box, except those marked `?`.

    Cells that a row leaves out are `omitted`: "unknown", as in rlifesrc, or by default "dead".
    """
    text, source = pattern_text(path), source_name(path)
    omitted = omitted and one_of("value of --omitted", omitted, ("dead", "unknown"))
    if re.search(r'"coord"\s*:|\A\s*\[\s*\]\s*\Z', text):  # as rlifesrc's web page lists them
        listed = parse_document(text, source)
        with within(source):
            return known_cells(listed)
    patterns = parse_patterns(text, rule, allow_unknown=True, source=source)
    _warn_of_other_readings(patterns, text, source, omitted)
    known: list[tuple[int, int, int, int]] = []
    for t, saved in enumerate(patterns):
        drawing, is_open = saved.drawing, saved.unknown()
        if omitted == "unknown":
            is_open |= saved.omitted()
        elif drawing.declared not in (None, (drawing.width, drawing.height)):
            raise InputError(
                f"{source}, line {drawing.line}: the cells go past the header's size, "
                "so it is unclear which are known; "
                f"write x = {drawing.width}, y = {drawing.height}"
            )
        ys, xs = (~is_open).nonzero()
        states = saved.box().cells[ys, xs].tolist()
        known += [(x, y, t, s) for x, y, s in zip(xs.tolist(), ys.tolist(), states, strict=True)]
    return tuple(known)


def _warn_of_other_readings(
    patterns: list[SavedPattern], text: str, source: str, omitted: str | None
) -> None:
    partial = next((saved.drawing for saved in patterns if saved.omitted().any()), None)
    if partial and not omitted and any(saved.unknown().any() for saved in patterns):
        warn(
            f"{source}, line {partial.line}: cells that are left out are read as dead, and in "
            "rlifesrc as unknown; say which with --omitted dead or --omitted unknown"
        )
    for saved in patterns:
        if saved.is_marked and (line := saved.drawing.state_lines.get(_BLUE)):
            warn(
                f"{source}, line {line}: blue cells (B) are read as dead; "
                "to have them filled in, use `satlife complete`"
            )
    rule = patterns[0].rule
    named = [*(saved.drawing.rule for saved in patterns), *map(stated_rule, text.split("\n"))]
    for name in dict.fromkeys(filter(None, named)):
        plain = re.sub("(?i)(History|Super)?(:.*)?$", "", name, count=1)
        if rule_name(plain) != rule.name and ".." not in rule.name:
            warn(f"{source} names the rule {quoted(name)}, but the search is in {rule}; see --rule")
