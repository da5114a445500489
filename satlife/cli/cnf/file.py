"""A DIMACS file as the subject of a command."""

from typing import Annotated

from typer import Argument

from satlife.errors import within
from satlife.formats.text import read_text, source_name
from satlife.sat.cnf.dimacs import CnfFile, read_dimacs

LARGEST_CNF = 2**31

CnfPath = Annotated[str, Argument(metavar="F.cnf", help="A DIMACS file; it may be .gz or .xz.")]


def read_query(file: CnfPath) -> CnfFile:
    text = read_text(file, limit=LARGEST_CNF)
    with within(source_name(file)):
        return read_dimacs(text)
