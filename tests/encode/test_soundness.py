"""Corners in which an answer could be lost, or a wrong none be claimed."""

from dataclasses import replace

import pytest
from searches import answers, cli

from satlife import Query
from satlife.search.goal import Goal


def histories(pool, query):
    return {answer.phases.tobytes() for answer in answers(pool, query, Goal.PLACEMENTS)}


@pytest.mark.parametrize(("generation", "later"), [(2, 1), (3, -1)])
def test_the_whole_plane_takes_in_what_sticks_out_of_the_box(pool, generation, later):
    """No two successive generations of a ship are equal, though they may be so within the box."""
    ships = Query(3, 3, 3, 1, 0, rule="B2c3a6c/S2ace3n4ai6c")
    table = {"map": {"shift": [0, 0, later]}, "generations": generation}
    differ, equal = (
        replace(ships, constraints=[{"type": k, **table}]) for k in ("differ", "equal")
    )
    assert histories(pool, differ) == histories(pool, ships) != set()
    assert not histories(pool, equal)


def test_the_whole_plane_takes_in_a_flashing_background(pool):
    flashing = Query(2, 2, 2, rule="pB0c12345678/S01234567")
    table = {"map": {"shift": [0, 0, 1]}}
    differ, equal = (
        replace(flashing, constraints=[{"type": kind, **table}]) for kind in ("differ", "equal")
    )
    assert histories(pool, differ) == histories(pool, flashing) != set()
    assert not histories(pool, equal)


def test_the_proof_of_an_optimum_at_its_bound_is_not_decoded_as_none(capsys, tmp_path):
    proof, verdict = tmp_path / "proof", tmp_path / "verdict"
    verdict.write_text("s UNSATISFIABLE\n")
    for _ in range(2):  # the directory is still known as this query's
        assert cli(capsys, "find 4 4 --min-population 4 -R -j1 --proof", proof)[0] == 0
    code, _, message = cli(capsys, "decode", proof / "query.cnf", verdict)
    assert code == 2 and "the query has an answer" in message
