"""Catagolue's names of symmetries, against the symmetry and bounding box of what they find."""

import pytest
from searches import answers, cli, cli_json

from satlife import InputError, ParentQuery, Query
from satlife.errors import InputWarning
from satlife.pattern import cropped, transformed
from satlife.search.goal import Goal

# The size of the group, and the numbers of even sides that a pattern's bounding box may have.
NAMES = {
    **{"C2_1": (2, {0}), "C2_2": (2, {1}), "C2_4": (2, {2}), "C4_1": (4, {0}), "C4_4": (4, {2})},
    **{"D2_+1": (2, {0, 1}), "D2_+2": (2, {1, 2}), "D2_x": (2, {0, 2})},
    **{"D4_+1": (4, {0}), "D4_+2": (4, {1}), "D4_+4": (4, {2})},
    **{"D4_x1": (4, {0}), "D4_x4": (4, {2}), "D8_1": (8, {0}), "D8_4": (8, {2})},
}


@pytest.mark.parametrize("name", NAMES)
def test_each_name_fits_just_the_boxes_of_its_parity(pool, name):
    order, parities = NAMES[name]
    fitting = set()
    for even, box in ((0, (3, 3)), (1, (3, 4)), (1, (4, 3)), (2, (4, 4))):
        try:
            query = Query(*box, symmetry=name.lower())
        except InputError as error:
            assert "needs a" in str(error)
            continue
        fitting.add(even)
        found = [cropped(answer.pattern.cells) for answer in answers(pool, query, Goal.OBJECTS)]
        assert found and len(query.group.elements) == order
        for cells in found:
            assert sum(side % 2 == 0 for side in cells.shape) in parities
            assert all((transformed(cells, each) == cells).all() for each in query.group.elements)
    assert fitting == parities


def test_the_axis_of_a_mirror():
    assert Query(9, 7, 4, 2, 0, symmetry="D2_+1").symmetry == "D2-"
    assert Query(9, 7, 4, 0, 2, symmetry="D2_+1").symmetry == "D2|"
    assert Query(9, 8, symmetry="D2_+2").symmetry == "D2-"
    assert Query(7, 7, 4, 1, -1, symmetry="D2_x").symmetry == "D2/"
    assert ParentQuery(["OO"], symmetry="D2_+2").symmetry == "D2|"
    with pytest.warns(InputWarning, match="searches D2Row, and not D2Col"):
        assert Query(9, 7, symmetry="D2_+1").symmetry == "D2-"
    with pytest.raises(InputError, match="odd height, across the direction of travel"):
        Query(9, 8, 4, 2, 0, symmetry="D2_+1")
    with pytest.raises(InputError, match="Catagolue's names are C2_1"):
        Query(4, 4, symmetry="C2_3")


def test_in_a_sweep_the_wrong_parity_is_invalid(capsys):
    _, (*results, _) = cli_json(capsys, "sweep 3..4 4 -s C2_4 -j 1")
    assert {(r["width"], r["symmetry"], r["status"]) for r in results} == {
        (3, "C2_4", "invalid"),
        (4, "C2_4", "found"),
    }


def test_a_sweep_of_one_query_names_it(capsys):
    _, out, _ = cli(capsys, "sweep 3 4 3 -s C2_2 -j 1")
    assert [line.split() for line in out.splitlines()] == [
        ["rule", "period", "width", "height", "transform", "symmetry", "result"],
        ["B3/S23", "3", "3", "4", "Id", "C2_2", "none"],
    ]
