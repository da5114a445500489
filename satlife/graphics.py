"""The colours of the states, and cells as SVG. It lies below `pattern`, which draws itself."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Colour = tuple[int, int, int]

PAPER: Colour = (255, 255, 255)
GRID: Colour = (221, 226, 233)
INK: Colour = (24, 38, 66)
CAPTION_HEIGHT = 16
SMALLEST_RULED_CELL = 4
_JUST_DYING: Colour = (222, 62, 40)
_NEARLY_DEAD: Colour = (250, 206, 84)
_GAP = 12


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
    def of(count: int, width: int, height: int) -> Sheet:
        if count == 1:
            return Sheet(width, height, [(0, 0)])
        across, down = max(width, 24) + _GAP, height + CAPTION_HEIGHT + _GAP
        # One row while it fits a page; beyond that, a block about twice as wide as it is high.
        columns = min(count, max(1200 // across, round((2 * count * down / across) ** 0.5), 1))
        rows = -(-count // columns)
        columns = -(-count // rows)
        corners = [
            (_GAP + i % columns * across, _GAP + CAPTION_HEIGHT + i // columns * down)
            for i in range(count)
        ]
        return Sheet(_GAP + columns * across, _GAP + rows * down, corners)


def svg_sheet(panels: Sequence[NDArray[np.uint8]], states: int, cell: int, first: int = 0) -> str:
    """Equal panels side by side, numbered from `first` if there are several."""
    rows, columns = panels[0].shape
    sheet = Sheet.of(len(panels), columns * cell + 1, rows * cell + 1)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{sheet.width}" height="{sheet.height}" '
        f'viewBox="0 0 {sheet.width} {sheet.height}" shape-rendering="crispEdges" '
        'font-family="sans-serif" font-size="11">',
        f'<rect width="100%" height="100%" fill="{_hex(PAPER)}"/>',
    ]
    for number, (cells, (x, y)) in enumerate(zip(panels, sheet.corners, strict=True), first):
        if len(panels) > 1:
            parts.append(f'<text x="{x}" y="{y - 5}" fill="{_hex(INK)}">{number}</text>')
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
