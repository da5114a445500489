"""Whole answer sets against brute force: the one test that can see a lost solution."""

import os
import random

import pytest
from random_queries import random_queries
from searches import answers

from satlife.encode import breaking
from satlife.query.settings import ENCODINGS, ORDERS
from satlife.search.goal import Goal

SEEDS = range(int(os.environ.get("SATLIFE_TEST_SEEDS", 64)))
QUERIES_PER_SEED = 8


def faults(pool, seed):
    rng = random.Random(seed)
    for query, expected in random_queries(seed, QUERIES_PER_SEED):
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


def ignoring(name, words):
    check = getattr(breaking, name)

    def careless(*arguments):
        obstacle = check(*arguments)
        return None if obstacle and words in obstacle else obstacle

    return careless


@pytest.mark.parametrize(
    ("check", "words"),
    [
        ("against_slide", "known cells"),
        ("against_slide", "the transform"),
        ("against_slide", "the symmetry"),
        ("against_slide", "band"),
        ("against_mirror", "the rule lacks"),
        ("against_mirror", "displacement"),
        ("against_mirror", "known cells"),
        ("against_time_step", "known cells"),
        ("against_time_step", "population"),
    ],
)
def test_brute_force_notices_a_dropped_soundness_condition(pool, monkeypatch, check, words):
    monkeypatch.setattr(breaking, check, ignoring(check, words))
    assert any(any(faults(pool, seed)) for seed in SEEDS)
