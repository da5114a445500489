"""Saying why a solver's process ended."""

from __future__ import annotations

import re
import signal

from satlife.errors import quoted

_NO_MEMORY = rb"(?i)bad_alloc|out.?of.?memory|memoryerror|cannot allocate memory"


def lacked_memory(output: bytes) -> bool:
    return re.search(_NO_MEMORY, output) is not None


def describe_death(name: str, code: int, error_output: bytes) -> str:
    text = error_output.decode(errors="replace").strip()
    if lacked_memory(error_output):
        return f"the solver {name} ran out of memory"
    if code == -signal.SIGKILL:
        return f"the solver {name} was killed, by someone else or for running out of memory"
    cause = signal.strsignal(-code) if code < 0 else f"exit code {code}"
    last_words = f": {quoted(text.splitlines()[-1], 200)}" if text else ""
    return f"the solver {name} crashed ({cause}){last_words}"
