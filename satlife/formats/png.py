"""A picture as a pattern: one cell for each pixel."""

from __future__ import annotations

import os

import numpy as np

from satlife.errors import InputError, quoted
from satlife.formats.text import source_name
from satlife.pattern import Cells

LONGEST_SIDE = 256
_SIGNATURE = b"\x89PNG\r\n\x1a\n"


def is_png(path: str) -> bool:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return False
    with open(path, "rb") as file:
        return file.read(len(_SIGNATURE)) == _SIGNATURE


def read_png(path: str) -> Cells:
    """Dark pixels are alive, as ink on paper. What is transparent shows the paper."""
    from PIL import Image, PngImagePlugin

    try:
        # Not Image.open, whose own limit on size would speak before ours.
        with PngImagePlugin.PngImageFile(path) as image:
            if max(image.size) > LONGEST_SIDE:
                raise InputError(
                    f"{source_name(path)} has {image.width} x {image.height} pixels, and each "
                    f"becomes a cell; scale it down to at most {LONGEST_SIDE} a side"
                )
            if image.mode.startswith("I"):  # 16 bits of grey, which `convert` would clip
                return (np.asarray(image) < 1 << 15).astype(np.uint8)
            paper = Image.new("RGBA", image.size, "white")
            grey = Image.alpha_composite(paper, image.convert("RGBA")).convert("L")
    except InputError:
        raise
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(f"{source_name(path)} is a damaged PNG: {quoted(error)}") from None
    return (np.asarray(grey) < 128).astype(np.uint8)
