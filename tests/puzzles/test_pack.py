"""Packing: the SAT list, the dynamic-programming count and brute force must all agree."""

import random
from dataclasses import replace
from itertools import combinations, product
from math import factorial
from pathlib import Path

import pytest

from satlife.errors import InputError, SatlifeError, SearchTimeout, SolverError
from satlife.puzzles.pack import count as counting
from satlife.puzzles.pack.count import count_packings
from satlife.puzzles.pack.encode import PackingFormula
from satlife.puzzles.pack.file import parse_puzzle, puzzle_text
from satlife.puzzles.pack.puzzle import Piece, Puzzle, Shape

EXAMPLES = Path(__file__).parents[2] / "examples" / "puzzles"
DOMINOES = "board: 2 x 3\nturn: yes\nshape D: 3\n##\n"


def example(name, old="", new=""):
    return parse_puzzle((EXAMPLES / f"{name}.pack").read_text().replace(old, new))


def listed(puzzle, up_to_symmetry=False):
    found = PackingFormula(puzzle, up_to_symmetry).packings()
    return [frozenset(piece.cells for piece in pieces) for pieces in found]


def normal(cells):
    left, top = min(x for x, _ in cells), min(y for _, y in cells)
    return frozenset((x - left, y - top) for x, y in cells)


def forms(cells, turn, flip):
    found = [normal(cells)]
    for form in found:
        images = [[(-y, x) for x, y in form]] * turn + [[(-x, y) for x, y in form]] * flip
        found += set(map(normal, images)) - set(found)
    return found


def brute_force(puzzle):
    """Every packing as a set of regions, with none of the product's geometry."""
    partial = {frozenset()}
    for shape in puzzle.shapes:
        allowed = forms(shape.cells, puzzle.turn, puzzle.flip)
        subsets = map(frozenset, combinations(puzzle.board, len(shape.cells)))
        regions = [cells for cells in subsets if normal(cells) in allowed]
        for _ in range(shape.copies):
            partial = {
                packing | {region}
                for packing in partial
                for region in regions
                if all(map(region.isdisjoint, packing))
            }
    return {p for p in partial if puzzle.empty or sum(map(len, p)) == len(puzzle.board)}


