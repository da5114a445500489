"""Calls to `remote` on chosen Dask workers, none of which can block the caller."""

from __future__ import annotations

import asyncio
import logging
import os
import queue
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from itertools import count
from typing import Any

from satlife.errors import InputError, SolverError, quoted

VERSION: str = import_module("satlife").__version__  # read as a worker reads its own
SECONDS_TO_CONNECT = 5
_SECONDS_OF_SILENCE = 60  # after this long the scheduler is taken for dead
_SECONDS_TO_FILL_A_BATCH = 0.01


class Call:
    """The worker keeps the result until the call is released."""

    def __init__(self, key: str) -> None:
        self.key = key
        self.future: Any = None
        self.fetching: Any = None
        self.result: Any = None
        self.error: BaseException | None = None  # from Dask or the worker's Python


class DaskLink:
    def __init__(self, address: str) -> None:
        self.name = f"the scheduler {quoted(address, 200)}"
        try:
            from distributed import Client
        except ImportError:
            raise InputError("--scheduler needs Dask: pip install 'satlife[cluster]'") from None
        if not address.strip():
            raise InputError("--scheduler needs an address, such as tcp://127.0.0.1:8786")
        # Every fault that matters is reported once, in our words.
        for logger in (
            "distributed",
            "distributed.client",
            "tornado",
            "tornado.application",
            "asyncio",
        ):
            logging.getLogger(logger).setLevel(logging.CRITICAL + 1)
        warnings.filterwarnings("ignore", message="Sending large graph")
        try:
            self._client: Any = Client(  # type: ignore[no-untyped-call]
                address.strip(), timeout=SECONDS_TO_CONNECT, set_as_default=False, name="satlife"
            )
        except Exception as error:
            raise InputError(
                f"cannot reach {self.name}: {quoted(error, 200)}. "
                "Is `dask scheduler` running there?"
            ) from None
        self._keys = (f"{os.urandom(8).hex()}{n:08x}" for n in count())
        self._ended: queue.SimpleQueue[Call] = queue.SimpleQueue()
        self._entry = _entry_point(VERSION)
        self._batch: list[tuple[Call, str, str, list[object]]] = []
        self._batch_is_due = 0.0
        self._heard_at = time.monotonic()
        self._threads: dict[str, int] = {}
        self._ask_for_workers()
        with suppress(Exception):
            self._asking.result(SECONDS_TO_CONNECT)

    def close(self) -> None:
        with suppress(Exception):
            self._client.close(timeout=2)

    def workers(self) -> dict[str, int]:
        """Each worker's address and threads, as last heard. Each call asks anew for the next."""
        if self._asking.done():
            with suppress(Exception):
                self._threads, self._heard_at = self._asking.result(), time.monotonic()
            self._ask_for_workers()
        silent = time.monotonic() - self._heard_at > _SECONDS_OF_SILENCE
        if self._client.status != "running" or (silent and not self._answers()):
            raise self.lost()
        return self._threads

    def lost(self) -> SolverError:
        return SolverError(f"lost the connection to {self.name}; nothing is proved")

    def share(self, data: bytes) -> Call:
        """Data that calls can name as an argument. It is a task's result, not scattered, so that
        the scheduler can make it again if all who have it die. It must be tied to no worker, not
        even loosely: Dask would not offer it to one that joins later."""
        call = self._new_call("formula")
        with self._connected():
            call.future = self._client.submit(bytes, data, key=call.key, priority=1)
        return call

    def call(self, worker: str, function: str, *arguments: object) -> Call:
        """It comes out of `ended` as (the worker's version of satlife, what the function returned),
        unless the worker goes. Calls made in a row travel as one graph, which costs the scheduler
        much less; the last of them leave at the next `ended` or `release`."""
        if not self._batch:
            self._batch_is_due = time.monotonic() + _SECONDS_TO_FILL_A_BATCH
        call = self._new_call(function)
        passed = [a.future if isinstance(a, Call) else a for a in arguments]
        self._batch.append((call, worker, function, passed))
        if time.monotonic() >= self._batch_is_due:
            self._send_batch()
        return call

    def release(self, call: Call) -> None:
        """This also cancels the call."""
        with suppress(SolverError):  # `workers` will tell; a search may be ending already
            self._send_batch()  # it may hold this call, or name it
        if call.fetching:
            call.fetching.cancel()
        if call.future:
            call.future.release()

    def ended(self, seconds: float) -> list[Call]:
        self._send_batch()
        calls = []
        with suppress(queue.Empty):
            calls.append(self._ended.get(timeout=max(seconds, 0)))
            while True:
                calls.append(self._ended.get_nowait())
        return calls

    def _new_call(self, kind: str) -> Call:
        return Call(f"satlife_{kind}-{next(self._keys)}")

    def _send_batch(self) -> None:
        if not self._batch:
            return
        from dask.base import annotate

        calls, workers, functions, arguments = map(list, zip(*self._batch, strict=True))
        self._batch = []
        keys = [call.key for call in calls]
        with self._connected(), annotate(workers=dict(zip(keys, workers, strict=True)).get):
            futures = self._client.map(self._entry, functions, arguments, key=keys, pure=False)
        for call, future in zip(calls, futures, strict=True):
            call.future = future
            call.fetching = self._in_background(self._fetch(call))

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except Exception:
            if self._client.status != "running":
                raise self.lost() from None
            raise

    async def _fetch(self, call: Call) -> None:
        try:
            call.result = await call.future
        except BaseException as error:
            call.error = error
        self._ended.put(call)

    def _ask_for_workers(self) -> None:
        async def threads() -> Any:
            return await self._client.nthreads()

        self._asking: Any = self._in_background(threads())

    def _answers(self) -> bool:
        """The silence may have been ours: a suspended process, or output that nobody reads."""
        self._ask_for_workers()
        with suppress(Exception):
            self._asking.result(2 * SECONDS_TO_CONNECT)
            return True
        return False

    def _in_background(self, coroutine: Any) -> Any:
        return asyncio.run_coroutine_threadsafe(coroutine, self._client.loop.asyncio_loop)


def _entry_point(version: str) -> Callable[..., tuple[str | None, object]]:
    # A nested function travels by value, so it runs where satlife is another version, or absent.
    def enter(function: str, arguments: list[object]) -> tuple[str | None, object]:
        try:
            theirs = import_module("satlife").__version__
        except (ImportError, AttributeError):
            return None, None
        if theirs != version:
            return theirs, None
        return theirs, getattr(import_module("satlife.sat.workers.remote"), function)(*arguments)

    return enter
