"""A claim on a path that lasts as long as the process that holds it, however that ends."""

from __future__ import annotations

import fcntl
import os
import time
from contextlib import suppress

# `is_held` takes the lock for an instant, and a process that was just killed needs one to go.
_PATIENCE = 0.5


class Lock:
    """A lock on the file `path`, which is made for the purpose and removed afterwards.

    Raises BlockingIOError if another has it.
    """

    def __init__(self, path: str) -> None:
        self._path = path
        give_up = time.monotonic() + _PATIENCE
        while True:
            self._file = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                # The last holder may have removed the file after it was opened here.
                if os.path.samestat(os.fstat(self._file), os.stat(path)):
                    return
            except (BlockingIOError, FileNotFoundError):
                pass
            os.close(self._file)
            if time.monotonic() > give_up:
                raise BlockingIOError(path)
            time.sleep(0.05)

    def close(self) -> None:
        with suppress(OSError):
            os.remove(self._path)
        os.close(self._file)


def is_held(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
