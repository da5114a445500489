"""For each thing that the verifier checks, a wrong answer, beside a near one that is right."""

from dataclasses import replace

import numpy as np
import pytest

from satlife import GridQuery, ParentQuery, Query
from satlife.verify import WrongAnswer, verify

BLOCK, BEEHIVE, BOAT = "OO/OO", ".OO./O..O/.OO.", "OO./O.O/.O."
BLINKER, UPRIGHT = ".../OOO/...", ".O./.O./.O."
GLIDER = "..../.OOO/.O../..O."
STRIPES = "OOOO/..../OOOO/...."


def cells(*answers):
    """Generations are separated by spaces, and rows by slashes."""
    rows = [[layer.split("/") for layer in answer.split()] for answer in answers]
    states = [[[list(map(".OB".index, row)) for row in layer] for layer in each] for each in rows]
    return np.array(states, np.uint8)


def refuses(query, answer, fault):
    with pytest.raises(WrongAnswer, match=fault):
        verify(query, cells(answer))


@pytest.mark.parametrize(
    ("query", "answer", "change", "fault"),
    [
        (Query(2, 2), BLOCK, {"width": 3}, "not the size"),
        (Query(2, 2), BLOCK, {"rule": "B3/S2"}, "does not repeat"),
        (Query(2, 2), BLOCK, {"rule": "B2/S3"}, "does not repeat"),  # only outside the box
        (Query(2, 2), BLOCK, {"dx": 9}, "does not repeat"),
        (Query(2, 2), BLOCK, {"diagonal_width": 1}, "generation 0 leaves the box"),
        (Query(2, 2), BLOCK, {"min_population": 5}, "too small"),
        (Query(2, 2), BLOCK, {"max_population": 3}, "too large"),
        (Query(2, 2), BLOCK, {"known": [(0, 1, 0, 0)]}, r"known cell \(0, 1\)"),
        (Query(2, 2, 2, subperiods=True), BLOCK, {"subperiods": False}, "shorter period"),
        (Query(3, 3, 2), BLINKER, {"period": 4}, "shorter period"),
        (Query(3, 3, 2), BLINKER, {"period": 3}, "does not repeat"),
        (Query(3, 3, 2), BLINKER, {"known": [(0, 1, 1, 1)]}, "known cell"),
        (Query(3, 3, 2), BLINKER, {"diagonal_width": 1}, "leaves the box"),
        (Query(3, 3, 2), BLINKER, {"transform": "R180", "period": 4}, "shorter period"),
        (Query(3, 3, transform="R90"), BLINKER, {"period": 3}, "shorter period"),
        (Query(3, 3, transform="R90"), BLINKER, {"transform": "R180"}, "does not repeat"),
        (Query(3, 3, symmetry="D2Diag"), BOAT, {"symmetry": "D2Row"}, "lacks the symmetry"),
        (Query(3, 3), BOAT, {"skip_subsymmetry": True}, "more symmetry"),
        (Query(4, 3), BEEHIVE, {"symmetry": "C2", "skip_subsymmetry": True}, "more symmetry"),
        (Query(4, 4, 4, 1, 1), GLIDER, {"dx": -1}, "does not repeat"),
        (Query(4, 4, 4, 1, 1), GLIDER, {"dx": 0, "dy": 0}, "does not repeat"),
        (Query(4, 4, wrap="xy"), STRIPES, {"wrap": ""}, "does not repeat"),
        (Query(4, 4, wrap="xy"), STRIPES, {"wrap": "x"}, "does not repeat"),
        (Query(4, 4, wrap="xy", rule="B3/S2"), STRIPES, {"wrap": "x+1,y"}, "does not repeat"),
        (Query(4, 4, wrap="xy"), STRIPES, {"symmetry": "D2Row"}, "lacks the symmetry"),
        (Query(4, 4, wrap="xy"), STRIPES, {"period": 2}, "shorter period"),
        (Query(4, 4, wrap="xy"), STRIPES, {"known": [(0, 0, 0, 0)]}, "known cell"),
        (Query(4, 4, wrap="xy"), STRIPES, {"wrap": "x", "period": 2}, "generation 1 leaves"),
        (Query(2, 2, rule="B3/S23..B38/S23"), BLOCK, {"rule": "B3/S2..B38/S2"}, "no rule of"),
        (Query(2, 2, rule="B3/S23..B38/S23"), BLOCK, {"height": 3}, "not the size"),
        (ParentQuery(["OOO"], margin=1), "..O../..O../..O..", {"rule": "B/S23"}, "not become"),
        (ParentQuery(["OOO"], margin=1), "..O../..O../..O..", {"margin": 2}, "not the size"),
        (ParentQuery(["OOO"], margin=1), "..O../..O../..O..", {"max_population": 2}, "too large"),
        (ParentQuery(["O"], outside="free"), BLINKER, {"outside": "dead"}, "round the pattern"),
        (ParentQuery(["O"], outside="free"), "OOO/.../...", {"outside": "dead"}, "the margin"),
    ],
)
def test_an_answer_to_one_query_is_refused_for_another(query, answer, change, fault):
    assert verify(query, cells(answer))
    refuses(replace(query, **change), answer, fault)


