"""satlife ship: spaceships of any length."""

from typing import Annotated

from typer import Argument

from satlife.cli.compose import compose
from satlife.cli.options import Fields, ParsedQuery, given, option, population_options
from satlife.cli.search.command import search_command
from satlife.errors import InputError
from satlife.query import ShipQuery


def _read(
    speed: Annotated[
        str | None,
        Argument(metavar="VELOCITY", help="c/4, 2c/5, c/4d or '(2,1)c/6'.", show_default=False),
    ] = None,
    velocity: Annotated[
        str | None, option("Ship", "-v", "--velocity", metavar="V", help="The same, as in qfind.")
    ] = None,
    width: Annotated[
        int | None, option("Ship", "-w", "--width", metavar="N", help="Of all generations.")
    ] = None,
    symmetry: Annotated[
        str | None,
        option(
            "Ship",
            "-s",
            "--symmetry",
            metavar="NAME",
            help="asymmetric, odd, even, gutter or glide.",
        ),
    ] = None,
    rule: Annotated[
        str | None, option("Ship", "-r", "--rule", metavar="RULE", help="By default B3/S23.")
    ] = None,
    subperiods: Annotated[
        bool, option("Ship", "-p", "--subperiod", help="Allow shorter periods.")
    ] = False,
    depth: Annotated[
        int | None, option("Encoding", metavar="ROWS", help="The rows that one formula holds.")
    ] = None,
    *,
    bounds: Fields,
) -> ParsedQuery:
    """Find a spaceship of any length, or prove that there is none."""
    if (speed is None) == (velocity is None) or width is None:
        raise InputError("give one velocity and a width, as in: satlife ship c/4 -w 7 -s odd")
    fields = given(symmetry=symmetry, rule=rule)
    query = ShipQuery(speed or velocity or "", width, subperiods=subperiods, **fields, **bounds)
    return ParsedQuery(query, (), given(depth=depth))


read_query = compose(_read, bounds=population_options)
ship = search_command(read_query)
