"""Constraint files: the worked examples, the schema, and what is said of a bad file."""

import json
import random
import re
import shlex
import tomllib
from importlib.resources import files
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from brute_force import step
from searches import answers, cli, cli_json
from test_lowerings import random_constraint

from satlife import InputError, Query, Settings
from satlife.encode.encoder import lower
from satlife.formats.reader import parse_patterns
from satlife.query.constraints.reading import KEYS
from satlife.rules import parse_rule
from satlife.verify import WrongAnswer, verify

EXAMPLES = Path(__file__).parents[2] / "examples"
SCHEMA = json.loads(files("satlife.query").joinpath("constraints.schema.json").read_text())
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)
PAD = 4


@pytest.fixture
def example(capsys, monkeypatch):
    """Runs the command in a file's comment, and gives the last answer's history on the plane."""
    monkeypatch.chdir(EXAMPLES)

    def run(name, generations):
        command = re.search(r'Run: satlife ([^"\n]*)', Path(name).read_text())[1]
        code, lines = cli_json(capsys, *shlex.split(command), "-j1")
        assert code == 0
        history = [np.pad(parse_patterns(lines[-2]["rle"])[0].box().cells, PAD)]
        for _ in range(generations):
            history.append(step(history[-1], parse_rule("Life")))
        return np.array(history)

    return run


def test_gutter(example):
    history = example("gutter.toml", 4)
    assert history.any() and (history[4] == np.roll(history[0], -2, axis=0)).all()
    assert (history == history[..., ::-1]).all() and not history[..., PAD + 7].any()


def test_skew_gutter(example):
    history = example("skew-gutter.toml", 2)
    left, gutter, right = np.split(history, [PAD + 5, PAD + 6], axis=2)
    assert left.any() and not gutter.any()
    assert (np.roll(left, 1, axis=1) == right[..., ::-1]).all()


def test_every_cell_has_the_full_period(example):
    first, second, third = example("full-period.json", 2)
    assert first.any() and (first == third).all() and not (first & second).any()


def test_sparker(example):
    history = example("sparker.toml", 3)
    assert (history[3] == history[0]).all()
    assert history[:3, PAD].sum(axis=1).tolist() == [1, 0, 0]


def test_half_drawn_still_life(example):
    first, second = example("half-drawn.toml", 1)
    assert (first == second).all() and first.sum() == 13
    assert first[PAD + 2, PAD : PAD + 4].tolist() == [0, 1, 1, 1]


@pytest.mark.parametrize("name", ["eater.toml", "eater.grid"])
def test_eater(example, name):
    history = example(name, 9)
    eater = history[0].copy()
    eater[: PAD + 3] = 0
    assert (history[0].sum(), eater.sum()) == (12, 7)
    assert (history[8:] == eater).all()


def test_the_schema_admits_what_satlife_does():
    VALIDATOR.check_schema(SCHEMA)
    for path in [*EXAMPLES.glob("*.toml"), *EXAMPLES.glob("*.json")]:
        VALIDATOR.validate((json if path.suffix == ".json" else tomllib).loads(path.read_text()))
    rng = random.Random(0)
    VALIDATOR.validate({"constraints": [random_constraint(rng, 4, 4, 2) for _ in range(100)]})
    for kind in SCHEMA["$defs"]["constraint"]["oneOf"]:
        named = kind["properties"]["type"]
        for name in named.get("enum") or [named["const"]]:
            assert set(kind["propertyNames"]["enum"]) == {"type", "name", *KEYS[name]}


STABLE = {"type": "stable"}
FLIP = {"transform": "F|"}


