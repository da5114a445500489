"""A compiled kernel: finding it in the cache, having it compiled, and loading it."""

from __future__ import annotations

import ctypes
import os
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from llvmlite import __version__ as llvm_version
from llvmlite import binding as llvm

from satlife.errors import SolverError

if TYPE_CHECKING:
    from subprocess import Popen

ENTRY = "satlife_entry"

Kernel = Callable[[int], int]


def host_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    features = llvm.get_host_cpu_features().flatten()
    return target.create_target_machine(llvm.get_host_cpu_name(), features, 3, jit=True)


@cache
def cache_path(package: str) -> str:
    """Named after all that the code depends on: machines of a cluster may share a home."""
    import hashlib

    machine = llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm_version
    digest = hashlib.sha256(f"{machine} {llvm.get_host_cpu_features().flatten()}".encode())
    for each in (package, __package__):
        for source in sorted(Path(import_module(each).__path__[0]).glob("*.py")):
            digest.update(source.read_bytes())
    folder = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.path.join(
        folder, "satlife", f"{package.rpartition('.')[2]}-{digest.hexdigest()[:24]}.z"
    )


class Loader:
    """For the function `entry` in the module `kernel` of a package."""

    def __init__(self, package: str) -> None:
        self._package = package
        self._kernel: Kernel | None = None
        self._compiler: tuple[Popen[bytes], IO[bytes], IO[bytes]] | None = None

    @property
    def is_loaded(self) -> bool:
        return self._kernel is not None

    def kernel(self, may_compile: bool) -> Kernel | None:
        """None until it is compiled. That goes on in the background, so ask again."""
        if self._kernel is None and (code := _cached(self._package) or self._compiled(may_compile)):
            self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), host_machine())
            self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            self._engine.finalize_object()
            address = self._engine.get_function_address(ENTRY)
            self._kernel = _callable(address)
        return self._kernel

    def _compiled(self, may_begin: bool) -> bytes | None:
        if self._compiler is None:
            self._compiler = (
                _start_compiler(self._package) if may_begin and self._is_first() else None
            )
            return None
        process, output, errors = self._compiler
        if process.poll() is None:
            return None
        output.seek(0), errors.seek(0)
        if process.returncode:
            last = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise SolverError(last or f"the compiler ended with code {process.returncode}")
        code = output.read()
        with (
            suppress(OSError),
            open(cache_path(self._package), "wb") as file,
        ):  # or each run compiles again
            file.write(zlib.compress(code))
        self._lock.release()
        return code

    def _is_first(self) -> bool:
        """Workers that share a cache leave the work to one of them."""
        from filelock import FileLock, Timeout

        self._lock = FileLock(cache_path(self._package) + ".lock")
        try:
            self._lock.acquire(blocking=False)
        except OSError as error:
            return not isinstance(error, Timeout)
        return True


def _callable(address: int) -> Kernel:
    """numba passes places for the result and for an exception first, and returns a status."""
    place = ctypes.POINTER(ctypes.c_int64)
    function = ctypes.CFUNCTYPE(ctypes.c_int32, place, place, ctypes.c_int64)(address)
    result, exception = ctypes.c_int64(), ctypes.c_int64()

    def call(argument: int) -> int:
        if function(result, exception, argument):
            raise SolverError("the compiled search failed; --no-lookahead searches without it")
        return result.value

    return call


def _cached(package: str) -> bytes | None:
    """Compressed for the sake of zlib's checksum: damaged or half-written code must not run."""
    with suppress(OSError, zlib.error), open(cache_path(package), "rb") as file:
        return zlib.decompress(file.read())
    return None


def _start_compiler(package: str) -> tuple[Popen[bytes], IO[bytes], IO[bytes]]:
    """It is in the worker's process group, and so dies with it."""
    import subprocess
    from tempfile import TemporaryFile

    output, errors = TemporaryFile(), TemporaryFile()  # noqa: SIM115
    command = [sys.executable, "-P", "-m", "satlife.sat.native.compiler", package]
    environment = {k: v for k, v in os.environ.items() if not k.startswith("NUMBA_")}
    # Optimising once, at the end, takes less time than numba's way, a function at a time.
    environment |= {"PYTHONPATH": os.pathsep.join(sys.path), "NUMBA_OPT": "0"}
    process = subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=output, stderr=errors, env=environment
    )
    return process, output, errors


loader_of = cache(Loader)
