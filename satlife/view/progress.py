"""One line of progress that rewrites itself on a terminal. Elsewhere it writes nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from rich.progress import Progress

_AFTER_SECONDS = 1.0
_EVERY_SECONDS = 0.15
_UNITS = (("years", 365 * 86400), ("days", 86400), ("h", 3600), ("min", 60))


class ProgressLine:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._next = _AFTER_SECONDS if stream.isatty() else float("inf")
        self._shown: Progress | None = None

    def update(self, seconds: float, fraction: float, left: float | None, remark: str = "") -> None:
        if seconds < self._next:
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn

        self._next = seconds + _EVERY_SECONDS
        parts = [f"{min(fraction, 0.999):5.1%}", duration(seconds)]
        if left is not None:
            parts.append("no end in sight" if left > 1e10 else f"about {duration(left)} left")
        if self._shown is None:
            console = Console(file=self._stream)
            self._shown = Progress(
                BarColumn(20),
                TextColumn("{task.description}", markup=False),
                console=console,
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                disable=not console.is_interactive,
            )
            self._task = self._shown.add_task("", total=1)
            self._shown.start()
            console.show_cursor()  # or Ctrl-Z and kill -9 would leave it hidden
        text = ", ".join(filter(None, [*parts, remark]))
        self._shown.update(self._task, completed=fraction, description=text, refresh=True)

    def clear(self) -> None:
        if self._shown:
            self._shown.stop()
        self._shown = None


def duration(seconds: float) -> str:
    for name, size in _UNITS:
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {name}"
    return f"{seconds:.0f} s"
