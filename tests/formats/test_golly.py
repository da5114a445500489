"""Our rules, reader and writer against bgolly."""

import os
from pathlib import Path

import pytest
from pattern_tools import golly_run, needs_golly, soup, sparse

from satlife.errors import InputError
from satlife.formats.reader import read_patterns
from satlife.formats.rle import write_placed_rle, write_rle
from satlife.pattern import SparsePattern
from satlife.rules import MOORE
from satlife.rules.classes import class_letters
from satlife.simulate.identify import identify
from satlife.simulate.sparse import advance

pytestmark = [needs_golly, pytest.mark.filterwarnings("ignore::satlife.errors.InputWarning")]

COLLECTION = Path("/usr/share/golly/Patterns")
needs_collection = pytest.mark.skipif(not COLLECTION.is_dir(), reason="no patterns from Golly")
STATED_REASONS = ("rule tables", "bounded grids", "use Golly", "'w22'")
# SATLIFE_ALL_OF_GOLLY=1 includes the few large patterns, which take most of the time.
LARGEST_FILE = 10**9 if os.environ.get("SATLIFE_ALL_OF_GOLLY") else 8000


def agrees(pattern, generations, folder):
    (folder / "ours.rle").write_text(write_rle(pattern))
    theirs = golly_run(folder / "ours.rle", generations, folder, pattern.rule.states)
    ours = advance(SparsePattern.of(pattern), generations)
    return len(ours) > 0 and theirs.rule == ours.rule and theirs.shape == ours.shape


@pytest.mark.parametrize(
    "rule",
    [
        *("B3/S23", "B36/S125", "B2-a3ci/S1e2-k34w", "B2/S34H", "B13/S012V", "B013/S23"),
        *("B02/S12H", "3457/357/5", "12-a/2ce3/4", "34/2/4H", "12/2/40V", "23/2/256"),
        *("B0123478/S01234678", "B0134-a/S01234678", "B012/S0346H", "B01/S134V"),
        *("MAPbNicwA", "MAPbNicwA/3", "MAPFgFoF2gXgH5oF4B+gH4A6A"),
        # Golly 3.3 agrees on a lopsided hexagonal MAP only in its Generations algorithm.
        "MAPFgFoF2gXgH5oF4B+gH4B7Q/3",
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAbCdEA",
    ],
)
def test_bgolly_reads_what_we_write_and_runs_it_as_we_do(rule, tmp_path):
    assert agrees(soup(rule, seed=1, width=40, height=30), 6, tmp_path)


@pytest.mark.parametrize("grid", ["T9,7", "T12,8", "T9+2,7", "T10,7-3", "T9,0", "T0,7"])
@pytest.mark.parametrize("rule", ["B36/S235", "345/2/4", "B2/S34H", "B013/S23", "B0123/S3678"])
def test_a_torus_is_gollys(rule, grid, tmp_path):
    text = write_rle(soup(rule, seed=4)).replace(rule, f"{rule}:{grid}")
    start = sparse(text)
    ours = advance(start, 8)
    for saved in (text, write_placed_rle(advance(start, 3), 3)):
        (tmp_path / "ours.rle").write_text(saved)
        theirs = golly_run(tmp_path / "ours.rle", 8, tmp_path, start.rule.states)
        assert len(ours)
        assert (theirs.rule, theirs.shape) == (ours.rule, ours.shape)


def test_each_of_hensels_letters_is_gollys(tmp_path):
    for alive, letters in enumerate(class_letters(MOORE)):
        for letter in letters:
            rule = f"B{alive}{letter}/S{alive}-{letter}"
            pattern = soup(rule, seed=2, width=60, height=40)
            assert agrees(pattern, 1, tmp_path), rule


def test_bgolly_goes_on_from_an_odd_generation_of_a_flashing_rule(tmp_path):
    start = SparsePattern.of(soup("B013/S23", seed=3))
    (tmp_path / "odd.rle").write_text(write_placed_rle(advance(start, 3), 3))
    assert golly_run(tmp_path / "odd.rle", 8, tmp_path).shape == advance(start, 8).shape


@needs_collection
@pytest.mark.parametrize(
    ("name", "kind", "period"),
    [("Guns/gun-p165mwss.rle", "gun", 165), ("Puffers/pi-fuse-puffer.rle", "growth", 90)],
)
def test_gollys_growing_patterns_are_identified(name, kind, period):
    fields = identify(read_patterns(COLLECTION / "Life" / name)[0].sparse())
    assert (fields["kind"], fields["period"]) == (kind, period)


@needs_collection
def test_gollys_patterns_run_as_in_bgolly_or_are_refused_for_a_reason(tmp_path):
    compared = 0
    for path in sorted(COLLECTION.rglob("*")):
        if not path.name.endswith((".rle", ".rle.gz", ".lif", ".mc", ".mc.gz", ".mcl")):
            continue
        if "Larger-than-Life" in path.parts:  # see test_higher_range.py
            continue
        if path.stat().st_size * (20 if path.suffix == ".gz" else 1) > LARGEST_FILE:
            continue
        try:
            saved = read_patterns(path, allow_torus=True)[0]
        except InputError as error:
            assert any(reason in str(error) for reason in STATED_REASONS)
            continue
        if saved.drawing.board or len(saved.sparse()) > LARGEST_FILE:
            continue  # Golly kills what reaches a board's edges
        end, is_table = saved.drawing.generation + 30, "History" in (saved.drawing.rule or "")
        theirs = golly_run(path, end, tmp_path, saved.rule.states, is_table)
        assert advance(saved.sparse(), 30).shape == theirs.shape, path
        compared += 1
    assert compared > 80
