"""What the clauses mean, and the samples in encodings/."""

import os
import random
import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from pysat.solvers import Minisat22
from searches import cli

from satlife import Query, Settings
from satlife.encode.encoder import encode
from satlife.sat.cnf import counters
from satlife.sat.cnf.comparators import differ_somewhere, no_smaller
from satlife.sat.cnf.formula import FALSE, TRUE, Formula

FOLDER = Path(__file__).parents[2] / "encodings"
SAMPLES = re.findall(r"\| \[(\w+\.cnf)\]\S* \| `(.*)` \|", (FOLDER / "README.md").read_text())


@pytest.mark.parametrize(("name", "arguments"), SAMPLES)
def test_sample_is_what_export_writes(capsys, tmp_path, name, arguments):
    folder = FOLDER if os.environ.get("SATLIFE_REWRITE_SAMPLES") else tmp_path
    assert cli(capsys, "export", arguments, "--output", folder / name)[0] == 0
    assert (folder / name).read_bytes() == (FOLDER / name).read_bytes()


def test_every_sample_is_listed():
    assert {name for name, _ in SAMPLES} == {path.name for path in FOLDER.glob("*.cnf")} != set()


def admitted(formula, inputs):
    """The values of the first variables that the clauses allow."""
    with Minisat22(bootstrap_with=formula.packed().each()) as solver:
        return {
            values
            for values in product((0, 1), repeat=inputs)
            if solver.solve([v if value else -v for v, value in enumerate(values, 1)])
        }


def random_row(rng, variables, length):
    """With repeats, negations and constants, as ties and pins leave them."""
    choices = [TRUE, FALSE, *range(1, variables + 1), *range(-variables, 0)]
    return [rng.choice(choices) for _ in range(length)]


def truths(row, values):
    return [(abs(x) == TRUE or values[abs(x) - 1] == 1) == (x > 0) for x in row]


@pytest.mark.parametrize("affordable", [1, 10**6], ids=["tree or network", "running total"])
@pytest.mark.parametrize("seed", range(4))
def test_counters_admit_exactly_the_counts_within_the_bounds(monkeypatch, affordable, seed):
    monkeypatch.setattr(counters, "RUNNING_TOTAL_CLAUSES", affordable)
    rng = random.Random(seed)
    for length in (1, 2, 3, 5, 9, 40, 70):
        row = random_row(rng, 6, length)
        for bound in {0, 1, length // 2, length // 2 + 2, length - 1, length + 1}:
            for require, holds in ((counters.at_most, int.__le__), (counters.at_least, int.__ge__)):
                formula = Formula()
                formula.variables("inputs", 6)
                require(formula, "count", row, bound)
                every = product((0, 1), repeat=6)
                assert admitted(formula, 6) == {
                    values for values in every if holds(sum(truths(row, values)), bound)
                }


@pytest.mark.parametrize(
    ("require", "holds"), [(no_smaller, list.__ge__), (differ_somewhere, list.__ne__)]
)
def test_comparisons_admit_exactly_the_rows_in_that_relation(require, holds):
    rng = random.Random(0)
    for _ in range(150):
        length = rng.randint(1, 7)
        left, right = random_row(rng, 5, length), random_row(rng, 5, length)
        formula = Formula()
        formula.variables("inputs", 5)
        require(formula, "comparison", left, right)
        every = product((0, 1), repeat=5)
        assert admitted(formula, 5) == {
            v for v in every if holds(truths(left, v), truths(right, v))
        }


@pytest.mark.parametrize(
    "rule", ["B3/S23", "B2n3/S23-q", "B2/S34H", "B2o/S2m34H", "B2/S013V", "3457/357/5", "B026/S1"]
)
def test_every_family_has_a_compact_encoding_of_linear_size(rule):
    small, large = (
        encode(Query(side, side, 2, rule=rule), Settings()).formula.clause_count / (2 * side**2)
        for side in (30, 60)
    )
    assert large < 150
    assert large == pytest.approx(small, rel=0.2)


def test_a_symmetric_query_is_smaller():
    plain, folded = (encode(Query(12, 12, 2, symmetry=s), Settings()) for s in ("C1", "D4+"))
    assert plain.shown == 4 * folded.shown
    assert folded.formula.clause_count < plain.formula.clause_count / 3


def test_the_numbering_is_the_documented_wave():
    rows = encode(Query(8, 3), Settings(order="row")).cells.literals[0, :, :, 0]
    drawn = re.findall(r"(?m)^ {4}((?: ?\d+ ?){8})$", (FOLDER / "README.md").read_text())
    assert np.array_equal(rows, [list(map(int, line.split())) for line in drawn])
