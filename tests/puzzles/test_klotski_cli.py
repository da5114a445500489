"""The klotski commands, in a pipe and on a terminal."""

import io
import json
import os
import pty
import select
import subprocess
import sys
import termios
from contextlib import contextmanager

import pytest

from satlife.cli.main import run
from satlife.puzzles.klotski.game import Game
from satlife.puzzles.klotski.notation import parse_board
from satlife.view.klotski_player import Controls

CLASSIC = "31133113322334434004"
STUCK = "00112211223344334224"
ONE_STEP = "1@0,3"


@pytest.fixture
def klotski(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(line, typed=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        code = run(["klotski", *line.split()])
        out, err = capsys.readouterr()
        return code, list(map(json.loads, out.splitlines())) if "--json" in line else out, err

    return call


@contextmanager
def on_a_terminal(*arguments):
    """Yields a function that types keys and reads on until some text shows."""
    ours, theirs = pty.openpty()
    settings = termios.tcgetattr(theirs)
    child = subprocess.Popen(
        [sys.executable, "-m", "satlife", "klotski", *arguments],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env={**os.environ, "TERM": "xterm"},
        start_new_session=True,
    )
    unread = b""

    def expect(keys, text):
        nonlocal unread
        os.write(ours, keys.encode())
        while text.encode() not in unread:
            assert select.select([ours], [], [], 60)[0], unread
            unread += os.read(ours, 1 << 16)
        unread = unread.partition(text.encode())[2]

    try:
        yield expect
        assert child.wait(60) == 0
        assert termios.tcgetattr(theirs) == settings
    finally:
        child.kill()
        child.wait()
        os.close(ours)
        os.close(theirs)


def test_solve_prints_each_step(klotski):
    code, (*steps, summary), _ = klotski(f"solve {CLASSIC} --json")
    assert (code, summary["status"], summary["steps"], len(steps)) == (0, "found", 116, 116)
    assert set(steps[0]) == {"type", "piece", "x", "y", "direction", "board"}
    assert parse_board(steps[-1]["board"]).is_solved


def test_solve_counts_moves(klotski):
    code, out, err = klotski("solve 3113 3113 3223 3443 4004 --moves")
    assert (code, out.splitlines()[-1].split()[0]) == (0, "81")
    assert err.startswith("Solved in 81 moves, the fewest possible")


def test_a_solved_board_takes_no_steps(klotski):
    code, (summary,), _ = klotski("solve - --json", "1@1,3\n")
    assert (code, summary["steps"]) == (0, 0)


def test_no_solution_is_exit_20(klotski):
    code, (summary,), _ = klotski(f"solve {STUCK} --json")
    assert (code, summary["status"], summary["steps"]) == (20, "none", None)


def test_solve_follows_the_table_that_was_written(klotski):
    _, (written,), _ = klotski("table --json")
    assert written["bytes"] == os.path.getsize("klotski.table") < 100_000
    assert klotski(f"solve {CLASSIC} --table klotski.table --json")[1][-1]["steps"] == 116
    assert klotski(f"solve {STUCK} --table klotski.table")[0] == 20


def test_stats(klotski):
    _, (summary,), _ = klotski("stats --json")
    assert (summary["states"], summary["max_steps"]) == (363_480, 179)
    chart = klotski("stats")[1].partition("each distance:")[2]
    charted = [word.replace(",", "") for word in chart.split()]
    assert [int(word) for word in charted if word.isdigit()] == summary["distances"]


def test_show_converts_between_notations(klotski):
    _, (board, _), _ = klotski("show 444313302042 --json")
    assert board["digits"] == "44431133113302230422"
    assert "short:444313302042" in klotski(f"show rank:{board['rank']}")[1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("solve 3113", "4 digits"),
        (f"solve {CLASSIC} --table missing", "cannot read the table 'missing'"),
        (f"solve {CLASSIC} --table t --moves", "cannot be used together"),
        ("table -", "name a plain file"),
    ],
)
def test_bad_requests_are_exit_2(klotski, line, cause):
    code, out, err = klotski(line)
    assert (code, out) == (2, "") and cause in err


def test_following_the_hints_is_optimal():
    controls = Controls(Game(parse_board(CLASSIC)))
    for left in range(116, 0, -1):
        controls.press("h")
        _, _, direction, count, *_ = controls.message.replace(";", "").split()
        assert int(count) == left and controls.press(direction)
    assert controls.message == "Solved!"
    controls.press("r")
    assert (controls.game.board, controls.game.steps) == (parse_board(CLASSIC), [])


def test_tab_cycles_through_the_pieces_that_can_move():
    controls = Controls(Game(parse_board(CLASSIC)))
    assert [controls.press("\t") and controls.chosen for _ in range(4)] == list("IJKG")


def test_play_reads_lines_without_a_terminal(klotski):
    typed = "J right right\nundo\nA left\nZ left\nhint\nquit\nJ left\n"
    code, (*turns, summary), _ = klotski(f"play {CLASSIC} --json", typed)
    messages = [turn["message"] for turn in turns]
    assert messages[3:5] == ["A cannot move left.", "There is no such piece or command."]
    assert messages[5].endswith("115 to go.")
    assert (code, summary["steps"], summary["board"]) == (0, 1, "31133113322334430404")
    assert "no solution" in klotski(f"play {STUCK}", "hint")[1]


def test_play_on_a_terminal():
    with on_a_terminal("play", ONE_STEP) as expect:
        expect("", "Steps: 0")
        expect("h", "Hint: A right; 1 to go.")
        expect("\x1b[C", "Solved!")
        expect("q", "Solved in 1 step.")


def test_the_animation_ends_with_the_solution_printed():
    with on_a_terminal("solve", ONE_STEP, "--animate") as expect:
        expect("", "Step 1 of 1")
        expect("", "A right")


def test_without_a_terminal_there_is_no_animation(klotski):
    code, out, err = klotski(f"solve {ONE_STEP} --animate")
    assert code == 0 and "no terminal" in err and "\x1b" not in out
