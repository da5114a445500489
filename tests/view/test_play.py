"""The player: its keys and its screen, its printed frames, and its care of a terminal."""

import os
import re
import select
import signal
import subprocess
import sys

import pytest
from pattern_tools import records, refusal

from satlife.cli.main import run
from satlife.formats.reader import parse_patterns
from satlife.view.player import Player
from satlife.view.screen import Style, screen_lines

GLIDER = "bo$2bo$3o!"
MOON = "x = 2, y = 2, rule = /2/3\n2A$2B!"
USUAL = Style()


def player_of(text, size=(120, 12), **options):
    return Player(parse_patterns(text, allow_torus=True), size, **options)


def plain(player, style=USUAL):
    return [re.sub(r"\x1b\[[0-9;]*m", "", line) for line in screen_lines(player, style)]


def wait(player, seconds):
    for _ in range(4 * seconds):
        list(player.steps(0.25))


def drawn(player):
    return "".join(plain(player)[:-2]).count("█") // 2


def test_a_glider_leaves_the_view_whole_and_can_be_followed():
    player = player_of(GLIDER)
    assert drawn(player) == 5
    wait(player, 10)
    assert drawn(player) == 0
    assert "generation 100  population 5  10/s  out of view" in plain(player)[-2]
    player.press("f")
    wait(player, 10)
    assert (player.generation, drawn(player)) == (200, 5)


def test_a_glider_is_followed_across_the_edges_of_a_torus():
    player = player_of("x = 3, y = 3, rule = Life:T20,20\nbo$2bo$3o!", following=True)
    for _ in range(200):
        player.press(".")
    assert all(abs(position - 50) <= 4 for position in player.centre)


def test_keys():
    player = player_of(f"{GLIDER}\n{MOON}")

    def after(keys):
        for key in keys:
            player.press(key)
        wait(player, 1)
        return player.index, player.generation

    assert [after(keys) for keys in (" ", "..", " +", "--", "n", "r", "p")] == [
        *((0, 0), (0, 2), (0, 22), (0, 27)),
        *((1, 5), (1, 5), (0, 5)),
    ]
    before = player.view
    after(["f", "right", "up"])
    assert not player.following
    assert player.view.left > before.left
    assert player.view.top < before.top


def test_it_pauses_where_it_was_told_to():
    player = player_of(GLIDER, pause_after=7)
    wait(player, 2)
    assert (player.generation, player.paused) == (7, True)


def test_a_large_pattern_starts_zoomed_out():
    player = player_of("o12$o!")
    assert player.zoomed_out
    assert len(re.findall("[▀▄]", "".join(plain(player)))) == 2


@pytest.mark.parametrize("size", [(81, 24), (20, 5), (3, 2), (1, 1)])
def test_the_screen_fills_any_terminal_exactly(size):
    player = player_of(MOON, size)
    for _ in range(2):
        assert [len(line) for line in plain(player)] == [size[0]] * size[1]
        player.press("z")


def test_dying_cells_have_a_colour_or_else_a_shade():
    player = player_of(MOON)
    assert "\x1b[38;5;160m████" in "".join(screen_lines(player, USUAL))
    assert "░░░░" in "".join(plain(player, Style(colour=False)))
    assert "".join(plain(player, Style(ascii_only=True))).isascii()


def test_a_name_cannot_steer_the_terminal():
    assert "a\\x1b[2Jb" in plain(player_of("#N a\x1b[2Jb\nx = 1, y = 1\no!"))[-2]


def test_without_a_terminal_it_prints_frames(capsys):
    assert run(["play", "xp2_7"]) == 0
    frames = capsys.readouterr().out.split("\n\n")[:-1]
    titles, pictures = zip(*(frame.split("\n", 1) for frame in frames), strict=True)
    assert titles == tuple(f"generation {t}, population 3" for t in range(3))
    assert pictures[0] == pictures[2] != pictures[1]
    assert pictures[1].split("\n")[2] == "· ██████· "


def test_printed_frames_of_a_vast_pattern_show_a_part_of_it(tmp_path, capsys):
    (tmp_path / "far.rle").write_text("900000b3o900000$3o!")
    assert run(["play", str(tmp_path / "far.rle"), "-g", "0"]) == 0
    printed = capsys.readouterr()
    assert "Only 200 x 200 cells" in printed.err
    assert "▄▄▄" in printed.out


def test_frames_as_json(capsys):
    lines = records(capsys, "play", "glider", "-g", 4)
    assert [(line["type"], line["generation"]) for line in lines] == [
        ("pattern", t) for t in range(5)
    ]
    assert (lines[4]["rle"], lines[4]["left"]) == (lines[0]["rle"], 1)


@pytest.mark.parametrize("speed", ["0", "nan", "1e9"])
def test_a_speed_must_be_one_that_can_be_watched(speed, capsys):
    assert "--speed must be from" in refusal(capsys, "play", "glider", "--speed", speed)


def read_until(screen, wanted):
    text = b""
    while wanted not in text:
        assert select.select([screen], [], [], 60)[0], text
        text += os.read(screen, 1 << 16)
    return text


@pytest.mark.parametrize(
    ("ending", "code"), [(b"q", 0), (signal.SIGTERM, 130), (signal.SIGHUP, 130)]
)
def test_a_piped_pattern_plays_and_the_terminal_is_put_back(ending, code):
    termios = pytest.importorskip("termios")
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (20, 80))
    settings = termios.tcgetattr(terminal)
    child = subprocess.Popen(
        [sys.executable, "-m", "satlife", "play", "-", "-g", "0"],
        stdin=subprocess.PIPE,
        stdout=terminal,
        env={**os.environ, "TERM": "xterm"},
        start_new_session=True,
    )
    try:
        child.stdin.write(GLIDER.encode())
        child.stdin.close()
        assert b"\x1b[?1049h" in read_until(screen, b"q quit")
        assert termios.tcgetattr(terminal) != settings
        os.write(screen, b".")
        assert b"\x1b[2J" not in read_until(screen, b"generation 1")
        termios.tcsetwinsize(terminal, (30, 60))
        read_until(screen, b"\x1b[30;1H")
        if isinstance(ending, bytes):
            os.write(screen, ending)
        else:
            child.send_signal(ending)
        read_until(screen, b"\x1b[?25h\x1b[?1049l")
        assert child.wait(60) == code
        assert termios.tcgetattr(terminal) == settings
    finally:
        child.kill()
        child.wait()
        os.close(screen)
        os.close(terminal)
