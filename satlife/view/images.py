"""A scene as the bytes of a GIF, PNG or SVG file."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from satlife import graphics
from satlife.errors import InputError
from satlife.pattern import LARGEST_BOX, Bounds, Cells, SparsePattern
from satlife.rules import ALIVE
from satlife.view.scene import Scene

if TYPE_CHECKING:
    from PIL.Image import Image

_MOST_PIXELS = 250_000_000
_LONGEST_SIDE = 65_000  # a GIF keeps its size in 16 bits
_GRID = 255  # the palette's last entry; in a rule with 256 states, two share a colour
_LAST_FRAME_MILLISECONDS = 1000


class Picture(NamedTuple):
    data: bytes
    width: int
    height: int


def gif(scene: Scene, cell: int | None) -> Picture:
    """An endless animation. A flashing background is held still, as Golly shows it."""
    count = len(scene.frames)
    cell = _checked_cell(scene, cell, usual_side=640)
    images = [
        _image(_pixels(frame.steady(), scene, t, cell), frame.rule.states)
        for t, frame in enumerate(scene.frames)
    ]
    durations = [250 if count <= 3 else 150 if count <= 12 else 80] * count
    if not scene.loops:
        durations[-1] = _LAST_FRAME_MILLISECONDS
    file = io.BytesIO()
    duration = durations if count > 1 else durations[0]
    images[0].save(file, "GIF", save_all=True, append_images=images[1:], duration=duration, loop=0)
    return Picture(file.getvalue(), *images[0].size)


def png(scene: Scene, cell: int | None) -> Picture:
    from PIL import ImageDraw

    cell = _checked_cell(scene, cell, _usual_panel(scene))
    sheet = _sheet(scene, cell)
    page = np.zeros((sheet.height, sheet.width), np.uint8)
    for frame, (x, y) in zip(scene.frames, sheet.corners, strict=True):
        panel = _pixels(frame, scene, 0, cell)
        page[y : y + panel.shape[0], x : x + panel.shape[1]] = panel
    image = _image(page, scene.frames[0].rule.states)
    if len(scene.frames) > 1:
        pen = ImageDraw.Draw(image)
        for t, (x, y) in enumerate(sheet.corners):
            pen.text((x, y - graphics.CAPTION_HEIGHT + 2), str(t), fill=ALIVE)
    file = io.BytesIO()
    image.save(file, "PNG")
    return Picture(file.getvalue(), sheet.width, sheet.height)


def svg(scene: Scene, cell: int | None) -> Picture:
    cell = _checked_cell(scene, cell, _usual_panel(scene))
    panels = [frame.window(scene.view).cells for frame in scene.frames]
    sheet = _sheet(scene, cell)
    text = graphics.svg_sheet(panels, scene.frames[0].rule.states, cell)
    return Picture(text.encode(), sheet.width, sheet.height)


def _usual_panel(scene: Scene) -> int:
    return 640 if len(scene.frames) == 1 else 280


def _sheet(scene: Scene, cell: int) -> graphics.Sheet:
    view = scene.view
    return graphics.Sheet.of(len(scene.frames), view.width * cell + 1, view.height * cell + 1)


def _checked_cell(scene: Scene, cell: int | None, usual_side: int) -> int:
    count, (_, _, width, height) = len(scene.frames), scene.view
    cells, side = count * width * height, max(width, height)
    if (width + 2) * (height + 2) > LARGEST_BOX or side > _LONGEST_SIDE:
        raise InputError(f"the pattern spans {width:,} x {height:,} cells: too large to draw")
    if cell is None:
        cell = max(1, min(16, usual_side // side, int((_MOST_PIXELS / cells) ** 0.5)))
    if cells * cell**2 > _MOST_PIXELS or side * cell > _LONGEST_SIDE:
        raise InputError(
            f"{count:,} generations of {width * cell:,} x {height * cell:,} pixels are too much "
            "to draw; ask for fewer --generations" + " or a smaller --cell" * (cell > 1)
        )
    return cell


def _pixels(frame: SparsePattern, scene: Scene, t: int, cell: int) -> Cells:
    """The view after t generations. It drifts by pixels, so that the grid scrolls smoothly."""
    left, top, width, height = scene.view
    (across, x), (down, y) = (divmod(int(t * speed * cell // 1), cell) for speed in scene.drift)
    cells = frame.window(Bounds(left + across, top + down, width + 2, height + 2)).cells
    pixels = np.minimum(cells, _GRID - 1).repeat(cell, axis=0).repeat(cell, axis=1)
    if cell >= graphics.SMALLEST_RULED_CELL:
        pixels[::cell] = pixels[:, ::cell] = _GRID
    return pixels[y : y + height * cell + 1, x : x + width * cell + 1]


def _image(pixels: Cells, states: int) -> Image:
    from PIL import Image

    colours = [*graphics.state_colours(states), *[graphics.PAPER] * _GRID][:_GRID]
    colours.append(graphics.GRID)
    image = Image.frombytes("P", pixels.shape[::-1], pixels.tobytes())
    image.putpalette([channel for colour in colours for channel in colour])
    return image