@pytest.mark.parametrize(
    ("table", "words", "in_schema"),
    [
        ({}, "'type' is missing", True),
        ("stable", "expected a table", True),
        ({"type": "stabel"}, "did you mean 'stable'", True),
        ({**STABLE, "regoin": {}}, "did you mean 'region'", True),
        ({**STABLE, "region": {}}, "region: a region needs", True),
        (
            {**STABLE, "region": {"rows": "one"}},
            "region: rows: it must be a whole number",
            True,
        ),
        ({**STABLE, "region": {"rows": 9}}, "rows: it must be at most 4", False),
        ({**STABLE, "region": {"rectangle": [0, 0, 0, 1]}}, "at least 1", True),
        ({**STABLE, "region": {"rectangle": [0, 0, 9999, 9999]}}, "more than 2,000,000", False),
        ({**STABLE, "region": {"cells": [[7, 7]]}}, "no cell in the box", False),
        ({**STABLE, "region": {"rows": 1, "at": [0, 0]}}, "'at' places a picture", True),
        ({**STABLE, "generations": 1}, "at least two generations", False),
        ({**STABLE, "generations": [0, 3]}, "generations: it must be at most 2", False),
        ({"type": "state"}, "'state' is missing", True),
        ({"type": "state", "state": True}, "state: it must be a whole number", True),
        ({"type": "state", "state": 2}, "at most 1", False),
        ({"type": "state", "state": 1, "cell": [0, 0], "generations": 0}, "drop 'gen", True),
        ({"type": "picture", "picture": ["OO", "O"]}, "row 2 has 1 cells", False),
        ({"type": "picture", "picture": "O#"}, "'#' in row 1", True),
        ({"type": "picture", "picture": "OO", "at": [5, 0]}, "(6, 0) is outside", False),
        ({"type": "equal"}, "give either 'map'", True),
        ({"type": "equal", "cell": [0, 0]}, "both 'cell' and 'other'", True),
        ({"type": "equal", "map": FLIP, "where": "everywhere"}, "unknown key 'where'", True),
        ({"type": "equal", "map": {"shift": [0, 0]}}, "leaves every cell", False),
        ({"type": "equal", "map": {"transform": "R90"}}, "does not take cells to cells", False),
        ({"type": "equal", "map": {**FLIP, "centre": [0.3, 0]}}, "whole or half cells", True),
        ({"type": "population"}, "give 'min', 'max' or both", True),
        ({"type": "population", "min": 3, "max": 2}, "is above max", False),
        ({"type": "changes", "max": 2, "over": "all"}, "over: 'all' is not known", True),
    ],
)
def test_a_bad_constraint_is_named(table, words, in_schema):
    with pytest.raises(InputError, match=f"^constraint 2: .*{re.escape(words)}"):
        Query(6, 5, 2, constraints=[STABLE, table])
    assert VALIDATOR.is_valid({"constraints": [table]}) != in_schema


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"version": 2, "constraints": [], "new": 1}', "version: this satlife reads the number 1"),
        ('{"constraint": []}', "did you mean 'constraints'"),
        ('[{"type": "stable"}]', "put the list under a key"),
        ('[constraints]\ntype = "stable"', "must be a list of tables"),
        ('[[constraints]]\ntype = "stable"\nname = 2020-01-01', "constraint 1 is not plain data"),
        ('{"constraints": [\n{"type": stable}]}', "line 2"),
    ],
)
def test_a_bad_file_is_named(capsys, tmp_path, text, words):
    (path := tmp_path / "bad").write_text(text)
    code, out, err = cli(capsys, "find 4 4 --constraints", path)
    assert (code, out) == (2, "") and words in err and str(path) in err


def test_breaking_stays_on_for_the_moves_that_constraints_allow():
    def conditions_on(*constraints):
        problem = lower(Query(7, 9, 2, constraints=constraints), Settings(order="row"))
        return {note.name for note in problem.notes if note.on}

    gutter = {"type": "state", "state": "dead", "region": {"columns": 3}}
    assert conditions_on(gutter) == conditions_on()
    assert conditions_on({"type": "state", "state": 1, "cell": [1, 2, 0]}) == set()


def test_the_verifier_checks_constraints(pool):
    (blinker,) = answers(pool, Query(3, 3, 2))
    with pytest.raises(WrongAnswer, match=r"constraint 1 \('calm'\)"):
        verify(Query(3, 3, 2, constraints=[{**STABLE, "name": "calm"}]), blinker.phases[None])
