"""The signals that end a command in good order."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def treat_endings_as_ctrl_c() -> None:
    for ending in _ENDINGS:
        if signal.getsignal(ending) is not signal.SIG_IGN:  # as under nohup
            signal.signal(ending, signal.default_int_handler)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold back the first Ctrl-C. In a write to a slow reader it would tear a line or lose some."""
    is_main = threading.current_thread() is threading.main_thread()
    ours = [s for s in _ENDINGS if is_main and signal.getsignal(s) is signal.default_int_handler]
    pending = False

    def hold(*_: object) -> None:
        nonlocal pending
        if pending:
            raise KeyboardInterrupt
        pending = True

    try:
        for ending in ours:
            signal.signal(ending, hold)
        yield
    finally:
        for ending in ours:
            signal.signal(ending, signal.default_int_handler)
    if pending:
        raise KeyboardInterrupt
