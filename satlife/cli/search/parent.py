"""satlife parent: ancestors of a pattern, and Gardens of Eden."""

from typing import Annotated

from typer import Argument

from satlife.cli.compose import compose
from satlife.cli.options import Fields, ParsedQuery, option, population_options
from satlife.cli.report import note
from satlife.cli.search.command import search_command
from satlife.errors import InputError
from satlife.query import ParentQuery
from satlife.rules.unknown import parse_rule_or_range

LARGEST_TARGET = 1_000_000


def _read(
    file: Annotated[
        str,
        Argument(metavar="FILE", help="RLE or plaintext, with ? for either; - is standard input."),
    ],
    generations: Annotated[
        int, option("Ancestor", "-g", "--generations", metavar="N", help="Go back N; by default 1.")
    ] = 1,
    margin: Annotated[
        int | None,
        option("Ancestor", metavar="M", help="Stay within M cells of the box; by default N."),
    ] = None,
    outside: Annotated[
        str,
        option(
            "Ancestor",
            metavar="dead|free",
            help="dead (the default): it becomes exactly the pattern, in an empty plane. "
            "free: only the given cells matter.",
        ),
    ] = "dead",
    rule: Annotated[
        str | None,
        option("Ancestor", "-r", "--rule", metavar="RULE", help="By default the file's own."),
    ] = None,
    *,
    bounds: Fields,
) -> ParsedQuery:
    """Find a pattern that becomes the given one, or prove that it is a Garden of Eden.

    \b
    satlife parent glider -g 3 -R              its smallest ancestor, 3 generations back
    satlife parent eden.rle --outside free     none proves a Garden of Eden
    """
    from satlife.formats.reader import read_patterns
    from satlife.formats.text import source_name

    name = source_name(file)
    given = None if rule is None else parse_rule_or_range(rule)
    saved, *more = read_patterns(file, given, allow_unknown=True)
    if more:
        raise InputError(f"{name}, line {more[0].drawing.line}: a second pattern; keep only one")
    width, height = saved.drawing.width, saved.drawing.height
    if width * height > LARGEST_TARGET:
        raise InputError(
            f"{name} is {width} x {height}, past the limit of {LARGEST_TARGET:,} cells"
        )
    if saved.drawing.declared not in (None, (width, height)):
        note(f"warning: {name}: the cells go past the header's size; the box is {width} x {height}")
    target = [
        [None if either else state for state, either in zip(*rows, strict=True)]
        for rows in zip(saved.box().cells.tolist(), saved.unknown().tolist(), strict=True)
    ]
    query = ParentQuery(
        target, generations, margin=margin, outside=outside, rule=saved.rule.name, **bounds
    )
    if saved.background != saved.rule.background(0) and not query.is_free:
        raise InputError(
            f"{name} was saved in generation {saved.drawing.generation}, when the background is "
            "not as in generation 0; run it on until it is, or use --outside free"
        )
    return ParsedQuery(query, (file,))


read_query = compose(_read, bounds=population_options)
parent = search_command(read_query)
