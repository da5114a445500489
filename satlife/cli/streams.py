"""Standard streams that are closed, or fail."""

from __future__ import annotations

import os
import sys
from typing import TextIO


def fill_closed_streams() -> None:
    """Or else a file that is opened later, such as the state, would take the stream's number."""
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, errors="replace"))  # noqa: SIM115


def silence(stream: TextIO) -> None:
    """After a failed write. Python would fail again while flushing at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
