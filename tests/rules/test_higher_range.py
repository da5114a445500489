"""Golly's notations for rules of higher range. The pictures follow its help page."""

import pytest

from satlife import InputError, Query
from satlife.cli.search.ranges import rules_from_file, rules_in
from satlife.rules import parse_rule

BOSCO = "R5,C0,M1,S34..58,B34..45,NM"


@pytest.mark.parametrize(
    ("shape", "picture"),
    [
        ("M", "11111 11111 11011 11111 11111"),
        ("N", "00100 01110 11011 01110 00100"),
        ("C", "01110 11111 11011 11111 01110"),
        ("2", "00100 01110 11011 01110 00100"),
        ("B", "01010 10101 01010 10101 01010"),
        ("D", "10101 01010 10001 01010 10101"),
        ("+", "00100 00100 11011 00100 00100"),
        ("X", "10001 01010 00000 01010 10001"),
        ("*", "10101 01110 11011 01110 10101"),
        ("#", "01010 11111 01010 11111 01010"),
        ("H", "11100 11110 11011 01111 00111"),
        ("A", "10100 01100 11011 00110 00101"),
        ("3", "00100 00100 11000 00010 00001"),
        ("G", "12321 24642 36063 24642 12321"),
        ("@891891", "10001 00100 01010 00100 10001"),
        ("@C00002H", "11000 00000 00000 00000 00010"),
        ("W1200000000003000000000007", "12000 00000 00000 00000 00007"),
    ],
)
def test_neighbourhoods(shape, picture):
    square = parse_rule(f"R2,C2,S1,B2,N{shape}").square
    assert square.tolist() == [list(map(int, row)) for row in picture.split()]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("R1,C0,S2-3,B3", "B3/S23"),
        ("1,3,3,3,4", "B3/S23"),
        ("r1, c0, m0, s2..3, b3..3, nm", "B3/S23"),
        ("R1,C0,M1,S1..1,B1..1,NN", "B1/S0V"),
        ("R1,C4,S3-5,B2", "345/2/4"),
        ("R1,C2,S3,4,B2,NH", "B2/S34H"),
        ("R1,C2,S3-4,B3,NW111111111", "B3/S23"),
        ("R1,C2,S3,5,B6,NW020202028102020202", "B3/S23"),
        ("5,34,45,34,58", BOSCO),
        ("R5,C2,S33-57,B34-45", BOSCO),
        ("R2,C2,S9,6-7,8,B8,7,NM", "R2,C1,S6-9,B7-8"),
        ("R2,C2,S9-10,B3,NG", "R2,C2,S0-1,B3,NW1232124642360632464212321"),
    ],
)
def test_spellings_of_one_rule(one, other):
    assert parse_rule(one) == parse_rule(other)
    assert parse_rule(parse_rule(one).name) == parse_rule(one)


def test_a_rule_keeps_its_notation_unless_its_range_is_1():
    assert parse_rule("5,34,45,34,58").name == BOSCO
    assert parse_rule("r2,c0,s9,6-8,b7,8,nm").name == "R2,C2,S6-9,B7-8"
    assert Query(4, 4, rule="R1,C0,S2-3,B3") == Query(4, 4)


def test_a_negative_weight_lowers_the_count():
    rule = parse_rule("R2,C2,S,B0,NW9" + "0" * 23 + "2")
    assert (rule.lowest, rule.lives[0].tolist()) == (-1, [0, 1, 0, 0])


@pytest.mark.parametrize(("shape", "count"), [("M", 8), ("H", 4), ("3", 2), ("@C00002", 1)])
def test_symmetries_are_those_of_the_weights(shape, count):
    assert len(parse_rule(f"R2,C2,S1,B2,N{shape}").symmetries) == count


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("R2,C2,S2,B3,NL", "triangular"),
        ("R1,C2,S2,B3,N@FFL", "triangular"),
        ("R1,C3,S2,B3,NW111101111,012", "weights for states"),
        ("R2,C2,S2,B3,NQ", "no neighbourhood"),
        ("R2,C2,S2,B3,N@FF", "takes 6 hexadecimal digits, not 2"),
        ("R2,C2,S25,B3", "counts up to 24"),
        ("R2,C2,S5-2,B3", "smaller first"),
        ("R501,C2,S2,B3", "from 1 to 500"),
        ("R0,C2,S2,B3", "from 1 to 500"),
        ("R2,C257,S2,B3", "at most 256 states"),
        ("R2,C2,B3,S2", "write a rule of higher range like"),
        ("R11,C2,S2,B3", "range 11, and a search can take at most 10"),
        ("R2,C2,S2,B3:P4,4", "only for running"),
    ],
)
def test_what_stays_out_is_refused_by_name(text, cause):
    with pytest.raises(InputError, match=cause):
        Query(4, 4, rule=text)


def test_lists_of_rules_keep_the_commas_of_each(tmp_path):
    rules = ["R2,C2,S2,4,B3,5-6", "23/3", "R2,C2,S,B3,N#", BOSCO + ":T9,9", "2,7,8,7,10", "B3/S23"]
    assert rules_in(",".join(rules)) == rules
    (path := tmp_path / "rules.txt").write_text("".join(f"{rule} # a note\n" for rule in rules))
    assert list(rules_from_file(str(path))) == rules
