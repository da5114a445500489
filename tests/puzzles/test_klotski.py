"""Klotski: the rules, the notations, the search, the family and the table of best moves."""

import random
from collections import deque
from pathlib import Path

import numpy as np
import pytest

from satlife.errors import InputError, SolverError
from satlife.puzzles.klotski import keys
from satlife.puzzles.klotski.board import CELLS, PLACEMENTS, Board, Kind, as_moves, replay
from satlife.puzzles.klotski.family import UNSOLVABLE, Family
from satlife.puzzles.klotski.notation import digits, notations, parse_board
from satlife.puzzles.klotski.rank import family_size, rank, unrank
from satlife.puzzles.klotski.search import shortest_solution
from satlife.puzzles.klotski.table import MAGIC, NO_SOLUTION, SOLVED, MoveTable

CLASSIC = parse_board("31133113322334434004")
STUCK = parse_board("00112211223344334224")
STORED = Path(__file__).parents[1] / "stored" / "klotski-1.table"


@pytest.fixture(scope="module")
def family():
    return Family()


@pytest.fixture(scope="module")
def table(family):
    return MoveTable.from_bytes(MoveTable.compute(family).to_bytes())


def random_board(generator, blanks):
    pieces = [generator.choice([p for p in PLACEMENTS if p.kind is Kind.SQUARE])]
    free = set(CELLS) - set(pieces[0].cells)
    while len(free) > blanks:
        fitting = [p for p in PLACEMENTS if free >= set(p.cells)]
        fitting = [p for p in fitting if len(free) - len(p.cells) >= blanks]
        pieces += generator.choices(fitting, [len(p.cells) ** 2 for p in fitting])
        free -= set(pieces[-1].cells)
    return Board.of(pieces)


def plain_search(start, by_moves):
    """One board at a time: a step by the piece that moved last is free when counting moves."""
    waiting, seen = deque([(0, start, None)]), set()
    while waiting:
        cost, board, held = waiting.popleft()
        if board.is_solved:
            return cost
        if (board, held) not in seen:
            seen.add((board, held))
            for step in board.steps():
                following = board.after(step), step.arrival if by_moves else None
                if step.piece == held:
                    waiting.appendleft((cost, *following))
                else:
                    waiting.append((cost + 1, *following))
    return None


def test_the_classic_takes_116_steps_or_81_moves():
    steps, moves = shortest_solution(CLASSIC), shortest_solution(CLASSIC, by_moves=True)
    assert (len(steps), len(as_moves(moves))) == (116, 81)
    assert replay(CLASSIC, steps)[-1].is_solved
    assert replay(CLASSIC, moves)[-1].is_solved


@pytest.mark.parametrize("by_moves", [False, True])
def test_other_piece_sets_agree_with_a_plain_search(by_moves):
    generator = random.Random(7)
    lengths = set()
    for blanks in [0, 1, 1, 2, 2, 2, 2, 10, 12, 12, 14, 16]:
        board = random_board(generator, blanks)
        steps = shortest_solution(board, by_moves)
        length = None if steps is None else len(as_moves(steps) if by_moves else steps)
        assert length == plain_search(board, by_moves), digits(board)
        assert steps is None or replay(board, steps)
        lengths.add(length)
    assert None in lengths and len(lengths) > 3


def test_replay_refuses_wrong_steps():
    steps = shortest_solution(CLASSIC)
    with pytest.raises(SolverError, match="do not reach"):
        replay(CLASSIC, steps[:-1])
    with pytest.raises(SolverError, match="cannot move"):
        replay(CLASSIC, steps[1:])


def test_statistics(family):
    found = family.statistics()
    assert (found.states, found.solvable, found.solved) == (363_480, 267_115, 24_780)
    assert (found.reduced, found.components, found.solvable_components) == (121_285, 8_474, 555)
    assert found.max_steps == len(found.distances) - 1 == 179
    assert sum(found.distances) == found.solvable
    assert set(found.hardest) == {
        "34443311331132242200",
        "44431133113302230422",
        "44431133113342232200",
        "34443311331132240022",
        "34443311331132202240",
        "44431133113342230022",
    }
    assert len(shortest_solution(parse_board(found.hardest[0]))) == 179


def test_numpy_steps_are_the_steps_of_the_rules():
    generator = random.Random(1)
    for _ in range(60):
        board = random_board(generator, generator.randint(0, 8))
        reached = keys.one_step_from(np.array([keys.key_of(board)]))
        assert set(map(keys.board_of, reached)) == set(map(board.after, board.steps()))


def test_a_known_board_in_the_short_notations():
    written = notations(parse_board("44431133113302230422"))
    assert written["short"] == "444313302042"
    assert written["base5"] == sum(int(d) * 5**i for i, d in enumerate("444313302042"))
    assert len(written["positions"].split("/")) == 10


