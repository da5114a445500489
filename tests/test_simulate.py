"""The two simulators against a plain reference, and `satlife run`."""

import io

import pytest
from pattern_tools import FAMILIES, GLIDER, points, records, refusal, soup, sparse

from satlife.cli.main import run
from satlife.pattern import Pattern, SparsePattern
from satlife.simulate.clusters import clusters
from satlife.simulate.dense import step_growing
from satlife.simulate.sparse import advance, step


def reference_step(cells, rule, t):
    """`cells` holds the state of each place that is unlike the background of generation t."""

    def state(x, y):
        return cells.get((x, y), rule.background(t))

    def following(x, y):
        offsets = (*rule.neighbourhood, (0, 0))
        index = sum((state(x + dx, y + dy) == 1) << bit for bit, (dx, dy) in enumerate(offsets))
        if state(x, y) <= 1 and rule.table[index]:
            return 1
        return (state(x, y) + 1) % rule.states if state(x, y) else 0

    near = {(x + dx, y + dy) for x, y in cells for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
    return {at: new for at in near if (new := following(*at)) != rule.background(t + 1)}


@pytest.mark.parametrize("name", FAMILIES)
def test_both_simulators_agree_with_the_reference(name):
    start = soup(name, seed=1)
    rule, dense, pattern = start.rule, start.cells, SparsePattern.of(start)
    expected = points(pattern)
    for t in range(6):
        expected, pattern = reference_step(expected, rule, t), step(pattern)
        dense = step_growing(dense, rule, rule.background(t))
        grown = SparsePattern.of(Pattern(dense, rule, rule.background(t + 1)))
        assert points(pattern) == points(grown.shifted(-t - 1, -t - 1)) == expected
        assert pattern.background == rule.background(t + 1)


@pytest.mark.parametrize("text", ["bo$2bo$3o!", "3o$bo!", "o!", "x = 1, y = 1, rule = B0/S\n!"])
def test_skipping_whole_periods_changes_nothing(text):
    start = pattern = sparse(text)
    for count in range(40):
        skipped = advance(start, count)
        assert (points(skipped), skipped.background) == (points(pattern), pattern.background)
        pattern = step(pattern)


@pytest.mark.parametrize(("reach", "sizes"), [(1, [1, 1, 1, 2]), (2, [1, 1, 3]), (4, [1, 4])])
def test_clusters(reach, sizes):
    assert sorted(map(len, clusters(sparse("2obo2bo20bo!"), reach))) == sizes


def test_run_prints_the_pattern_with_its_place_and_generation(capsys):
    assert run(["run", "glider", "--generations", "100000000"]) == 0
    assert capsys.readouterr().out == (
        "#CXRLE Pos=25000000,25000000 Gen=100000000\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
    )


def test_the_gun_gains_a_glider_each_period(capsys):
    (record,) = records(capsys, "run", "gosper-gun", "-g", 900)
    assert (record["type"], record["generation"], record["population"]) == ("pattern", 900, 186)


def test_patterns_far_apart_run_as_they_would_alone():
    later = points(advance(sparse("bo$2bo$3o50000000$50000000b3o!"), 4))
    blinker = {(50_000_000 + x, 50_000_002): 1 for x in range(3)}
    assert later == {(x + 1, y + 1): 1 for x, y in GLIDER} | blinker


@pytest.mark.parametrize("form", [[], ["--json"]])
@pytest.mark.parametrize("rule", ["Life", "B013/S23", "23/013/4", "B0123478/S01234678"])
def test_two_runs_in_a_pipe_are_one_run(rule, form, capsys, monkeypatch):
    (whole,) = records(capsys, "run", "pulsar", "-r", rule, "-g", 8)
    assert run(["run", "pulsar", "-r", rule, "-g", "3", *form]) == 0
    piped = io.TextIOWrapper(io.BytesIO(capsys.readouterr().out.encode()))
    monkeypatch.setattr("sys.stdin", piped)
    assert records(capsys, "run", "-", "-g", 5) == [whole]


def test_what_has_died_out_can_still_be_read(capsys):
    (record,) = records(capsys, "run", "glider", "-r", "B/S")
    assert record["population"] == len(sparse(record["rle"])) == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["-g", "-1"], "at least 0"), (["-g", 5 * 10**9], "use Golly"), (["-r", "B9/S"], "'B9/S'")],
)
def test_run_refuses_bad_options(arguments, cause, capsys):
    assert cause in refusal(capsys, "run", "glider", *arguments)
