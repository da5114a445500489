"""satlife sweep, and the implications by which it skips queries."""

import csv
import io
import random
from contextlib import suppress
from itertools import permutations, product

import numpy as np
import pytest
from brute_force import GROUPS, MAPS, Universe
from random_queries import FAMILIES, random_rule
from searches import answers, cli, cli_json

from satlife import InputError, Query
from satlife.cli.search.ranges import numbers, rules_in
from satlife.rules import parse_rule
from satlife.sat.workers.local import Pool
from satlife.search.sweep.implied import carried_over, is_special_case
from satlife.verify import verify

BOXES = [(w, h, 0) for w, h in product(range(1, 5), repeat=2) if w * h <= 12]
BOXES += [(3, 3, 2), (4, 4, 2), (4, 3, 2), (3, 3, 1)]


def fertile_query(rng, family):
    """One of a random rule that has answers."""
    while True:
        rule = parse_rule(random_rule(rng, family))
        if rule.states > 2:
            continue
        period = rng.choice([1, 2, 2]) * len(rule.backgrounds)
        universe = Universe(rule, 3, 3, 0, period)
        for motion, transform in product([(1, 1), (0, 1), (0, 0)], rng.sample(list(MAPS), 3)):
            with suppress(InputError):
                query = Query(3, 3, period, *motion, rule=rule.name, transform=transform)
                if universe.answers(query):
                    return query


def related_queries(rng, base):
    """Queries of one rule and period that differ in everything else, with their true answers."""
    rule, name, period, dx, dy = base.parsed_rule, base.rule, base.period, base.dx, base.dy
    transforms, cases = ["Id", base.transform, base.transform, rng.choice(list(MAPS))], {}
    for width, height, band in BOXES:
        universe = Universe(rule, width, height, band, period)
        for _ in range(7):
            try:
                query = Query(
                    *(width, height, period, *rng.choice([(dx, dy), (dx, dy), (dy, -dx)])),
                    rule=name,
                    diagonal_width=band,
                    transform=rng.choice(transforms),
                    symmetry=rng.choice(["C1", rng.choice(list(GROUPS))]),
                    subperiods=rng.random() < 0.3,
                    skip_subsymmetry=rng.random() < 0.2,
                    min_population=rng.choice([0, 0, 0, 3]),
                    max_population=rng.choice([None, None, 3, 4]),
                    population_generation=rng.choice([None, None, None, 0]),
                    known=rng.choice([()] * 9 + [((0, 0, 0, 1),)]),
                )
            except InputError:
                continue
            cases[query] = universe.answers(query)
    return cases


def check_implications(seed):
    """The numbers of special cases that have answers, and of answers carried over."""
    rng = random.Random(seed)
    cases = related_queries(rng, fertile_query(rng, FAMILIES[seed % len(FAMILIES)]))
    special = carried = 0
    for narrow, wide in permutations(cases, 2):
        if not cases[narrow]:
            continue
        if is_special_case(narrow, wide):
            special += 1
            assert set(cases[narrow].values()) <= set(cases[wide].values()), (narrow, wide)
        start = np.frombuffer(min(cases[narrow]), np.uint8).reshape(1, 1, -1, narrow.width)
        if moved := carried_over(verify(narrow, start)[0], narrow, wide):
            carried += 1
            assert moved.pattern.cells.tobytes() in cases[wide]
    return special, carried


def test_implications_against_brute_force():
    special, carried = map(sum, zip(*map(check_implications, (3, 6)), strict=True))
    assert special > 40 and carried > 100


@pytest.mark.parametrize(
    ("narrow", "wide", "holds"),
    [
        (Query(20, 5, 4, 1, 0), Query(21, 6, 4, 1, 0), True),
        (Query(20, 5, 4, 1, 0, symmetry="D2-"), Query(20, 6, 4, 1, 0), True),
        (Query(20, 5, 4, 1, 0, symmetry="D2-"), Query(20, 7, 4, 1, 0, symmetry="D2-"), True),
        (Query(20, 5, 4, 1, 0, symmetry="D2-"), Query(20, 6, 4, 1, 0, symmetry="D2-"), False),
        (Query(9, 5, 2, 1, 0, transform="F-"), Query(9, 6, 2, 1, 0, transform="F-"), False),
        (Query(9, 5, 2, 1, 0), Query(5, 9, 2, 0, 1), True),
        (Query(9, 5, 2, 1, 0), Query(5, 9, 2, 1, 0), False),
        (Query(5, 5, symmetry="C2"), Query(5, 5, skip_subsymmetry=True), False),
        (Query(5, 5), Query(9, 9, diagonal_width=4), False),
        (Query(4, 4, wrap="xy"), Query(5, 5, wrap="xy"), False),
    ],
)
def test_special_cases(narrow, wide, holds):
    assert is_special_case(narrow, wide) == holds


