"""Saying why a solver's process ended."""

from __future__ import annotations

import signal

from satlife.errors import quoted

_MEMORY_WORDS = ("bad_alloc", "outofmemory", "out of memory", "out-of-memory", "memoryerror")


def describe_death(name: str, code: int, error_output: bytes) -> str:
    text = error_output.decode(errors="replace").strip()
    if any(word in text.lower() for word in _MEMORY_WORDS):
        return f"the solver {name} ran out of memory"
    if code == -signal.SIGKILL:
        return f"the solver {name} was killed, by someone else or for running out of memory"
    cause = signal.strsignal(-code) if code < 0 else f"exit code {code}"
    last_words = f": {quoted(text.splitlines()[-1], 200)}" if text else ""
    return f"the solver {name} crashed ({cause}){last_words}"
