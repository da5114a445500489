"""Names of rules, and the spellings that only Golly reads."""

import random
from pathlib import Path

import pytest
from pattern_tools import golly_run, needs_golly

from satlife.errors import InputWarning
from satlife.rules import parse_rule
from satlife.rules.names import NAMES
from satlife.rules.unknown import parse_rule_or_range

SPELLINGS = {
    **{"B3/23": "B3/S23", "3/S23": "B3/S23", "23/B3": "B3/S23", "S23/3": "B3/S23"},
    **{"B3/2a34": "B3/S2a34", "B3": "B3/S", "S23": "B/S23", "B3H": "B3/SH", "B33/S23": "B3/S23"},
}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        *SPELLINGS.items(),
        ("highlife", "B36/S23"),
        ("Day and Night", "B3678/S34678"),
        ("DayNight", "B3678/S34678"),
        ("Brian\u2019s Brain", "/2/3"),
        ("TLife", "B3/S2-i34q"),
        ("pseudo-life", "B357/S238"),
    ],
)
def test_another_spelling_is_the_same_rule(text, name):
    assert parse_rule_or_range(text).name == name


def test_every_name_is_read_and_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "rules.md").read_text()
    for rule, names in NAMES.items():
        assert {parse_rule_or_range(name) for name in names.split(", ")} == {parse_rule(rule)}
        assert names.split(", ")[0] in manual


@pytest.mark.parametrize("text", ["B36/S22-a", "B36/S2a2-a"])
def test_a_repeated_count_is_read_as_in_golly_with_a_warning(text):
    with pytest.warns(InputWarning, match="count 2 twice"):
        assert parse_rule(text).name == "B36/S2-a"


@needs_golly
@pytest.mark.filterwarnings("ignore::satlife.errors.InputWarning")
def test_bgolly_reads_each_spelling_as_we_do(tmp_path):
    chance, parts = random.Random(1), ["2", "2a", "2-a", "2ce", "2-ck", "3", "3-q", "3j"]
    repeated = ["B3/S" + "".join(chance.choices(parts, k=3)) for _ in range(20)]
    for text in [*SPELLINGS, *repeated]:
        (tmp_path / "in.rle").write_text(f"x = 1, y = 1, rule = {text}\no!\n")
        assert golly_run(tmp_path / "in.rle", 0, tmp_path).rule == parse_rule(text), text
