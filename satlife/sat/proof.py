"""One solver at work on a whole formula, whose proof is written to a file as it grows."""

from __future__ import annotations

import os
import socket
import threading
import time

from satlife.errors import SatlifeError, quoted
from satlife.sat.tasks import Job, Outcome, Runner, TracedTask
from satlife.sat.workers.local import Pool


class _TracedJob(Job):
    def runner(self, scratch: str) -> Runner:
        from satlife.sat.solvers.tracing import Tracer

        return Tracer(self)


class Refutation:
    """The proof passes through this process, because a solver ignores a write that fails: after a
    full disk it would go on, and leave a proof with a hole in it."""

    def __init__(self, job: Job, path: str) -> None:
        self._path = path
        self._file = open(path, "wb", buffering=0)  # noqa: SIM115
        self._failure: OSError | None = None
        self._tail = b"\n"
        self._socket, theirs = socket.socketpair()
        self._pool = Pool(1, pass_fds=(theirs.fileno(),))
        self._copier = threading.Thread(target=self._copy, daemon=True)
        self._copier.start()
        try:
            with theirs:
                self._pool.submit(0, _TracedJob(*job), TracedTask(theirs.fileno()))
        except BaseException:
            self.close()
            raise

    def poll(self, seconds: float) -> Outcome | None:
        """The outcome, once there is one. If it has no model, the whole proof is on the disk."""
        outcomes = self._pool.wait(seconds)
        if outcomes:
            self._copier.join()
            if not (self._failure or outcomes[0][1].models):
                self._finish()
        if self._failure:
            raise SatlifeError(f"cannot write {quoted(self._path, 200)}: {self._failure.strerror}")
        return outcomes[0][1] if outcomes else None

    def close(self) -> None:
        self._pool.close()
        self._copier.join()
        self._socket.close()
        self._file.close()

    def _copy(self) -> None:
        try:
            while chunk := self._socket.recv(1 << 20):
                self._write(chunk)
                self._tail = (self._tail + chunk[-3:])[-3:]
                if len(chunk) < 4096:
                    time.sleep(0.0005)  # waking for every line would take a core
        except OSError as error:
            self._failure = error

    def _finish(self) -> None:
        try:
            # A solver that meets the contradiction while loading may not end with it.
            if self._tail != b"\n0\n":
                self._write(b"0\n")
            os.fsync(self._file.fileno())
        except OSError as error:
            self._failure = error

    def _write(self, data: bytes) -> None:
        while data:
            data = data[self._file.write(data) :]
