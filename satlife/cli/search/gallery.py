"""--gallery: all the answers of a search in one file."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated

from satlife.cli.options import option
from satlife.cli.output import refuse_overwriting, write_file
from satlife.cli.report import note
from satlife.errors import InputError, counted, quoted
from satlife.query import BaseQuery
from satlife.rules.unknown import RuleRange

if TYPE_CHECKING:
    from satlife.verify import Answer

GalleryFile = Annotated[
    str | None,
    option(
        "Results",
        metavar="FILE",
        help="Also write all answers as one RLE, or as a sheet in .png, .svg or .gif.",
    ),
]


def check_gallery(
    path: str, query: BaseQuery, inputs: Iterable[str | None], outputs: Iterable[str | None]
) -> None:
    """Now, and not when the search is over."""
    from satlife.view.gallery import NOT_ONE_PATTERN, is_sheet

    if path in ("", "-"):
        raise InputError("--gallery does not go to standard output; name a file")
    if not is_sheet(path) and (query.topology or isinstance(query.parsed_rule, RuleRange)):
        raise InputError(NOT_ONE_PATTERN)
    refuse_overwriting(path, inputs)
    real = os.path.realpath(path)
    if real in (os.path.realpath(other) for other in outputs if other):
        raise InputError(f"{quoted(path, 200)} is named twice; give the gallery another file")
    if os.path.isdir(real) or not os.access(os.path.dirname(real), os.W_OK):
        raise InputError(f"cannot write {quoted(path, 200)}: it needs a file in a writable folder")


def write_gallery(path: str, answers: Sequence[Answer]) -> None:
    from satlife.view.gallery import Gallery, is_sheet
    from satlife.view.sheets import MOST_PANELS

    if not answers:
        note("No gallery was written: there is no answer to show.")
        return
    write_file(path, [Gallery(answers).file_for(path)])
    is_cut = is_sheet(path) and len(answers) > MOST_PANELS
    shown = f"the first {MOST_PANELS} of " * is_cut + counted(len(answers), "answer")
    note(f"Wrote {quoted(path, 200)}: {shown}.")
