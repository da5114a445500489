"""satlife run: print a pattern some generations later."""

from __future__ import annotations

import threading
from typing import Annotated

import typer

from satlife.cli.output import Json
from satlife.cli.patterns.shared import (
    GENERATIONS,
    File,
    RuleName,
    check_generations,
    load,
    pattern_record,
)
from satlife.cli.report import note

_PATIENCE = 15.0
_STILL_RUNNING = "Still running; Ctrl-C stops it. Golly (golly.sourceforge.io) is far faster here."


def run(
    file: File,
    generations: Annotated[
        int, typer.Option(*GENERATIONS, metavar="N", help="How many generations to run.")
    ] = 1,
    rule: RuleName = None,
    as_json: Json = False,
) -> None:
    """Print each pattern of a file N generations later, as RLE.

    The plane is unbounded, unless the rule names a torus. For a very long run, use Golly.
    """
    from satlife.formats.rle import write_placed_rle
    from satlife.simulate.sparse import advance

    check_generations(generations)
    patterns = load(file, rule)
    hint = threading.Timer(_PATIENCE, note, [_STILL_RUNNING])
    hint.daemon = True
    hint.start()
    try:
        for saved in patterns:
            later = advance(saved.sparse(), generations)
            generation = saved.drawing.generation + generations
            rle = "" if as_json else write_placed_rle(later, generation) + "\n"
            print(rle or pattern_record(later, generation), end="", flush=True)
    finally:
        hint.cancel()
