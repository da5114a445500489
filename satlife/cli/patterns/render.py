"""satlife render: draw a pattern as an animation, or its generations side by side."""

from __future__ import annotations

import os
from typing import Annotated

import typer

from satlife.cli.output import Json, refuse_overwriting, write_file
from satlife.cli.patterns.shared import GENERATIONS, File, RuleName, check_generations, load
from satlife.cli.report import json_line, note
from satlife.errors import InputError, counted, quoted

_LARGEST_CELL = 100


def render(
    file: File,
    output: Annotated[
        str,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .gif for an animation; a .png or .svg for the generations side by side.",
        ),
    ],
    generations: Annotated[
        int | None,
        typer.Option(*GENERATIONS, metavar="N", help="Draw N generations. Default: one period."),
    ] = None,
    cell: Annotated[
        int | None, typer.Option("--cell", metavar="PIXELS", help="The size of a cell.")
    ] = None,
    number: Annotated[
        int | None,
        typer.Option("--pattern", metavar="K", help="Draw the Kth pattern, not the first."),
    ] = None,
    rule: RuleName = None,
    as_json: Json = False,
) -> None:
    """Draw a pattern as a looping GIF, or its generations side by side as PNG or SVG."""
    from satlife.view import images, scene

    kind = os.path.splitext(output)[1].lower()
    if kind not in (".gif", ".png", ".svg"):
        raise InputError(f"--output must end in .gif, .png or .svg, not {quoted(output)}")
    if cell is not None and not 1 <= cell <= _LARGEST_CELL:
        raise InputError(f"--cell must be from 1 to {_LARGEST_CELL} pixels, not {cell}")
    check_generations(generations, least=1)
    refuse_overwriting(output, [file])
    patterns = load(file, rule)
    if number is not None and not 1 <= number <= len(patterns):
        raise InputError(f"--pattern must be from 1 to {len(patterns)} for this file, not {number}")
    if number is None and len(patterns) > 1:
        note(f"Drawing the first of {len(patterns)} patterns; --pattern K picks another.")
    pattern = patterns[(number or 1) - 1].sparse()
    if kind == ".gif":
        shown = scene.animation(pattern, generations)
        picture = images.gif(shown, cell)
    else:
        shown = scene.strip(pattern, generations)
        picture = (images.png if kind == ".png" else images.svg)(shown, cell)
    write_file(output, [picture.data])
    count, size = len(shown.frames), {"width": picture.width, "height": picture.height}
    if as_json:
        print(json_line("picture", path=output, generations=count, **size), end="")
    else:
        pixels = "{width} x {height} pixels".format_map(size)
        note(f"Wrote {quoted(output, 200)}: {counted(count, 'generation')}, {pixels}.")
