"""The lines round a pattern. One that could change the result is used, or gets a warning."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator

from satlife.errors import counted, quoted, warn
from satlife.formats import plaintext, rle_reader
from satlife.formats.apgcode_reader import APGCODE
from satlife.formats.drawing import Drawing
from satlife.formats.rule_lines import mentioned_rule, rule_name, stated_rule


def take_rule_lines(drawings: list[Drawing], lines: list[str], source: str) -> None:
    """Give each pattern that names no rule the one on a line above it, or below if it is alone."""
    ends = [drawing.last_line for drawing in drawings]
    for number, line in enumerate(lines, 1):
        if rule := stated_rule(line):
            index = bisect_left(ends, number) if len(drawings) > 1 else 0
            own = drawings[index].rule if index < len(drawings) else ""
            if own is None:
                drawings[index].rule, drawings[index].rule_line = rule, number
            elif not own or (rule_name(own) or own) != (rule_name(rule) or rule):
                why = f"the pattern has {quoted(own)}" if own else "no pattern follows it"
                warn(f"{source}, line {number}: the rule {quoted(rule)} is skipped, since {why}")
    if unnamed := [drawing for drawing in drawings if drawing.rule is None]:
        headers = {drawing.line for drawing in drawings if drawing.rule}
        if found := mentioned_rule(lines, headers):
            warn(
                f"{source}, line {found[0]} mentions {quoted(found[1])}, but the pattern on line "
                f"{unnamed[0].line} names no rule and runs as Life; --rule gives it another"
            )


def warn_of_lost_cells(drawings: list[Drawing], lines: list[str], source: str) -> None:
    """Prose is skipped in silence; what looks more like cells is not."""
    if lost := [(n, line) for n, line in _skipped(drawings, lines) if _may_be_cells(line)]:
        (number, line), more = lost[0], len(lost) - 1
        verb = "is" if more == 1 else "are"
        others = f", and so {verb} {counted(more, 'more line')}" if more else ""
        warn(
            f"{source}, line {number}: {quoted(line, 40)} is skipped{others}; "
            "to have it read, put it in a file of its own"
        )


def _skipped(drawings: list[Drawing], lines: list[str]) -> Iterator[tuple[int, str]]:
    done = 0
    for first, last in [*((d.line, d.last_line) for d in drawings), (len(lines) + 1, 0)]:
        yield from ((index + 1, lines[index].strip()) for index in range(done, first - 1))
        done = max(done, last)


def _may_be_cells(line: str) -> bool:
    if line.startswith(("#", "!")):
        return bool(re.fullmatch(r"[#.]*#\.[#.]*", line))
    return bool(
        rle_reader.has_header([line])
        or rle_reader.has_bare_runs([line])
        or plaintext.has_rows([line])
        or APGCODE.match(line)
        or re.fullmatch(r"[01, ]{3,}|[.@█■□]{2,}", line)
        or re.search(r"(?<!\S)(?=\S*[0-9$])[0-9b$]*+o[0-9bo$]*+!", line)
    )