def test_every_notation_reads_back():
    generator = random.Random(2)
    boards = [unrank(generator.randrange(family_size())) for _ in range(100)]
    for board in boards + [random_board(generator, blanks) for blanks in range(17)]:
        written = notations(board)
        assert (written["rank"] is not None) == board.is_standard
        texts = [f"{name}:{value}" for name, value in written.items() if value is not None]
        for text in [*texts, written["digits"], written["short"], written["positions"]]:
            assert parse_board(text) == board, text


def test_a_rank_is_the_place_among_the_sorted_digits(family):
    assert family_size() == len(family.keys) <= 2**19
    assert (np.diff(family.keys) > 0).all()
    numbers = [0, *sorted(random.Random(3).sample(range(1, 363_479), 200)), 363_479]
    boards = list(map(unrank, numbers))
    assert list(map(rank, boards)) == numbers
    assert list(map(keys.key_of, boards)) == family.keys[numbers].tolist()
    assert sorted(boards, key=digits) == boards


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "0 digits"),
        ("3113311332233443400", "19 digits"),
        ("31133113322334434005", "holds '5'"),
        ("31133113322334434002", "the 2 in row 5, column 4"),
        ("34433443322334434004", "no 2x2 piece"),
        ("4443133020424", "full after 12 digits"),
        ("rank:363480", "between 0 and 363479"),
        ("rank:-1", "whole number"),
        ("base5:" + "9" * 30, "full after"),
        ("1@3,0", "sticks out"),
        ("1@0,0/4@1,1", "overlaps"),
        ("1@0", "not a position"),
        ("0" * 1000, "too long"),
    ],
)
def test_bad_boards_are_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_board(text)


def follow_everywhere(table, family):
    """Each state's number of steps to the goal, reading the entries as the format describes."""
    entries = np.frombuffer(table.entries, np.uint8)
    blank = np.stack([family.keys & keys.field([cell]) == 0 for cell in CELLS], axis=1)
    blanks = blank.nonzero()[1].reshape(-1, 2)
    following = np.full(len(entries), -1)
    for step, (sources, targets) in family.edges.items():
        direction = ("right", "down", "left", "up").index(str(step.direction))
        entered = [CELLS.index(c) for c in step.arrival.cells if c not in step.piece.cells]
        entry = entries[sources]
        chosen = (entry < 8) & (entry % 4 == direction)
        chosen &= np.isin(blanks[sources, entry // 4 % 2], entered)
        following[sources[chosen]] = targets[chosen]
    assert ((following >= 0) == (entries < 8)).all()
    steps = np.where(keys.solved(family.keys), 0, UNSOLVABLE)
    walkers = at = np.flatnonzero(entries < 8)
    for taken in range(1, 200):
        at = following[at]
        assert (at >= 0).all()
        arrived = steps[at] == 0
        steps[walkers[arrived]] = taken
        walkers, at = walkers[~arrived], at[~arrived]
    assert ((entries == NO_SOLUTION) == (steps == UNSOLVABLE)).all()
    assert ((entries == SOLVED) == (steps == 0)).all()
    return steps


def test_the_table_leads_from_every_solvable_state_in_the_fewest_steps(table, family):
    assert len(table.to_bytes()) < 100_000
    assert (follow_everywhere(table, family) == family.distances).all()


def test_a_stored_table_of_format_1_still_opens(family):
    stored = MoveTable.from_bytes(STORED.read_bytes())
    assert (follow_everywhere(stored, family) == family.distances).all()
    assert len(stored.solution(CLASSIC)) == 116


def test_the_table_agrees_with_the_search(table):
    for number in random.Random(4).sample(range(family_size()), 25):
        followed, searched = table.solution(unrank(number)), shortest_solution(unrank(number))
        assert (followed is None) == (searched is None)
        assert len(followed or []) == len(searched or [])
    assert table.solution(STUCK) is None
    with pytest.raises(InputError, match="covers only"):
        table.solution(parse_board("1@0,0"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: b"", "not a Klotski table"),
        (lambda data: MAGIC + b"\2" + data[len(MAGIC) + 1 :], "format version 2"),
        (lambda data: data[:17] + bytes(4) + data[21:], "checksum"),
        (lambda data: data[:5000] + bytes(8) + data[5008:], "damaged"),
        (lambda data: data[:-1], "wrong length"),
        (lambda data: data + b"x", "wrong length"),
    ],
)
def test_a_damaged_table_is_refused(change, cause):
    with pytest.raises(InputError, match=cause):
        MoveTable.from_bytes(change(STORED.read_bytes()))


@pytest.mark.parametrize("entry", [0, 3, SOLVED, NO_SOLUTION, 255])
def test_a_false_table_gives_no_answer(entry):
    with pytest.raises(InputError, match="damaged"):
        MoveTable(bytes([entry]) * family_size()).solution(CLASSIC)
