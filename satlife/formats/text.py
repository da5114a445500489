"""Text from a file, however it was saved, packed or pasted."""

from __future__ import annotations

import io
import re
import sys
from pathlib import Path
from typing import BinaryIO

from satlife.errors import InputError, quoted

LARGEST_FILE = 64 << 20

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "latin_1"]
_ARCHIVES = {b"PK\x03\x04": "zip", b"BZh9": "bzip2", b"\x28\xb5\x2f\xfd": "zstd"}
_WRAPPING = r"(?im)\[/?code(?:=[^\]\n]{0,40})?\]|^[ \t>]*(?:```.*|code: ?select all)$"
_CODE_BLOCK = r"(?ism)\[code(?:=[^\]\n]{0,40})?\](.*?)\[/code\]|^[ \t>]*```[^\n]*$(.*?)```"


def source_name(path: str | Path) -> str:
    """How a message names a file."""
    return "standard input" if str(path) == "-" else quoted(path, longest=200)


def read_text(path: str | Path, *, limit: int = LARGEST_FILE, hint: str = "") -> str:
    """The text of a file, or of standard input for `-`, with lines that end in a line feed.

    gzip and xz are unpacked; `limit` bounds the bytes both before and after, and `hint` says
    how to raise it.
    """
    name = source_name(path)
    try:
        if str(path) != "-":
            with open(path, "rb") as file:
                data = _at_most(file, limit, name, hint)
        elif sys.stdin is None:
            raise InputError("standard input is closed; name a file")
        else:
            data = _at_most(sys.stdin.buffer, limit, name, hint)
    except FileNotFoundError:
        raise InputError(f"there is no file {name}") from None
    except IsADirectoryError:
        raise InputError(f"{name} is a directory; name a file in it") from None
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    return decoded(data, name, limit=limit, hint=hint)


def decoded(data: bytes, name: str, *, limit: int = LARGEST_FILE, hint: str = "") -> str:
    """What `read_text` makes of a file's bytes."""
    from charset_normalizer import from_bytes

    data = _unpacked(data, limit, name, hint)
    if archive := _ARCHIVES.get(data[:4]):
        raise InputError(f"{name} is a {archive} archive; unpack it first (gzip and xz are read)")
    # With no sample to judge, the first encoding that fits wins. A judge takes `3o!` for Chinese.
    matches = from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )
    text = str(matches.best()).rstrip("\0\x1a")
    if "\0\0" in text:
        raise InputError(f"{name} is a binary file, not text")
    # Files joined with cat keep byte-order marks in the middle; unmarked UTF-16 leaves zeros.
    return re.sub("[\ufeff\0]", "", text).replace("\r\n", "\n").replace("\r", "\n")


def unwrapped(text: str, *, keep_prose: bool = False) -> str:
    """The text without what a forum or a chat puts round it. Every line keeps its number.

    Code tags and fences go, and so does the prose outside them unless `keep_prose` is set; then
    trailing spaces, and the indentation and quotation marks that all lines share.
    """
    text = text.replace("\xa0", " ").replace("\u200b", "")
    if not keep_prose:
        text = _code_blocks(text)
    lines = [line.rstrip() for line in re.sub(_WRAPPING, "", text).split("\n")]
    lines = ["" if not line.strip("> \t") else line for line in lines]
    margins = {line[: len(line) - len(line.lstrip("> \t"))] for line in lines if line}
    first, last = min(margins, default=""), max(margins, default="")
    shared = next((i for i, c in enumerate(first) if c != last[i]), len(first))
    return "\n".join(line[shared:] for line in lines)


def refuse_java_life_search(text: str) -> None:
    if found := re.search(r"JavaLifeSearch status file|cells\{[0-9]+,[0-9]+\}=\{", text):
        line = text.count("\n", 0, found.start()) + 1
        raise InputError(
            f"line {line}: this is a JavaLifeSearch file, which is not read; draw its cells with "
            "? for the unknown ones, and use `satlife complete`"
        )


def _code_blocks(text: str) -> str:
    # Searching only up to the last closing tag keeps unclosed ones from costing quadratic time.
    last = max(text.lower().rfind("[/code]") + len("[/code]"), text.rfind("```") + len("```"))
    kept, position = [], 0
    for block in re.compile(_CODE_BLOCK).finditer(text, 0, last):
        line_start = text.rfind("\n", 0, block.start()) + 1
        if text[line_start : block.start()].lstrip().startswith("#"):
            continue
        start, end = block.span(block.lastindex or 0)
        kept += ["\n" * text.count("\n", position, start), text[start:end]]
        position = end
    return "".join(kept) + "\n" * text.count("\n", position) if kept else text


def _at_most(file: io.BufferedIOBase | BinaryIO, limit: int, name: str, hint: str) -> bytes:
    chunks, size = [], 0
    while chunk := file.read(1 << 20):
        chunks.append(chunk)
        size += len(chunk)
        if size > limit:
            raise InputError(f"{name} is too large: the limit is {limit:,} bytes{hint}")
    return b"".join(chunks)


def _unpacked(data: bytes, limit: int, name: str, hint: str) -> bytes:
    if not data.startswith((b"\x1f\x8b", b"\xfd7zXZ\0")):
        return data
    import gzip
    import lzma
    import zlib

    packed = io.BytesIO(data)
    try:
        with gzip.GzipFile(fileobj=packed) if data[0] == 0x1F else lzma.LZMAFile(packed) as file:
            return _at_most(file, limit, name, hint)
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"{name} is compressed, but damaged or cut short: {error}") from None
