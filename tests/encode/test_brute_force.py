"""Whole answer sets against brute force: the one test that can see a lost solution."""

import os
import random

import pytest
from random_queries import HIGHER_RANGE, random_queries
from searches import answers

from satlife.encode import breaking
from satlife.query.settings import ENCODINGS, ORDERS
from satlife.search.goal import Goal

SEEDS = range(int(os.environ.get("SATLIFE_TEST_SEEDS", 40)))
QUERIES_PER_SEED = 8


def faults(pool, seed, family=None):
    rng = random.Random(seed)
    for query, expected in random_queries(seed, QUERIES_PER_SEED, family):
        listed = answers(pool, query, Goal.PLACEMENTS, encoding=rng.choice(ENCODINGS))
        got = sorted((answer.pattern.cells.tobytes(), answer.population) for answer in listed)
        if got != sorted((start, population) for start, (population, _) in expected.items()):
            yield "placements", query
        objects = sorted({form for _, form in expected.values()})
        for order in ORDERS[1:]:
            listed = answers(pool, query, Goal.OBJECTS, order=order)
            if sorted(expected[a.pattern.cells.tobytes()][1] for a in listed) != objects:
                yield order, query
        goal, best = rng.choice([(Goal.MINIMIZE, min), (Goal.MAXIMIZE, max)])
        optimum = [answer.population for answer in answers(pool, query, goal)][-1:]
        if optimum != ([best(expected.values())[0]] if expected else []):
            yield goal, query


@pytest.mark.parametrize("seed", SEEDS)
def test_same_answers_as_brute_force(pool, seed):
    assert list(faults(pool, seed)) == []


@pytest.mark.parametrize("seed", SEEDS[::7])
def test_same_answers_as_brute_force_in_higher_ranges(pool, seed):
    assert list(faults(pool, seed, HIGHER_RANGE)) == []


def ignoring(name, words):
    check = getattr(breaking, name)

    def careless(*arguments):
        obstacle = check(*arguments)
        return None if obstacle and words in obstacle else obstacle

    return careless


@pytest.mark.parametrize(
    ("check", "words", "first_seed"),
    [
        ("against_slide", "known cells", 2),
        ("against_slide", "the transform", 0),
        ("against_slide", "the symmetry", 0),
        ("against_slide", "band", 1),
        ("against_mirror", "the rule lacks", 2),
        ("against_mirror", "displacement", 0),
        ("against_mirror", "known cells", 2),
        ("against_time_step", "known cells", 32),
        ("against_time_step", "population", 44),
    ],
)
def test_brute_force_notices_a_dropped_soundness_condition(
    pool, monkeypatch, check, words, first_seed
):
    monkeypatch.setattr(breaking, check, ignoring(check, words))
    # Starting where it is noticed saves a minute; any seeds would do in the end.
    assert any(any(faults(pool, seed)) for seed in range(first_seed, first_seed + 200))
