"""One line of progress that rewrites itself on a terminal. Elsewhere it writes nothing."""

from __future__ import annotations

import os
from typing import TextIO

_AFTER_SECONDS = 1.0
_EVERY_SECONDS = 0.15
_BAR = 20
_UNITS = (("years", 365 * 86400), ("days", 86400), ("h", 3600), ("min", 60))


class ProgressLine:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._live = stream.isatty()
        self._next = _AFTER_SECONDS
        self._length = 0

    def update(self, seconds: float, fraction: float, left: float | None, remark: str = "") -> None:
        if not self._live or seconds < self._next:
            return
        self._next = seconds + _EVERY_SECONDS
        parts = [f"[{'#' * int(fraction * _BAR):.<{_BAR}}] {min(fraction, 0.999):5.1%}"]
        parts.append(duration(seconds))
        if left is not None:
            parts.append("no end in sight" if left > 1e10 else f"about {duration(left)} left")
        # A line that wraps cannot be rewritten.
        columns = os.get_terminal_size(self._stream.fileno()).columns or 80
        self._write(", ".join(filter(None, [*parts, remark]))[: columns - 1])

    def clear(self) -> None:
        if self._length:
            self._write("")

    def _write(self, line: str) -> None:
        self._stream.write(f"\r{line:<{self._length}}\r")
        self._stream.flush()
        self._length = len(line)


def duration(seconds: float) -> str:
    for name, size in _UNITS:
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {name}"
    return f"{seconds:.0f} s"
