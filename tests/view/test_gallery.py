"""All answers as one pattern, in which they never meet, or as a sheet."""

from xml.etree import ElementTree

import pytest
from PIL import Image
from searches import answers, cli, cli_json

import satlife
from satlife import Gallery, InputError, ParentQuery, Query
from satlife.search.goal import Goal
from satlife.view import sheets


def populations(pattern, generations):
    return [(pattern := pattern.step()).population for _ in range(generations)]


def assert_never_meet(found, generations=24):
    each = [populations(answer.pattern, generations) for answer in found]
    whole = satlife.read(Gallery(found).rle)
    assert populations(whole, generations) == list(map(sum, zip(*each, strict=True)))


@pytest.mark.parametrize(
    "query",
    [
        Query(4, 5),
        Query(6, 6, 2),
        Query(6, 6, 2, 1, 0, transform="R90", subperiods=True),
        Query(5, 5, 2, 0, 1, transform="FlipCol"),
        Query(4, 4, 2, rule="B017/S1"),
        Query(4, 4, 1, 0, 1, rule="/2/3"),
    ],
)
def test_answers_never_meet(pool, query):
    found = answers(pool, query, Goal.PLACEMENTS)[:20]
    assert len(found) > 1
    assert_never_meet(found)


def test_different_velocities_fly_apart(pool):
    ways = [(1, 1), (-1, -1), (1, -1), (-1, 1), (0, 2), (0, -2), (2, 0), (-2, 0), (0, 0)]
    found = [answers(pool, Query(7, 7, 4, *way, subperiods=True))[0] for way in ways]
    assert_never_meet(found, 120)


def test_parents_have_room_for_their_generations(pool):
    found = answers(pool, ParentQuery("3o!", 2, margin=1, max_population=7), Goal.OBJECTS)
    assert satlife.read(Gallery(found).rle).step(2).population == 3 * len(found) > 3


def test_the_command_writes_each_kind_of_file(capsys, tmp_path):
    for name in ("g.rle", "g.svg", "g.PNG", "g.gif"):
        code, (*found, _) = cli_json(capsys, "find 5 5 2 --all -j 1 --gallery", tmp_path / name)
        assert code == 0
    assert satlife.read(tmp_path / "g.rle").identify().period == 2
    texts = " ".join(ElementTree.parse(tmp_path / "g.svg").getroot().itertext())
    assert all(record["apgcode"] in texts for record in found) and f"{len(found)}. osc" in texts
    with Image.open(tmp_path / "g.gif") as film, Image.open(tmp_path / "g.PNG") as sheet:
        assert (film.n_frames, sheet.format) == (2, "PNG")


def test_a_limit_a_resume_and_none(capsys, tmp_path):
    path, state = tmp_path / "g.rle", tmp_path / "s.db"
    cli(capsys, "find 3 3 --limit 1 -j 1 --gallery", path, "--state", state)
    assert satlife.read(path).population <= 6
    cli(capsys, "resume", state, "--limit 0 --gallery", path)
    assert satlife.read(path).population == 4 + 4 + 5 + 6
    code, _, err = cli(capsys, "find 3 3 3 -j 1 --gallery", path)
    assert code == 20 and "No gallery" in err and satlife.read(path).population == 19


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("4 4 --wrap xy --gallery g.rle", "wrapped box"),
        ("4 4 -r B3/S23..B38/S238 --gallery g.rle", "different rules"),
        ("4 4 --gallery nowhere/g.rle", "cannot write"),
        ("4 4 --gallery .", "cannot write"),
        ("4 4 --gallery -", "name a file"),
        ("4 4 --gallery g.rle --output ./g.rle", "another file"),
        ("4 4 --gallery g.rle --state g.rle", "another file"),
        ("4 4 --known k.rle --gallery k.rle", "overwrite"),
    ],
)
def test_refused_before_the_search(capsys, tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "k.rle").write_text("o!")
    code, out, err = cli(capsys, "find", words)
    assert (code, out) == (2, "") and cause in err
    assert [path.name for path in tmp_path.iterdir()] == ["k.rle"]


def test_a_sheet_takes_any_answers_and_says_what_it_leaves_out(pool, monkeypatch, tmp_path):
    queries = Query(4, 4, wrap="xy"), Query(3, 3, 2, rule="B3/S23..B38/S238"), ParentQuery("o!")
    gallery = Gallery(answers(pool, query)[0] for query in queries)
    assert all(word in gallery._repr_svg_() for word in ("agar", "xp2_7", "parent"))
    gallery.save(tmp_path / "g.gif")
    with pytest.raises(InputError, match="one pattern"):
        gallery.save(tmp_path / "g.rle")
    monkeypatch.setattr(sheets, "MOST_PANELS", 1)
    assert "and 2 more" in gallery._repr_svg_()
