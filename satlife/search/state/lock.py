"""A claim on a path that lasts as long as the process that holds it, however that ends."""

import os
from contextlib import nullcontext, suppress

from filelock import FileLock, Timeout


class Lock:
    """A lock on a file that is made for the purpose. Raises BlockingIOError if another has it."""

    def __init__(self, path: str) -> None:
        os.stat(os.path.dirname(path) or ".")  # filelock would make a misspelt folder
        self._lock = FileLock(path, thread_local=False)
        try:
            # `is_held` takes it for an instant, and a process that was just killed needs one to go.
            self._lock.acquire(timeout=0.5)
        except Timeout:
            raise BlockingIOError(path) from None

    def close(self) -> None:
        with suppress(OSError):
            os.remove(self._lock.lock_file)
        self._lock.release()


def is_held(path: str) -> bool:
    try:
        with FileLock(path, timeout=0.1) if os.path.exists(path) else nullcontext():
            return False
    except OSError as error:
        return isinstance(error, Timeout)
