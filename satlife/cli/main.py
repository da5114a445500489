"""The entry point. Only the command that was named is imported, to keep start-up quick."""

from __future__ import annotations

import gc
import io
import os
import re
import signal
import sys
from importlib import import_module
from typing import TYPE_CHECKING

from satlife import __version__
from satlife.cli.report import Exit, note
from satlife.errors import InputError, SatlifeError

if TYPE_CHECKING:
    import typer

# Each command is the function or Typer of the same name in the module of the same name.
PANELS = {
    "Search": ("find", "grid", "parent", "sweep", "resume", "status"),
    "Solvers and CNF": ("explain", "export", "decode", "compare", "solvers"),
    "Patterns": ("play", "run", "identify", "render"),
    "Puzzles": ("pack", "logic", "klotski"),
}
# The module of each kind has `read_question`, and each of these commands is made from that.
QUERY_KINDS = ("find", "grid", "parent")
ON_ANY_QUERY = ("explain", "export", "compare")


def main() -> None:
    # numpy's BLAS threads take longer to start than a small search, and nothing here needs them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a picture on a terminal that isn't UTF-8
    code = run(sys.argv[1:])
    gc.freeze()  # spares the last collection
    sys.exit(code)


def run(arguments: list[str]) -> int:
    """Run one command line and return its exit code."""
    if arguments[:1] in (["--version"], ["-V"]):
        print(f"satlife {__version__}")
        return Exit.FOUND
    try:
        kind, arguments = _take_kind(arguments)
        _build(arguments[:1], kind)(args=_protect_negative_numbers(arguments), prog_name="satlife")
    except SystemExit as stop:
        return int(stop.code or 0)
    except InputError as error:
        note(f"error: {error}")
        return Exit.BAD_INPUT
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except BrokenPipeError:
        # The reader has all it wants. Python would complain again while flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except MemoryError:
        note("error: out of memory")
    except (SatlifeError, OSError) as error:
        note(f"error: {error}")
    return Exit.FAILURE


def _take_kind(arguments: list[str]) -> tuple[str, list[str]]:
    """`export grid FILE` is the command `export`, with the options of `grid`."""
    if len(arguments) > 1 and arguments[0] in ON_ANY_QUERY and arguments[1] in QUERY_KINDS:
        return arguments[1], [arguments[0], *arguments[2:]]
    if arguments[:1] == ["compare"] and arguments[1:2] and _is_file_name(arguments[1]):
        return "cnf", arguments
    return "find", arguments


def _is_file_name(word: str) -> bool:
    return word == "-" or not (word.startswith("-") or word.isdigit())


def _build(named: list[str], kind: str) -> typer.Typer:
    import typer

    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )

    @app.callback()
    def satlife() -> None:
        """Find still lifes, oscillators, spaceships and ancestors with SAT solvers.

        Try: satlife find 16 5 3 0 1
        """

    commands = {name: panel for panel, names in PANELS.items() for name in names}
    for name in [name for name in named if name in commands] or commands:
        command = getattr(import_module(f"satlife.cli.{name}"), name)
        if name in ON_ANY_QUERY:
            command = command(import_module(f"satlife.cli.{kind}").read_question)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=commands[name])
        else:
            app.command(name, rich_help_panel=commands[name])(command)
    return app


def _protect_negative_numbers(arguments: list[str]) -> list[str]:
    """A leading space keeps the parser from taking -1 for an option, and int() ignores it."""
    return [f" {word}" if re.fullmatch(r"-\d[\d.,:-]*", word) else word for word in arguments]
