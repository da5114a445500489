"""A full-screen terminal that is put back as it was, however the program ends or stops."""

from __future__ import annotations

import os
import re
import select
import signal
import sys
from contextlib import suppress
from typing import Any

_ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l"  # the other screen, no cursor, no wrapping
_LEAVE = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l"
_KEY = re.compile(r"\x1b[\[O][0-9;]*[@-~]|.", re.DOTALL)
_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}


class Terminal:
    def __init__(self, keyboard: int) -> None:
        self._keyboard = keyboard
        self._shown: list[str] = []
        self._shown_size = (0, 0)
        self._handlers: dict[int, Any] = {}

    @staticmethod
    def find() -> Terminal | None:
        """The terminal on standard output, if there is one that can be drawn on and typed at."""
        if not sys.stdout.isatty() or os.environ.get("TERM") == "dumb":
            return None
        # Standard input may be the pipe that brought the pattern.
        with suppress(OSError):
            return Terminal(os.open("/dev/tty", os.O_RDONLY))
        with suppress(OSError):
            return Terminal(os.open(os.ttyname(sys.stdout.fileno()), os.O_RDONLY | os.O_NOCTTY))
        return None

    def __enter__(self) -> Terminal:
        import termios

        self._settings = termios.tcgetattr(self._keyboard)
        # The command line already treats SIGTERM and SIGHUP as Ctrl-C.
        handlers: Any = {signal.SIGQUIT: signal.default_int_handler, signal.SIGTSTP: self._suspend}
        try:
            for number, handler in handlers.items():
                self._handlers[number] = signal.signal(number, handler)
            self._take()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._give_back()
        for number, handler in self._handlers.items():
            signal.signal(number, handler)
        os.close(self._keyboard)

    def size(self) -> tuple[int, int]:
        columns, lines = os.get_terminal_size(sys.stdout.fileno())
        return columns or 80, lines or 24

    def show(self, lines: list[str], size: tuple[int, int]) -> None:
        """Write over the lines that changed, all in one go: nothing is blank in between."""
        text = ""
        if size != self._shown_size:
            self._shown, self._shown_size, text = [], size, "\x1b[2J"
        for number, line in enumerate(lines):
            if self._shown[number : number + 1] != [line]:
                text += f"\x1b[{number + 1};1H{line}"
        self._shown = lines
        self._write(text)

    def keys(self, seconds: float) -> list[str]:
        """What is typed, as soon as anything is; nothing after this long."""
        if not select.select([self._keyboard], [], [], max(seconds, 0))[0]:
            return []
        typed = os.read(self._keyboard, 1024).decode(errors="replace")
        if typed in ("", "\x1b"):  # with the keyboard gone, there is no other way to quit
            return ["escape"]
        return [
            _ARROWS.get(key[-1], "") if len(key) > 1 else key.lower() for key in _KEY.findall(typed)
        ]

    def _take(self) -> None:
        import tty

        tty.setcbreak(self._keyboard)
        self._shown_size = (0, 0)
        self._write(_ENTER)

    def _give_back(self) -> None:
        import termios

        # After a hang-up there is no terminal left to put back.
        with suppress(OSError, termios.error):
            termios.tcsetattr(self._keyboard, termios.TCSAFLUSH, self._settings)
            self._write(_LEAVE)

    def _suspend(self, *_: object) -> None:
        self._give_back()
        signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        signal.raise_signal(signal.SIGTSTP)
        signal.signal(signal.SIGTSTP, self._suspend)
        self._take()

    def _write(self, text: str) -> None:
        # Past sys.stdout, whose buffer a signal handler may not enter while it is in use.
        data = text.encode()
        while data:
            data = data[os.write(sys.stdout.fileno(), data) :]
