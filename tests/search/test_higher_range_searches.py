"""Searches in rules of higher range, where a margin of one cell would lose answers."""

import os
import random

import pytest
from random_queries import HIGHER_RANGE, random_rule
from searches import answers, cli_json

from satlife import InputError, Query, ShipQuery

SEEDS = range(int(os.environ.get("SATLIFE_TEST_SEEDS", 4)))
SHIFT = "R3,C2,S,B1,N@000004000000"  # everything moves three cells to the right


def test_a_fast_ship_may_leave_the_line_before_its_speed_empty(pool):
    (answer,) = answers(pool, Query(4, 1, 1, -3, 0, rule=SHIFT, min_population=1, max_population=1))
    assert answer.population == 1
    assert answers(pool, Query(2, 1, 1, -3, 0, rule=SHIFT))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_ship_in_a_box_is_a_ship_of_any_length(pool, seed):
    rng = random.Random(seed)
    while True:
        rule, period = random_rule(rng, HIGHER_RANGE), rng.choice([1, 2, 2])
        dx, dy = rng.choice([(0, 1), (0, 2), (0, -1), (0, 3), (1, 1), (2, -2)])
        try:
            if answers(pool, Query(3, 3, period, dx, dy, rule=rule, subperiods=True)):
                break
        except InputError:
            continue
    query = ShipQuery(f"({dy},{dx})c/{period}", 5 if dx else 3, rule=rule, subperiods=True)
    assert answers(pool, query)


def test_a_drawing_is_completed(capsys, tmp_path):
    (path := tmp_path / "part.cells").write_text("!Rule: R2,C2,S2-3,B3,NN\nO.O\n")
    code, lines = cli_json(capsys, "complete", path, "--margin 2")
    assert code == 0 and lines[0]["kind"] == "still life"


def test_a_parent_lies_within_the_range_by_default(capsys):
    code, lines = cli_json(capsys, f"parent glider -r {SHIFT}")
    assert code == 0 and (lines[0]["population"], lines[0]["margin"]) == (5, 3)
    assert cli_json(capsys, f"parent glider -r {SHIFT} --margin 2")[0] == 20