@pytest.mark.parametrize(
    ("query", "right", "wrong", "fault"),
    [
        (Query(2, 2), BLOCK, "../..", "empty"),
        (Query(2, 2, wrap="xy", rule="B/S012345678"), "O./..", "../..", "empty"),
        (Query(2, 2, rule="23/3/3"), BLOCK, "OO/OB", "does not repeat"),
        (Query(3, 3, 2), BLINKER, "OOO/.../...", "generation 1 leaves the box"),
        (
            ParentQuery(["O?"], outside="free"),
            "..../OOO./....",
            "..../OOOO/....",
            "cannot matter",
        ),
        (GridQuery([["1 *"]]), "O.", "..", "differs from its constant"),
        (GridQuery([["a -a"]]), "O.", "OO", "differs from its constant or variable"),
        (GridQuery([["* * *"] * 3] * 2), f"{BLINKER} {UPRIGHT}", f"{BLINKER} {BLINKER}", "follow"),
        (GridQuery([["* * *"]] * 2), "O.O ...", "OOO .O.", "follow"),  # births in the ring
        (GridQuery([["*"]], background=[["b"]]), "/".join(["OOOOO"] * 5),
         "/".join(["OOOOO"] * 4 + ["OOOO."]), "background does not repeat"),
        (GridQuery([["* *"]], symmetries=["D2|"]), "OO", "O.", "breaks the symmetry"),
        (GridQuery([["* *"]], asymmetries=["D2|"]), "O.", "OO", "breaks the asymmetry"),
        (GridQuery([["* *"]], populations=["<=1"]), "O.", "OO", "breaks the population"),
        (GridQuery([["* *"]], populations=[">=1"]), "O.", "..", "breaks the population"),
        (GridQuery([["*"], ["*'"]], differ=[(0, 1)]), ". O", "O O", "breaks the difference"),
        (GridQuery([["*"], ["*'"]], max_change=0), "O O", "O .", "limit on change"),
        (GridQuery([["*"], ["*'"]], max_growth=0), "O .", ". O", "limit on growth"),
        (GridQuery([["*"], ["*'"]], max_decay=0), ". O", "O .", "limit on decay"),
        (
            ParentQuery(["OO", "OO"], margin=0, rule="B3/S23..B38/S23"),
            f"{BLOCK} {BLOCK}",
            f"{BLOCK} OO/O.",
            "no rule of the range",
        ),
    ],
)  # fmt: skip
def test_one_wrong_answer_among_right_ones_is_refused(query, right, wrong, fault):
    assert len(verify(query, cells(right, right))) == 2
    with pytest.raises(WrongAnswer, match=fault):
        verify(query, cells(right, wrong, right))


def test_a_grid_of_another_size_is_refused():
    refuses(GridQuery([["* *"]]), "O", "not the size of the grid")


def test_a_history_that_no_rule_of_the_range_runs_is_refused():
    """The cell on the right is outside the light cone, so it settles no transition."""
    query = ParentQuery(["O?"], outside="free", rule="B3/S23..B38/S23")
    assert verify(query, cells("..../OOO./.... ..../.O../...."))
    refuses(query, "..../OOO./.... ..../.O.O/....", "do not run it so")


def test_a_bound_on_one_generation_is_checked_there():
    beacon, query = "OO../O.../...O/..OO", Query(4, 4, 2, max_population=6)
    assert verify(query, cells(beacon))
    refuses(replace(query, population_generation=1), beacon, "too large")


@pytest.mark.parametrize(
    "constraint",
    [
        {"type": "state", "state": 0, "region": {"rows": 1}},
        {"type": "equal", "map": {"transform": "R90"}},
        {"type": "differ", "where": "everywhere", "map": {"transform": "R180"}},
        {"type": "differ", "map": {"transform": "R180"}},
        {"type": "population", "max": 2},
        {"type": "changes", "max": 3},
        {"type": "stable", "region": {"rows": 0}},
        {"type": "full-period"},
    ],
    ids=lambda constraint: constraint["type"],
)
def test_each_constraint_is_checked(constraint):
    refuses(Query(3, 3, 2, constraints=[constraint]), BLINKER, "breaks constraint 1")
