"""satlife sweep: many queries of `find`, and the table of their results."""

from collections.abc import Callable
from inspect import Parameter, signature
from itertools import product
from math import prod
from typing import Annotated, Any, NamedTuple, get_args

import typer

from satlife.cli.compose import compose
from satlife.cli.options import (
    Csv,
    Fields,
    Output,
    ParsedQuery,
    TimeoutEach,
    option,
    search_options,
)
from satlife.cli.output import Json
from satlife.cli.search import ranges
from satlife.cli.search.find import read_query
from satlife.errors import InputError
from satlife.geometry import Transform
from satlife.geometry.catagolue import symmetry_name
from satlife.query import BaseQuery
from satlife.query.checks import LARGEST_NUMBER, whole_number
from satlife.rules.unknown import parse_rule_or_range
from satlife.search.goal import Goal
from satlife.search.request import Item, Request

# The options of `find` that may vary, in the order of the table's columns.
_AXES = (
    *("rule", "period", "dx", "dy", "width", "height", "diagonal_width"),
    *("min_population", "max_population", "transform", "symmetry"),
)
_LEAST = {"width": 1, "height": 1, "period": 1, "dx": -LARGEST_NUMBER, "dy": -LARGEST_NUMBER}


class _Table(NamedTuple):
    parsed: ParsedQuery  # of any one query: they share their files and preferences
    items: tuple[Item, ...]
    rules_file: str | None


def _sweep(
    table: _Table,
    solving: Fields,
    timeout_each: TimeoutEach = None,
    as_json: Json = False,
    as_csv: Csv = False,
    output: Output = None,
) -> None:
    """Run `find` over ranges and lists, and print the table: found, none or undecided.

    \b
    satlife sweep 20 4..9 4 1 0 -s C1,D2-
    satlife sweep 8 8 3 0 1 --rules rules.txt --timeout-each 10 --csv

    A number may be a range (4..9, or 5..13:2 for every second) or a list (4,6,9).
    -r, -s and -t take lists.
    """
    from satlife.cli.search.sweep_report import run_sweep

    if timeout_each is not None and not timeout_each > 0:
        raise InputError(f"--timeout-each must be above 0 seconds, not {timeout_each:g}")
    settings = table.parsed.settings(solving)
    request = Request(table.items, Goal.FIRST, settings, True, None, timeout_each)
    inputs = *table.parsed.files, table.rules_file
    raise typer.Exit(run_sweep(request, as_json, as_csv, output, inputs))


def _read_table(rules: str | None, each_rule: bool, **options: Any) -> _Table:
    if options["height"] is None and options["config"] is None:
        raise InputError("give the widths and heights, as in: satlife sweep 20 4..9 4 1 0")
    places = {} if rules is None else ranges.rules_from_file(rules)
    typed = {axis: _values(axis, options[axis]) for axis in _AXES if options[axis] is not None}
    if places:
        typed["rule"] = [*typed.get("rule", ()), *places]
    for rule in typed.get("rule", ()):
        _check_rule(rule, places.get(rule))
    if each_rule:
        typed["rule"] = _each_rule(typed.get("rule", []))
    axes = {axis: list(dict.fromkeys(typed[axis])) for axis in _AXES if axis in typed}
    ranges.check_count(prod(map(len, axes.values())))
    choices = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    outcomes = [_read_one(options | choice, len(choices)) for choice in choices]
    parsed = next((each for each in outcomes if isinstance(each, ParsedQuery)), None)
    if parsed is None:
        raise InputError(outcomes[0])
    fixed = _label(parsed.query)
    items = (
        Item(each.query, fixed | choice)
        if isinstance(each, ParsedQuery)
        else Item(None, fixed | choice, each)
        for choice, each in zip(choices, outcomes, strict=True)
    )
    return _Table(parsed, tuple(items), rules)


def _each_rule(given: list[str]) -> list[str]:
    if not given:
        raise InputError("--each-rule needs a range of rules, as in -r B3/S23..B38/S238")
    rules: list[str] = []
    for text in given:
        rules += ranges.each_rule(text)
        ranges.check_count(len(rules))
    return rules


def _values(axis: str, given: Any) -> list[Any]:
    if axis == "rule":
        return [rule for text in given for rule in ranges.rules_in(text) or [text]]
    if axis == "symmetry":
        return [symmetry_name(name) for name in ranges.names("symmetries", ",".join(given))]
    if axis == "transform":
        return [str(Transform.parse(name)) for name in ranges.names("transforms", ",".join(given))]
    name = axis.replace("_", " ")
    return [
        whole_number(f"the {name}", n, _LEAST.get(axis, 0)) for n in ranges.numbers(name, given)
    ]


def _read_one(options: Fields, count: int) -> ParsedQuery | str:
    """The query, or why this combination makes none."""
    if count > 1 and "-" in options.values():
        raise InputError("a sweep reads its files once for each query; name a file, not -")
    try:
        return read_query(**options)
    except InputError as error:
        return str(error)


def _check_rule(rule: str, place: str | None) -> None:
    """A combination may make no query, as C4 in an oblong box does; a misspelling is an error."""
    try:
        parse_rule_or_range(rule.partition(":")[0])
    except InputError as error:
        raise InputError(f"{place}: {error}" if place else str(error)) from None


def _label(query: BaseQuery) -> Fields:
    return {axis: getattr(query, axis) for axis in _AXES}


def _with_options_of_find(function: Callable[..., _Table]) -> Callable[..., _Table]:
    """All the options of `find`, those that may vary taken as text."""
    parameters = []
    for parameter in signature(read_query).parameters.values():
        if parameter.name in _AXES:
            repeatable = parameter.name in ("rule", "symmetry", "transform")
            kind = list[str] | None if repeatable else str | None
            annotation = Annotated[kind, get_args(parameter.annotation)[1]]  # type: ignore[valid-type]
            parameter = parameter.replace(annotation=annotation)
        parameters.append(parameter)
    rules = Annotated[
        str | None, option("Pattern", "--rules", metavar="FILE", help="Rules, one on each line.")
    ]
    each = Annotated[
        bool, option("Pattern", "--each-rule", help="Search each rule of a range on its own.")
    ]
    for name, default, annotation in (("rules", None, rules), ("each_rule", False, each)):
        parameters.append(
            Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
        )
    function.__signature__ = signature(function).replace(parameters=parameters)  # type: ignore[attr-defined]
    return function


sweep = compose(_sweep, table=_with_options_of_find(_read_table), solving=search_options)
