"""The scan that a query gets by default."""

import pytest

from satlife import Query
from satlife.encode.direction import choose_scan

TURNED = {"row": "column", "column": "row", "D2|": "D2-", "F|": "F-"}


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
