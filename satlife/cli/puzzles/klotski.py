"""satlife klotski: solve, play, count and tabulate sliding-block boards."""

from __future__ import annotations

import os
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from satlife.cli.output import Json, write_file
from satlife.cli.puzzles.shared import Report, refuse_together
from satlife.cli.report import json_line, note
from satlife.errors import InputError, counted, quoted, within

if TYPE_CHECKING:
    from satlife.puzzles.klotski.board import Board, Step
    from satlife.puzzles.klotski.table import MoveTable
    from satlife.view.klotski_player import Controls

klotski = typer.Typer(
    no_args_is_help=True,
    help="""Slide a 2x2 piece to the bottom centre of a board 4 wide and 5 high.

    A board is 20 digits, row by row: 0 empty, 1 the 2x2 piece, 2 a horizontal domino,
    3 a vertical domino, 4 a single.

    Try: satlife klotski solve 31133113322334434004
    """,
)

# A list, so that a board typed row by row with spaces needs no quotation marks.
BoardWords = Annotated[
    list[str],
    typer.Argument(
        metavar="BOARD",
        help="20 digits, 12 digits, rank:N, base5:N or positions; - is standard input.",
    ),
]


@klotski.command()
def solve(
    board: BoardWords,
    moves: Annotated[
        bool, typer.Option("--moves", help="Fewest moves; a move is a run of steps by one piece.")
    ] = False,
    table: Annotated[
        str | None, typer.Option(metavar="FILE", help="Follow a file written by `klotski table`.")
    ] = None,
    animate: Annotated[
        bool, typer.Option("--animate", help="Play the solution in the terminal first.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Print a shortest solution, or prove that there is none."""
    from satlife.puzzles.klotski.board import as_moves, replay
    from satlife.puzzles.klotski.search import shortest_solution

    refuse_together(table=table, moves=moves)
    refuse_together(animate=animate, json=as_json)
    start = _read_board(board)
    report = Report(as_json, details={"steps": None, "moves": None})
    steps = None
    with report.until_stopped():
        steps = shortest_solution(start, moves) if table is None else _table(table).solution(start)
    if steps is None:
        report.finish("undecided." if report.stopped else "This board has no solution.")
    replay(start, steps)
    if animate:
        _animate(start, steps)
    runs = as_moves(steps)
    _print_solution(report, start, runs if moves else [[step] for step in steps])
    report.details = {"steps": len(steps), "moves": len(runs)}
    in_steps, in_moves = counted(len(steps), "step"), counted(len(runs), "move")
    fewest, other = (in_moves, in_steps) if moves else (in_steps, in_moves)
    report.finish(f"Solved in {fewest}, the fewest possible ({other}).")


@klotski.command()
def play(board: BoardWords, as_json: Json = False) -> None:
    """Move the pieces yourself, with a hint when you want one.

    Without a terminal, or with --json, read lines such as "J right", "hint" and "undo".
    """
    from satlife.puzzles.klotski.game import Game
    from satlife.puzzles.klotski.notation import digits
    from satlife.view.klotski_player import Controls, play_game
    from satlife.view.terminal import Terminal

    game = Game(_read_board(board))
    # Piped input is a list of commands, unless it brought the board.
    at_keyboard = board == ["-"] or os.isatty(0)
    terminal = Terminal.find() if at_keyboard and not as_json else None
    report = Report(as_json, count=None)
    with report.until_stopped():
        if terminal:
            play_game(Controls(game), terminal)
        else:
            _play_by_lines(Controls(game), as_json)
    solved, reached = game.board.is_solved, digits(game.board)
    report.details = {"steps": len(game.steps), "solved": solved, "board": reached}
    made = counted(len(game.steps), "step")
    report.finish(f"Solved in {made}." if solved else f"{made} made; the board is {reached}.")


@klotski.command()
def show(board: BoardWords, as_json: Json = False) -> None:
    """Draw a board and write it in every notation."""
    from satlife.puzzles.klotski.notation import notations
    from satlife.view.klotski import board_picture

    shown = _read_board(board)
    written = notations(shown)
    lines = [f"{name}:{value}" for name, value in written.items() if value is not None]
    text = "".join(f"{line}\n" for line in [*board_picture(shown), *lines])
    print(json_line("board", **written) if as_json else text, end="")
    Report(as_json, count=None).finish()


@klotski.command()
def stats(as_json: Json = False) -> None:
    """Count the standard boards: solvable, connected, and by distance from the goal."""
    from satlife.puzzles.klotski.family import Family
    from satlife.view.klotski import statistics_text

    report = Report(as_json, count=None)
    with report.until_stopped():
        statistics = Family().statistics()
        report.details = asdict(statistics)
        if not as_json:
            print(statistics_text(statistics))
    report.finish("the counts are not known." if report.stopped else "")


@klotski.command()
def table(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="Where to write it.")
    ] = "klotski.table",
    as_json: Json = False,
) -> None:
    """Write the best move of every standard board, for `solve --table`."""
    from satlife.puzzles.klotski.family import Family
    from satlife.puzzles.klotski.table import MoveTable

    if file == "-" or file.lower().endswith((".gz", ".xz")):
        raise InputError("the table is binary and compressed already; name a plain file")
    report = Report(as_json, count=None)
    with report.until_stopped():
        moves = MoveTable.compute(Family())
        data = moves.to_bytes()
        write_file(file, [data])
        report.details = {"states": len(moves.entries), "bytes": len(data)}
    if report.stopped:
        report.finish("no table was written.")
    report.finish(f"Wrote {len(moves.entries):,} states in {len(data):,} bytes to {file}.")


def _animate(start: Board, steps: list[Step]) -> None:
    from satlife.view.klotski_player import animate_solution
    from satlife.view.terminal import Terminal

    if terminal := Terminal.find():
        animate_solution(start, steps, terminal)
    else:
        note("There is no terminal to animate in.")


def _play_by_lines(controls: Controls, as_json: bool) -> None:
    from satlife.puzzles.klotski.notation import digits

    game = controls.game
    while True:
        if as_json:
            text = json_line("turn", board=digits(game.board), message=controls.message)
        else:
            text = "\n".join([*controls.picture(), controls.message, ""])
        print(text, end="", flush=True)
        if not (line := sys.stdin and sys.stdin.buffer.readline()):
            return
        for word in line.decode("utf-8-sig", "replace").lower().split():
            if word in ("q", "quit"):
                return
            if not controls.press(word[0] if word in ("hint", "undo", "restart") else word):
                break  # the rest of the line was meant for another board or piece


def _read_board(words: list[str]) -> Board:
    from satlife.formats.text import read_text, unwrapped
    from satlife.puzzles.klotski.notation import parse_board

    text = unwrapped(read_text("-", limit=1 << 16)) if words == ["-"] else " ".join(words)
    return parse_board(text.strip())


def _table(path: str) -> MoveTable:
    from satlife.puzzles.klotski.table import LARGEST_FILE, MoveTable

    try:
        with open(path, "rb") as file, within(quoted(path, 200)):
            return MoveTable.from_bytes(file.read(LARGEST_FILE))
    except OSError as error:
        raise InputError(f"cannot read the table {quoted(path, 200)}: {error.strerror}") from None


def _print_solution(report: Report, start: Board, runs: list[list[Step]]) -> None:
    """A line for each run; in JSON, a line for each step however they are counted."""
    from satlife.puzzles.klotski.game import Game
    from satlife.puzzles.klotski.notation import digits
    from satlife.view.klotski import board_picture

    game = Game(start)
    lines = [] if report.as_json else [f"{row}\n" for row in board_picture(start, game.letters)]
    for number, run in enumerate(runs, 1):
        letter = game.letters[run[0].piece]
        for step in run:
            game.make(step)
            if report.as_json:
                kind, x, y = step.piece
                way, reached = str(step.direction), digits(game.board)
                lines.append(json_line("step", piece=kind, x=x, y=y, direction=way, board=reached))
        if not report.as_json:
            ways = " ".join(str(step.direction) for step in run)
            lines.append(f"{number:3}  {digits(game.board)}  {letter} {ways}\n")
    print("".join(lines), end="", flush=True)
    report.count = 1
