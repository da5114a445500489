"""The signals that end a command in good order, and the alarm that backs up its time-out.

Each raises KeyboardInterrupt, which no handler of errors swallows; `cause` tells them apart.
"""

from __future__ import annotations

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from satlife.cli.report import Exit

# A search looks at the clock itself. The alarm is for whatever else takes long.
_SECONDS_OF_GRACE = 0.5
_LONGEST_ALARM = 1e8


@dataclass
class _Signals:
    are_ours: bool = False  # not so if a program calls `run`
    cause: Exit | None = None
    are_held: bool = False


_signals = _Signals()


def take_signals(handler: Callable[..., None] | None = None) -> None:
    _signals.are_ours = True
    for ending in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        if signal.getsignal(ending) is not signal.SIG_IGN:  # as under nohup
            signal.signal(ending, handler or _stop)
    signal.signal(signal.SIGALRM, handler or _stop)
    sys.unraisablehook = _raise_again


def set_alarm(seconds: float | None) -> float | None:
    """The callback of `--timeout`, so that it counts before any file is read. 0 cancels it."""
    if _signals.are_ours and seconds is not None and 0 <= seconds < _LONGEST_ALARM:
        signal.setitimer(signal.ITIMER_REAL, seconds and seconds + _SECONDS_OF_GRACE)
    return seconds


def cause() -> Exit | None:
    """What the first signal meant, if one has come."""
    return _signals.cause


def stopped_by(error: BaseException) -> Exit:
    """For a SearchTimeout or a KeyboardInterrupt."""
    return Exit.TIMEOUT if isinstance(error, TimeoutError) else cause() or Exit.INTERRUPTED


@contextmanager
def alarm_off_afterwards() -> Iterator[None]:
    """Once the work has ended, its results are to be told, however late."""
    try:
        yield
    finally:
        set_alarm(0)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold back the first signal. In a write to a slow reader it would tear a line or lose some."""
    before, _signals.are_held = cause(), True
    try:
        yield
    finally:
        _signals.are_held = False
    if cause() is not before:
        raise KeyboardInterrupt


def _stop(number: int, _: object) -> None:
    is_first, is_alarm = cause() is None, number == signal.SIGALRM
    _signals.cause = cause() or (Exit.TIMEOUT if is_alarm else Exit.INTERRUPTED)
    if not (_signals.are_held and (is_first or is_alarm)):
        raise KeyboardInterrupt


def _raise_again(unraisable: Any) -> None:
    """Python drops an exception that meets a finaliser, as during an import."""
    if unraisable.exc_type is KeyboardInterrupt:
        signal.setitimer(signal.ITIMER_REAL, 0.01)
    else:
        sys.__unraisablehook__(unraisable)
