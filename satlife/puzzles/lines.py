"""What the packing and logic file formats share: comments and a version."""

from __future__ import annotations

import re

from satlife.errors import InputError, quoted

LARGEST_FILE = 1 << 20
FORMAT_VERSION = 1


def without_comment(line: str) -> str:
    """The line up to a # that starts it or follows a space."""
    return re.split(r"(?:^|\s)#", line, maxsplit=1)[0].strip()


def check_version(written: str) -> None:
    if not re.fullmatch(rf"0*{FORMAT_VERSION}(\.0)?", written):
        raise InputError(
            f"the file has format version {quoted(written)}, and this satlife reads version "
            f"{FORMAT_VERSION}; correct the line or upgrade satlife"
        )
