"""Draws a board as PNG, and a game as an animated GIF. Both need Pillow."""

from __future__ import annotations

import functools
import io
import math
from collections.abc import Iterable, Iterator
from typing import Any

try:
    from PIL import Image
except ImportError:
    raise ImportError('a PNG or a GIF needs Pillow: pip install "tictactoe-mnk[png]"') from None

from .. import _checks as checks
from . import raster
from .layout import MARGIN, UNIT, Group, Layout, Shape
from .scene import Scene, describe

DEFAULT_PIXELS = 640  # Of the longer side. That suits a phone.
MAX_PIXELS = 4096  # Of either side.
MIN_TILE = 20  # In pixels. A smaller picture is painted at this scale, and shrunk.
MAX_FRAMES, MAX_GIF_PIXELS = 1000, 250_000_000  # All the frames are in memory at once.
FRAME_MS, LAST_FRAME_MS = 700, 3000


def draw(scene: Scene, size: object) -> bytes:
    """`size` is the width in pixels, or None for the default."""
    file = io.BytesIO()
    _picture(scene, size).save(file, "PNG", compress_level=1)
    return file.getvalue()


def animate(board: Any, numbers: object, size: object) -> bytes:
    """A frame for the start and for each move, with a pause on the last. `board` may be any."""
    last = _picture(describe(board, numbers, None), size)
    most = min(MAX_FRAMES, MAX_GIF_PIXELS // (last.width * last.height)) - 1
    if len(board.moves) > most:
        raise ValueError(f"a GIF of this size has at most {most:,} moves, not {len(board.moves):,}")
    board, frames = board.copy(), [last]
    while board.moves:
        board.pop()
        frames.insert(0, _picture(describe(board, numbers, None), size))
    file = io.BytesIO()
    frames[0].save(
        file,
        "GIF",
        save_all=True,
        append_images=frames[1:],
        duration=[FRAME_MS] * (len(frames) - 1) + [LAST_FRAME_MS],
        loop=0,
        optimize=False,
    )
    return file.getvalue()


def _picture(scene: Scene, size: object) -> Image.Image:
    layout = Layout(scene)
    longest = max(layout.width, layout.height)
    width = round(DEFAULT_PIXELS * layout.width / longest)
    if size is not None:
        width = checks.bounded(size, "size", 16, MAX_PIXELS * layout.width // longest)
    min_width = math.ceil(layout.width * MIN_TILE / UNIT)
    picture = _painted(layout, max(width, min_width))
    if width >= min_width:
        return picture
    return picture.convert("RGB").resize(_size(layout, width), Image.Resampling.LANCZOS)


def _size(layout: Layout, width: int) -> tuple[int, int]:
    return width, max(1, round(width * layout.height / layout.width))


def _painted(layout: Layout, width: int) -> Image.Image:
    # A cell has a whole number of pixels, and the margins share what that leaves over.
    size, side = _size(layout, width), width * UNIT // layout.width
    left, top = (
        round(MARGIN * side / UNIT + (pixels - units * side / UNIT) / 2)
        for pixels, units in zip(size, (layout.width, layout.height), strict=True)
    )
    tiling = raster.Tiling(side, left, top)
    picture = _empty_board(size, tiling, layout.background, tuple(layout.empty_board())).copy()
    raster.paint(picture, tiling, _ungrouped(layout.position()))
    return picture


@functools.lru_cache(8)
def _empty_board(
    size: tuple[int, int], tiling: raster.Tiling, background: str, shapes: tuple[Shape, ...]
) -> Image.Image:
    picture = raster.blank(size, background)
    raster.paint(picture, tiling, shapes)
    return picture


def _ungrouped(items: Iterable[Shape | Group]) -> Iterator[Shape]:
    for item in items:
        yield from item.shapes if isinstance(item, Group) else [item]
