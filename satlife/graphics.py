"""The colours of the states, and cells as SVG. It lies below `pattern`, which draws itself."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Colour = tuple[int, int, int]

PAPER: Colour = (255, 255, 255)
GRID: Colour = (221, 226, 233)
INK: Colour = (24, 38, 66)
LINE_HEIGHT = 13
SMALLEST_RULED_CELL = 4
_JUST_DYING: Colour = (222, 62, 40)
_NEARLY_DEAD: Colour = (250, 206, 84)
_GAP = 12
_UNDER_CAPTION = 3
_LETTER_WIDTH = 6.4


def state_colours(states: int) -> list[Colour]:
    """Dead, alive, then the dying states from red to yellow."""
    dying = np.linspace(_JUST_DYING, _NEARLY_DEAD, states - 2).round().astype(int).tolist()
    return [PAPER, INK, *((red, green, blue) for red, green, blue in dying)]


class Sheet(NamedTuple):
    """Where each of several equal panels lies on a page, in pixels, with room for a caption."""

    width: int
    height: int
    corners: list[tuple[int, int]]

    @staticmethod
    def of(captions: Sequence[str], width: int, height: int) -> Sheet:
        if list(captions) == [""]:
            return Sheet(width, height, [(0, 0)])
        count, texts = len(captions), [caption.split("\n") for caption in captions]
        above = max(map(len, texts)) * LINE_HEIGHT + _UNDER_CAPTION
        longest = int(max(len(line) for text in texts for line in text) * _LETTER_WIDTH)
        across, down = max(width, longest, 24) + _GAP, height + above + _GAP
        # One row while it fits a page; beyond that, a block about twice as wide as it is high.
        columns = min(count, max(1200 // across, round((2 * count * down / across) ** 0.5), 1))
        rows = -(-count // columns)
        columns = -(-count // rows)
        corners = [
            (_GAP + i % columns * across, _GAP + above + i // columns * down) for i in range(count)
        ]
        return Sheet(_GAP + columns * across, _GAP + rows * down, corners)


def caption_lines(caption: str, top: int) -> Iterator[tuple[str, int]]:
    """Each line, and the height of its baseline, above a panel that starts at `top`."""
    for number, line in enumerate(reversed(caption.splitlines())):
        yield line, top - 5 - number * LINE_HEIGHT


def svg_sheet(
    panels: Sequence[NDArray[np.uint8]], states: int, cell: int, captions: Sequence[str]
) -> str:
    """Panels side by side, each under its caption."""
    rows, columns = np.max([panel.shape for panel in panels], axis=0).tolist()
    sheet = Sheet.of(captions, columns * cell + 1, rows * cell + 1)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{sheet.width}" height="{sheet.height}" '
        f'viewBox="0 0 {sheet.width} {sheet.height}" shape-rendering="crispEdges" '
        'font-family="sans-serif" font-size="11">',
        f'<rect width="100%" height="100%" fill="{_hex(PAPER)}"/>',
    ]
    for cells, caption, (x, y) in zip(panels, captions, sheet.corners, strict=True):
        rows, columns = cells.shape
        for line, base in caption_lines(caption, y):
            parts.append(f'<text x="{x}" y="{base}" fill="{_hex(INK)}">{escape(line)}</text>')
        parts.append(f'<g transform="translate({x + 0.5} {y + 0.5}) scale({cell})">')
        parts += _paths(cells, states)
        if cell >= SMALLEST_RULED_CELL:
            lines = [f"M0 {row}h{columns}" for row in range(rows + 1)]
            lines += [f"M{column} 0v{rows}" for column in range(columns + 1)]
            parts.append(
                f'<path stroke="{_hex(GRID)}" stroke-width="{1 / cell:.4g}" d="{"".join(lines)}"/>'
            )
        parts.append("</g>")
    return "\n".join([*parts, "</svg>\n"])


def svg_picture(cells: NDArray[np.uint8], states: int, caption: str = "") -> str:
    """One pattern, as a notebook shows it."""
    return svg_sheet([cells], states, max(1, min(16, 640 // max(*cells.shape, 1))), [caption])


def _paths(cells: NDArray[np.uint8], states: int) -> Iterator[str]:
    colours = state_colours(states)
    for state in np.unique(cells[cells != 0]).tolist():
        # Each run of the state starts and ends with a change, so the changes come in pairs.
        ys, xs = np.diff(cells == state, prepend=False, append=False).nonzero()
        runs = zip(ys[::2].tolist(), xs[::2].tolist(), xs[1::2].tolist(), strict=True)
        outline = "".join(f"M{start} {y}H{end}v1H{start}z" for y, start, end in runs)
        yield f'<path fill="{_hex(colours[state])}" d="{outline}"/>'


def _hex(colour: Colour) -> str:
    return "#" + bytes(colour).hex()
