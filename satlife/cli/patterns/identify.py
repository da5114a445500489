"""satlife identify: say what a pattern is, or what becomes of it."""

from __future__ import annotations

from typing import Annotated

import typer

from satlife.cli.output import Json
from satlife.cli.patterns.shared import GENERATIONS, File, RuleName, check_generations, load
from satlife.cli.report import json_line


def identify(
    file: File,
    generations: Annotated[
        int | None,
        typer.Option(
            *GENERATIONS,
            metavar="N",
            help="Give up after N generations. Default: 10,000, or fewer if the pattern explodes.",
        ),
    ] = None,
    rule: RuleName = None,
    as_json: Json = False,
) -> None:
    """Say what each pattern of a file is, with its period, speed and apgcode.

    The kinds are: still life, oscillator, spaceship, dies out, settles, gun, growth, undecided.
    """
    from satlife.simulate.identify import identify as fields_of
    from satlife.view.identity import identity_text

    check_generations(generations, least=1)
    for index, saved in enumerate(load(file, rule)):
        fields = fields_of(saved.sparse(), generations) | {"rule": saved.rule.name}
        text = "\n" * bool(index) + identity_text(fields) + "\n"
        print(json_line("identity", **fields) if as_json else text, end="", flush=True)