def test_the_table_agrees_with_find(capsys, pool):
    code, lines = cli_json(capsys, "sweep 2..5 2..4 2 -s C1,D2-,C4 -m 0,5")
    *results, summary = lines
    assert code == 0 and len(results) == 72 and summary["undecided"] == 0
    assert {line["status"] for line in results if line["implied_by"]} == {"found", "none"}
    for line in results:
        fields = {k: line[k] for k in ("width", "height", "period", "symmetry", "transform")}
        if line["status"] == "invalid":
            assert "square" in line["reason"]
            continue
        found = answers(pool, Query(**fields, max_population=line["max_population"] or None))
        assert line["status"] == ("found" if found else "none")
        assert bool(line["rle"]) == bool(found)


def test_text_has_the_patterns_and_the_table(capsys):
    code, out, err = cli(capsys, "sweep 3 2..4 2 -s C1,D2Row")
    assert code == 0 and out.startswith("#C height 3, symmetry D2-\nx = 3, y = 3, rule = B3/S23\n")
    assert out.endswith(
        "height  C1      D2-\n"
        "     2  none    none\n"
        "     3  found*  found\n"
        "     4  found*  none\n"
        "* implied by another result, so not searched\n"
    )
    assert "height 4, symmetry C1: found, implied by height 3, symmetry D2-" in err
    assert err.index("height 2, symmetry D2-") < err.index("height 2, symmetry C1")


def test_csv_and_rules_from_a_file(capsys, tmp_path):
    rules = tmp_path / "rules.txt"
    rules.write_text("# two rules\r\nB3/S23  \r\n\r\nB2/S # Seeds\r\n", encoding="utf-16")
    code, out, _ = cli(capsys, "sweep 2 2 --csv --rules", rules)
    rows = [(row["rule"], row["status"], row["rle"]) for row in csv.DictReader(io.StringIO(out))]
    assert (code, rows) == (0, [("B3/S23", "found", "2o$2o!"), ("B2/S", "none", "")])
    rules.write_text("B3/S23\nB9/S\n")
    code, _, err = cli(capsys, "sweep 2 2 --rules", rules)
    assert code == 2 and "line 2" in err
    assert cli(capsys, "sweep 2 2 -r B3/S23 --rules", rules, "--output", rules)[0] == 2


@pytest.mark.parametrize("option", ["--timeout", "--timeout-each"])
def test_a_time_out_is_undecided(capsys, option):
    code, lines = cli_json(capsys, "sweep 14,15 14 9 3 1", option, "0.1")
    assert code == 124 and [line["status"] for line in lines] == ["undecided"] * 2 + ["timeout"]


def test_all_none_exits_20(capsys):
    assert cli(capsys, "sweep 2..3 2 3 -1..1")[0] == 20


def test_a_sweep_resumes(capsys, monkeypatch, tmp_path):
    def table(*words):
        return sorted((r["width"], r["status"], r["rle"]) for r in cli_json(capsys, *words)[1][:-1])

    def interrupt_at_the_second_query(pool, slot, job, task):
        formulas.add(job.clauses)
        if len(formulas) > 1:
            raise KeyboardInterrupt
        submit(pool, slot, job, task)

    words, state, submit, formulas = "sweep 2..4 3 2 -j 1", tmp_path / "state", Pool.submit, set()
    with monkeypatch.context() as patch:
        patch.setattr(Pool, "submit", interrupt_at_the_second_query)
        assert cli(capsys, words, "--state", state)[0] == 130
    assert [row[1] for row in table("status", state)] == ["none", "undecided", "undecided"]
    whole = table("resume", state)
    assert [row[1] for row in whole] == ["none", "found", "found"]
    monkeypatch.setattr(Pool, "submit", None)
    assert table(words, "--state", state) == table("status", state) == whole
    assert cli(capsys, "sweep 2..5 3 2 --state", state)[0] == 2


def test_lists_and_ranges():
    assert numbers("width", " -2..0,5..9:2,12") == [-2, -1, 0, 5, 7, 9, 12]
    assert rules_in("B3/S23:T8,6, 23/3,B3/S2:T4,23/3") == [
        "B3/S23:T8,6",
        "23/3",
        "B3/S2:T4",
        "23/3",
    ]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("", "widths and heights"),
        ("4 4-9", "such as 4..9"),
        ("4 9..4", "upward"),
        ("4 0..3", "at least 1"),
        ("4 4 -s C1,C3", "unknown symmetry"),
        ("4 4 -r B3/S23,B9", "B9"),
        ("4 5..6 -s C4", "square"),
        ("1..999999999 4", "limit"),
        ("1..200 1..200", "limit"),
        ("4 4,900000", "too large"),
        ("4 4 --csv --json", "together"),
        ("4 4 --timeout-each 0", "above 0"),
    ],
)
def test_bad_input(capsys, words, reason):
    code, out, err = cli(capsys, "sweep", words)
    assert (code, out) == (2, "") and reason in err
