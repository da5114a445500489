"""Where results go, and in what form."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Annotated, Any, TextIO, cast

from typer import Option

from satlife.errors import InputError, quoted

Json = Annotated[bool, Option("--json", help="Print JSON Lines.")]


def refuse_overwriting(path: str | None, inputs: Iterable[str | None]) -> None:
    for source in inputs:
        both_files = path and source and os.path.isfile(path) and os.path.isfile(source)
        if both_files and os.path.samefile(str(path), str(source)):
            raise InputError(f"the output would overwrite {quoted(source, 200)}; name another file")


def open_stream(
    path: str | None, inputs: Iterable[str | None] = ()
) -> AbstractContextManager[TextIO]:
    """Standard output (None or "-") or a file, for results that are written as they come."""
    if path is None or path == "-":
        return nullcontext(sys.stdout)
    refuse_overwriting(path, inputs)
    try:
        if path.lower().endswith((".gz", ".xz")):
            import gzip
            import lzma

            packer: Any = gzip if path.lower().endswith(".gz") else lzma
            return cast(TextIO, packer.open(path, "wt", encoding="utf-8"))
        return open(path, "w", encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot write {quoted(path, 200)}: {error.strerror}") from None


def write_file(path: str | None, chunks: Iterable[bytes]) -> None:
    """Write to standard output (None or "-") or a file, compressed if it ends in .gz or .xz.

    A file is replaced only once all of it is written, so a failure leaves the old one whole.
    """
    if path is None or path == "-":
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()
        return
    special = os.path.exists(path) and not os.path.isfile(path)
    target = path if special else os.path.realpath(path)
    partial = target if special else f"{target}.{os.getpid()}.part"
    try:
        file = open(partial, "wb")  # noqa: SIM115
    except OSError as error:
        raise InputError(f"cannot write {quoted(path, 200)}: {error.strerror}") from None
    try:
        with file:
            file.writelines(_compressed(path, chunks))
        if not special:
            os.replace(partial, target)
    finally:
        if not special:
            with suppress(FileNotFoundError):
                os.remove(partial)


def _compressed(path: str, chunks: Iterable[bytes]) -> Iterable[bytes]:
    if not path.lower().endswith((".gz", ".xz")):
        yield from chunks
        return
    import lzma
    import zlib

    # zlib's gzip header has no time or name in it, so equal files are equal bytes.
    gzip = path.lower().endswith(".gz")
    compressor = zlib.compressobj(wbits=31) if gzip else lzma.LZMACompressor(preset=1)
    yield from map(compressor.compress, chunks)
    yield compressor.flush()