def random_puzzle(generator):
    box = list(product(range(generator.randint(2, 3)), range(generator.randint(2, 3))))
    board = normal(generator.sample(box, len(box) - generator.choice((0, 0, 0, 1))))
    turn, flip, empty = (generator.random() < chance for chance in (0.6, 0.5, 0.3))
    shapes, left = [], len(board) - empty * generator.randint(0, 2)
    while left:
        area = generator.randint(1, min(left, 3))
        copies = generator.randint(1, left // area)
        cells = normal(generator.sample(box[: generator.choice((4, 9))], area))
        shapes.append(Shape(f"S{len(shapes)}", cells, copies))
        left -= area * copies
    return Puzzle(board, tuple(shapes), turn, flip, empty)


def classes(packings, board):
    """The packings grouped by the maps of the board that take the set of them to itself."""
    maps = []
    for swap, sx, sy in product((False, True), (1, -1), (1, -1)):
        image = {(x, y): (sx * y, sy * x) if swap else (sx * x, sy * y) for x, y in board}
        left, top = (min(cell[axis] for cell in image.values()) for axis in (0, 1))
        maps.append({cell: (x - left, y - top) for cell, (x, y) in image.items()})

    def moved(packing, image):
        return frozenset(frozenset(map(image.get, region)) for region in packing)

    group = [
        image
        for image in maps
        if set(image.values()) == board and all(moved(p, image) in packings for p in packings)
    ]
    return {frozenset(moved(packing, image) for image in group) for packing in packings}


@pytest.mark.parametrize("seed", range(30))
def test_sat_lists_what_brute_force_finds(seed):
    puzzle = random_puzzle(random.Random(seed))
    expected = brute_force(puzzle)
    found = listed(puzzle)
    assert set(found) == expected
    assert len(found) == len(expected) == count_packings(puzzle)
    if expected:
        leaders = listed(puzzle, up_to_symmetry=True)
        assert len(leaders) == count_packings(puzzle, up_to_symmetry=True)
        assert all(not group.isdisjoint(leaders) for group in classes(expected, puzzle.board))


def test_the_count_agrees_with_brute_force():
    for seed in range(100, 400):
        puzzle = random_puzzle(random.Random(seed))
        expected = brute_force(puzzle)
        assert count_packings(puzzle) == len(expected), puzzle_text(puzzle)
        free = replace(puzzle, turn=True, flip=True)
        groups = classes(brute_force(free), free.board)
        assert count_packings(free, up_to_symmetry=True) == len(groups), puzzle_text(free)


@pytest.mark.parametrize(
    ("puzzle", "up_to_symmetry", "expected"),
    [
        (example("dominoes"), False, 12_988_816),
        (example("pentominoes"), False, 9_356),
        (example("pentominoes"), True, 2_339),
        (example("klotski"), False, 363_480),
    ],
)
def test_known_counts(puzzle, up_to_symmetry, expected):
    assert count_packings(puzzle, up_to_symmetry) == expected


@pytest.mark.parametrize(("up_to_symmetry", "expected"), [(False, 8), (True, 2)])
def test_pentominoes_on_3_by_20_both_ways(up_to_symmetry, expected):
    puzzle = example("pentominoes", "6 x 10", "3 x 20")
    assert len(set(listed(puzzle, up_to_symmetry))) == expected
    assert count_packings(puzzle, up_to_symmetry) == expected


def test_hollow_and_disconnected_shapes_both_ways():
    puzzle = example("courtyard")
    assert len(set(listed(puzzle))) == count_packings(puzzle) > 0


def test_counts_outgrow_64_bits():
    a, b = 1, 1
    for _ in range(200):
        a, b = b, a + b
    assert count_packings(parse_puzzle("board: 2 x 200\nturn: yes\nshape: 200\n##")) == a


def test_states_outgrow_64_bits():
    bars = "".join(f"shape: 1\n{'#' * length}\n" for length in (70, 3, 2, 1))
    assert count_packings(parse_puzzle(f"board: 1 x 76\n{bars}")) == factorial(4)


def test_a_mirror_may_swap_a_shape_with_its_mirror_image():
    puzzle = parse_puzzle("board: 4 x 4\nturn: yes\nshape L: 2\n###\n#..\nshape J: 2\n###\n..#")
    groups = classes(set(listed(puzzle)), puzzle.board)
    assert len(listed(puzzle, True)) == count_packings(puzzle, True) == len(groups) > 0


def test_equal_shapes_are_indistinguishable_under_different_names():
    puzzle = parse_puzzle("board: 2 x 3\nturn: yes\nshape A: 2\n##\nshape B: 1\n#\n#")
    assert count_packings(puzzle) == len(listed(puzzle)) == 3


def test_a_count_that_stops_early_gives_no_number(monkeypatch):
    with pytest.raises(SearchTimeout):
        count_packings(example("pentominoes"), timeout=1e-9)
    monkeypatch.setattr(counting, "MOST_STATES", 10)
    with pytest.raises(SatlifeError, match="--all"):
        count_packings(example("dominoes"))


@pytest.mark.parametrize(
    ("regions", "fault"),
    [
        ([[(0, 0), (0, 1)], [(1, 0), (1, 1)], [(3, 0), (3, 1)]], "off the board"),
        ([[(0, 0), (0, 1)], [(1, 0), (1, 1)], [(1, 0), (2, 0)]], "overlap"),
        ([[(0, 0), (0, 1)], [(1, 0), (1, 1)]], "empty"),
        ([[(0, 0), (0, 1)], [(1, 0), (2, 1)], [(2, 0), (1, 1)]], "not the shape"),
    ],
)
def test_the_verifier_refuses_a_wrong_packing(regions, fault):
    puzzle = parse_puzzle(DOMINOES)
    assert fault in puzzle.fault([Piece("D", frozenset(cells)) for cells in regions])
    with pytest.raises(SolverError):
        puzzle.named(map(frozenset, regions))


def test_the_verifier_counts_the_copies():
    puzzle = replace(parse_puzzle(DOMINOES), empty=True)
    assert "used 1 times" in puzzle.fault([Piece("D", frozenset([(0, 0), (0, 1)]))])


def test_a_puzzle_survives_being_written():
    for puzzle in [example("courtyard"), *(random_puzzle(random.Random(s)) for s in range(50))]:
        assert parse_puzzle(puzzle_text(puzzle)) == puzzle


@pytest.mark.parametrize(
    "text",
    [
        "BOARD = 2X3\nTurn: True\nshape D : 3 # three\n\nXX\n",
        "#########\n# Title\n#########\nboard:\n  ###\n  ###\nturn: on\nshape D: 3\n....\n.oo.\n",
        "shape D: 3\n# lying down\n##  # two cells\nturn: yes\nboard: 2 by 3\nversion: 1",
    ],
)
def test_other_spellings_mean_the_same(text):
    assert parse_puzzle(text) == parse_puzzle(DOMINOES)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "there is no board"),
        ("board: 2 x 2", "no shapes"),
        ("board: 0 x 2", "line 1: a board needs at least one row"),
        ("board: two", "ROWS x COLUMNS"),
        ("board: 65 x 64", "4096 cells"),
        ("board: 2 x 2\nboard: 3 x 3", "line 2: 'board' is already given on line 1"),
        ("board: 2 x 2\nshape A: -1\n#", "whole number"),
        ("board: 2 x 2\nshape A: 1\n..", "no cells"),
        ("board: 2 x 2\nshape 4\n#", "'shape: 4' for a count"),
        ("board: 2 x 2\nshape \x1b[2J: 4\n#", "one word"),
        ("board: 2 x 2\nshape A: 1\n# #", "line 3: spaces in a drawing are ambiguous"),
        ("board: 2 x 2\nshape A: 1\n##\n #", "line 4: spaces"),
        ("board: 2 x 2\nshape A: 1\n#o", "mixes # and O"),
        ("board: 2 x 2\nshape A: 1\n##\n#.@", "line 4: cannot read '#.@'"),
        ("board: 2 x 2\nshape A: 1\n#\n\n#", "line 5: this row belongs to no drawing"),
        ("turn: maybe", "yes or no"),
        ("rotate: yes", "'turn:'"),
        ("version: 2", "upgrade"),
    ],
)
def test_bad_files_are_refused_with_the_cause(text, cause):
    with pytest.raises(InputError) as refusal:
        parse_puzzle(text)
    assert cause in str(refusal.value)


def test_too_many_placements_are_refused_before_they_are_made():
    puzzle = parse_puzzle(
        "board: 64 x 64\nempty: yes\nturn: yes\nshape: 1\n" + f"{'#' * 30}\n" * 31
    )
    with pytest.raises(InputError, match="too large"):
        PackingFormula(puzzle)
