"""The scan that a query gets by default."""

import pytest

from satlife import Query
from satlife.encode.direction import choose_scan

TURNED = {"row": "column", "column": "row", "D2|": "D2-", "F|": "F-"}
STRIP = {"columns": {"from": 0, "to": 5}}


@pytest.mark.parametrize(
    ("width", "height", "options", "order"),
    [
        (10, 30, {}, "row"),
        (11, 11, {}, "row"),
        (11, 10, {}, "row"),
        (12, 8, {}, "row"),
        (13, 8, {}, "column"),
        (26, 8, {}, "column"),
        (18, 6, {"symmetry": "D2|"}, "row"),
        (19, 6, {"symmetry": "D2|"}, "column"),
        (14, 6, {"transform": "F|"}, "row"),
        (20, 6, {"transform": "F|"}, "column"),
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_a_ship_is_met_head_on_unless_its_box_is_much_wider(width, height, options, order, step):
    assert choose_scan(Query(width, height, 4, 0, step, **options), "automatic").order == order
    turned = Query(height, width, 4, step, 0, **{k: TURNED[v] for k, v in options.items()})
    assert choose_scan(turned, "automatic").order == TURNED[order]


@pytest.mark.parametrize("step", [(0, 0), (1, 1), (1, 2)])
def test_other_patterns_get_the_shortest_lines(step):
    assert choose_scan(Query(9, 7, 6, *step), "automatic").order == "column"
    assert choose_scan(Query(7, 9, 6, *step), "automatic").order == "row"


@pytest.mark.parametrize("order", ["row", "column", "diagonal"])
def test_a_given_order_is_kept(order):
    assert choose_scan(Query(11, 10, 4, 0, 1), order).order == order


def _spark(*cells):
    return [(x, y, 0, 1) for x, y in cells]


@pytest.mark.parametrize(
    ("query", "scan"),
    [
        (Query(16, 8, 4, symmetry="D2|", known=_spark((7, 0))), "row by row from the top"),
        (Query(16, 8, 4, symmetry="D2|", known=_spark((7, 7))), "row by row from the bottom"),
        (Query(8, 16, 4, symmetry="D2-", known=_spark((7, 8))), "column by column from the right"),
        (Query(14, 6, 4, known=_spark((13, 2))), "column by column from the right"),
        # Lines much shorter are worth some junk before the drawing.
        (Query(30, 6, 4, known=_spark((12, 0))), "column by column from the left"),
        (Query(8, 20, 4, 0, 1, known=_spark((3, 19))), "row by row from the bottom"),
        (Query(8, 20, 4, 0, 1, known=_spark((3, 11))), "row by row from the top"),
        (
            Query(9, 9, 3, constraints=[{"type": "changes", "region": {"rows": 8}, "min": 1}]),
            "row by row from the bottom",
        ),
        # Dead cells demand nothing, but they shorten the lines.
        (
            Query(12, 9, 3, constraints=[{"type": "state", "state": 0, "region": STRIP}]),
            "row by row from the top",
        ),
    ],
)
def test_the_scan_starts_where_the_drawing_is(query, scan):
    assert str(choose_scan(query, "automatic")) == scan


def test_a_given_order_starts_as_it_does_without_a_drawing():
    assert (
        str(choose_scan(Query(8, 8, 4, known=_spark((3, 7))), "row")) == "row by row from the top"
    )
