"""Ancestors with known cells, constraints and a symmetry, against trying every start."""

import os
import random
from itertools import product

import numpy as np
import pytest
from brute_force import GROUPS, MAPS, step
from PIL import Image
from searches import answers, cli, cli_json

from satlife import InputError, ParentQuery
from satlife.search.goal import Goal
from satlife.verify import WrongAnswer, verify

SEEDS = range(int(os.environ.get("SATLIFE_TEST_SEEDS", 6)) * 4)
STARTS = np.array(list(product((0, 1), repeat=12)), np.uint8).reshape(-1, 3, 4)


@pytest.mark.parametrize("seed", SEEDS)
def test_restricted_parents(pool, seed):
    draw = random.Random(seed)
    target = [[draw.choice((0, 1, None)), draw.choice((1, None))]]
    outside, symmetry = draw.choice(("dead", "free")), draw.choice(("C1", "C1", "C2", "D2-", "D2|"))
    x, y, state = draw.randrange(4), draw.randrange(3), draw.randrange(2)
    column, most = draw.randrange(4), draw.randrange(1, 3)
    query = ParentQuery(
        target,
        outside=outside,
        symmetry=symmetry,
        rule=draw.choice(("B3/S23", "B3/S", "B34/S1")),
        known=[(x, y, 0, state)],
        constraints=[{"type": "population", "region": {"columns": column}, "max": most}],
    )
    later = step(np.pad(STARTS, ((0, 0), (2, 2), (2, 2))), query.parsed_rule)
    keep = (STARTS[:, y, x] == state) & (STARTS[:, :, column].sum(1) <= most)
    matters = np.zeros((3, 4), bool)
    matters[y, x] = matters[:, column] = True
    for place, wanted in enumerate(target[0]):
        if wanted is not None:
            keep &= later[:, 3, 3 + place] == wanted
            matters[:, place : place + 3] = True
    ys, xs = np.indices((3, 4))
    for name in GROUPS[symmetry]:
        u, v = MAPS[name](xs, ys, 4, 3)
        keep &= (STARTS[:, v, u] == STARTS).all((1, 2))
        matters |= matters[v, u]
    if outside == "dead":
        keep &= later.sum((1, 2)) == later[:, 3, 3:5].sum(1)
    else:
        keep &= ~STARTS[:, ~matters].any(1)
    found = [each.pattern.cells.tobytes() for each in answers(pool, query, Goal.PLACEMENTS)]
    assert sorted(found) == sorted(start.tobytes() for start in STARTS[keep])
    assert bool(answers(pool, query)) == keep.any()


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"symmetry": "D2|"}, "lacks the symmetry"),
        ({"known": [(0, 0, 0, 0)]}, "known cell"),
        ({"constraints": [{"type": "population", "max": 2}]}, "constraint 1"),
    ],
)
def test_the_verifier_holds_a_parent_to_its_restrictions(fields, fault):
    cells = np.array([[[[1, 1, 0], [1, 0, 0], [0, 0, 0]]]], np.uint8)
    assert verify(ParentQuery(["O"], outside="free"), cells)
    with pytest.raises(WrongAnswer, match=fault):
        verify(ParentQuery(["O"], outside="free", **fields), cells)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"symmetry": "C4"}, "needs a square box, not 5 x 3"),
        ({"known": [(5, 0, 0, 1)]}, "outside the ancestor's 5 x 3 box"),
        ({"known": [(0, 0, 1, 0)], "outside": "free"}, "generations run from 0 to 0"),
    ],
)
def test_refusals(fields, cause):
    with pytest.raises(InputError, match=cause):
        ParentQuery(["OOO"], **fields)


def test_a_restricted_none_is_no_garden_of_eden(capsys):
    code, _, err = cli(capsys, "parent glider -s C2 --outside free")
    assert code == 20 and "lacks the symmetry C2" in err
    assert "Eden" not in ParentQuery(["O"], outside="free", known=[(0, 0, 0, 1)]).none_means


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB", "RGBA", "I;16"])
def test_a_png_is_a_target(capsys, tmp_path, mode):
    ink = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]], bool)
    if mode == "RGBA":  # black throughout, and clear where there is no ink
        image = Image.fromarray((ink[..., None] * [0, 0, 0, 255]).astype(np.uint8))
    elif mode == "I;16":
        image = Image.fromarray(np.where(ink, 9000, 60000).astype(np.uint16))
    else:
        image = Image.fromarray(np.where(ink, 0, 255).astype(np.uint8)).convert(mode)
    image.save(tmp_path / "target", "PNG")
    (tmp_path / "text").write_text(".O.\n..O\nOOO\n")
    assert cli(capsys, "export parent", tmp_path / "target") == cli(
        capsys, "export parent", tmp_path / "text"
    )


def test_pngs_that_are_refused(capsys, tmp_path):
    Image.new("1", (300, 2)).save(path := tmp_path / "a.png")
    code, _, err = cli(capsys, "parent", path)
    assert code == 2 and "300 x 2 pixels" in err
    Image.new("L", (9, 9)).save(path)
    for length in (12, 45):
        (cut := tmp_path / "cut.png").write_bytes(path.read_bytes()[:length])
        code, _, err = cli(capsys, "parent", cut)
        assert code == 2 and "damaged PNG" in err


def test_the_command_takes_files_of_restrictions(capsys, tmp_path):
    (tmp_path / "row").write_text("OOO\n")
    (tmp_path / "known").write_text("x = 3, y = 1\n??o!\n")
    (tmp_path / "few").write_text('{"constraints": [{"type": "population", "max": 3}]}')
    files = "--known", tmp_path / "known", "--constraints", tmp_path / "few"
    code, lines = cli_json(capsys, "parent", tmp_path / "row", "-s C2 --all", *files)
    assert code == 0 and [line["rle"].split()[-1] for line in lines[:-1]] == ["2bo$2bo$2bo!"]
