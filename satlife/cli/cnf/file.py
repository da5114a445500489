"""A DIMACS file as the subject of a command."""

from typing import Annotated

from typer import Argument, Option

from satlife.errors import within
from satlife.formats.text import read_text, source_name
from satlife.sat.cnf.dimacs import CnfFile, read_dimacs

MEGABYTES = 256

CnfPath = Annotated[str, Argument(metavar="F.cnf", help="A DIMACS file; it may be .gz or .xz.")]
Megabytes = Annotated[
    int, Option(metavar="N", min=1, help="The limit on the size of the CNF, once unpacked.")
]


def read_query(file: CnfPath, max_megabytes: Megabytes = MEGABYTES) -> CnfFile:
    text = read_text(file, limit=max_megabytes << 20, hint="; --max-megabytes raises it")
    with within(source_name(file)):
        return read_dimacs(text)
