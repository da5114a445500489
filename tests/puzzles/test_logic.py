"""Logic grids: the grammar, and the solutions against brute force."""

import random
from itertools import permutations, product
from pathlib import Path

import pytest

from satlife.errors import InputError, SolverError
from satlife.puzzles.logic.encode import LogicFormula
from satlife.puzzles.logic.file import parse_puzzle
from satlife.puzzles.logic.puzzle import Value

EINSTEIN = (Path(__file__).parents[2] / "examples/puzzles/einstein.logic").read_text()
CATEGORIES = {"name": ("Ann", "Bob", "Cy", "Di"), "pet": ("cat", "dog", "eel", "fox")}
HEAD = "".join(f"{name}: {', '.join(values)}\n" for name, values in CATEGORIES.items())
MEANINGS = {
    "is": lambda a, b: a == b,
    "is next to": lambda a, b: abs(a - b) == 1,
    "is directly left of": lambda a, b: a + 1 == b,
    "is directly right of": lambda a, b: a - 1 == b,
    "is somewhere left of": lambda a, b: a < b,
    "is somewhere right of": lambda a, b: a > b,
}


def solutions(text):
    return list(LogicFormula(parse_puzzle(text)).solutions())


def test_the_german_keeps_the_fish():
    puzzle = parse_puzzle(EINSTEIN)
    assert (len(puzzle.houses), len(puzzle.clues)) == (5, 15)
    (solution,) = solutions(EINSTEIN)
    assert solution["nationality"][solution["pet"].index("fish")] == "German"


def test_with_green_anywhere_to_the_left_there_are_seven():
    found = solutions(EINSTEIN.replace("directly left", "somewhere left"))
    assert len(found) == len(set(map(str, found))) == 7


@pytest.mark.parametrize("seed", range(20))
def test_solutions_agree_with_brute_force(seed):
    generator = random.Random(seed)
    houses = {f"house {number}": number for number in range(1, 5)}
    terms = [*CATEGORIES["name"], *CATEGORIES["pet"], *houses]
    text, clues = HEAD, []
    for _ in range(generator.randint(1, 4)):
        first, second = generator.choice(terms[:8]), generator.choice(terms)
        phrase, negated = generator.choice(list(MEANINGS)), generator.random() < 0.4
        text += f"{first} {phrase.replace('is', 'is not') if negated else phrase} {second}\n"
        clues.append((first, MEANINGS[phrase], second, negated))
    expected = []
    for rows in product(*map(permutations, CATEGORIES.values())):
        at = houses | {value: house for row in rows for house, value in enumerate(row, 1)}
        if all(holds(at[a], at[b]) != negated for a, holds, b, negated in clues):
            expected.append(rows)
    found = [tuple(map(tuple, solution.values())) for solution in solutions(text)]
    assert sorted(found) == sorted(expected), text


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("3. ANN keeps the cat.  # a comment", "Ann is cat"),
        ("- Ann's pet is the cat", "Ann is cat"),
        ("Ann lives in the same house as the cat", "Ann is cat"),
        ("Ann doesn\u2019t have the cat", "Ann is not cat"),
        ("Ann != cat", "Ann is not cat"),
        ("Ann lives in the first house", "Ann is house 1"),
        ("The man living in the last house has a dog", "house 4 is dog"),
        ("Ann lives next to the one who keeps the cat", "Ann is next to cat"),
        ("Ann has a neighbour who owns the cat", "Ann is next to cat"),
        ("Ann is immediately to the right of Bob", "Bob is directly left of Ann"),
        ("Ann is anywhere to the left of Bob", "Ann is somewhere left of Bob"),
    ],
)
def test_other_wordings_mean_the_same(written, plain):
    assert parse_puzzle(HEAD + written) == parse_puzzle(HEAD + plain)


@pytest.mark.parametrize(
    ("categories", "clue", "meant"),
    [
        ("hat: red, blue\ncar: red, tan", "Ann has hat red", Value("hat", "red")),
        ("hat: red, blue\ncar: red, tan", "Ann's car is red", Value("car", "red")),
        (
            "hat: blue, tan\npipe: Blue Master, Prince",
            "Ann has Blue Master",
            Value("pipe", "Blue Master"),
        ),
        ("age: 1, 2", "Ann is in house 2", 2),
        ("age: 1, 2", "Ann is 2", Value("age", "2")),
        ("time: 9:30, 10:30", "Ann is at 10:30", Value("time", "10:30")),
    ],
)
def test_names_that_look_alike_are_told_apart(categories, clue, meant):
    (read,) = parse_puzzle(f"name: Ann, Bob\n{categories}\n{clue}").clues
    assert read.second == meant


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no categories"),
        ("Title: my puzzle", "line 1: the category 'Title' needs two or more values"),
        ("a: x, y\nb: p, q, r", "each needs one for every house"),
        ("a: x, X", "twice"),
        ("a: x, y\nA: p, q", "given twice"),
        ("a: x, , y", "no name"),
        ("a: x, \x1b[2J", "printable"),
        ("a: " + ", ".join(f"v{i}" for i in range(31)), "30 houses"),
        ("version: 2", "upgrade"),
        (
            HEAD + "Ann is left of Bob",
            "line 3: cannot read 'Ann is left of Bob': say 'directly left",
        ),
        (HEAD + "Ann has the dogs", "Did you mean 'dog'?"),
        (HEAD + "Ann is in house 5", "'house 1' to 'house 4'"),
        (HEAD + "Ann is in the middle house", "no middle"),
        (HEAD + "Ann has the cat or the dog", "'or' is neither"),
        (HEAD + "Ann never has the cat", "'never' is neither"),
        (HEAD + "Ann is next to Bob next to Cy", "not two values"),
        (HEAD + "Who is next to Ann?", "cannot answer"),
        (HEAD + "Ann is " * 30, "too long"),
        ("n: Ann, Bob\nhat: red, blue\ncar: red, tan\nAnn has red", "'car red' or 'hat red'"),
        ("n: Ann, Bob\nhat: red, blue\ncar: red, tan\nAnn's car is blue", "cannot read"),
        ("n: Ann, Bob\nsex: man, woman\nThe man Ann is next to Bob", "cannot read"),
    ],
)
def test_bad_files_are_refused_with_the_cause(text, cause):
    with pytest.raises(InputError) as refusal:
        parse_puzzle(text)
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("houses", "fault"), [((2, 1), "breaks clue 1"), ((1, 1), "each house"), ((1,), "each value")]
)
def test_the_verifier_refuses_a_wrong_table(houses, fault):
    puzzle = parse_puzzle("name: Ann, Bob\nAnn is in house 1")
    with pytest.raises(SolverError, match=fault):
        puzzle.solution(list(zip(puzzle.values, houses, strict=False)))
