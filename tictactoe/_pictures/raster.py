"""Paints shapes with Pillow, with smooth edges, on a picture of 256 fixed colours.

A file of so few colours is small and quick to write, but smooth edges are slow to paint. So the
picture is cut into tiles, one for each cell, and a painted tile is cached: most stones of a
game look alike, and most of a position's tiles were in the last one.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from PIL import Image, ImageColor, ImageDraw, ImageFont

from . import layout
from .layout import MARGIN, UNIT, Box, Circle, Cross, Line, Shape, Text

OVERSAMPLING = 4  # A tile is painted at this many times its size, and then shrunk.
MAX_CACHED_TILE = 160  # In pixels. Larger ones would take too much memory to cache.
CACHED_TILES = 1024
COLOUR_SPACING = 14  # Pillow finds a palette's nearest colour only if they lie well apart.
WIDEST_LETTER = 1.0  # As a share of the font's size.


class Tiling(NamedTuple):
    """Where the tiles lie on a picture."""

    side: int  # Of a tile, in pixels.
    left: int  # Where the first cell's corner is on the picture.
    top: int


def blank(size: tuple[int, int], colour: str) -> Image.Image:
    return _in_palette(Image.new("RGB", (1, 1), colour)).resize(size)


def paint(picture: Image.Image, tiling: Tiling, painted: Iterable[Shape]) -> None:
    """Paint the shapes in their order, over what the picture has."""
    side, left, top = tiling
    by_tile = defaultdict(list)
    for shape in painted:
        x, y, is_line = shape.x - MARGIN, shape.y - MARGIN, isinstance(shape, Line)
        west, north, east, south = _bounding_box(shape)
        for row, col in itertools.product(_tiles(y + north, y + south), _tiles(x + west, x + east)):
            # As tuples, a circle could equal a box of the same numbers. The class tells them apart.
            own = (x - col * UNIT, y - row * UNIT, *shape[2:])
            by_tile[row, col].append((type(shape), *(_clipped(*own) if is_line else own)))
    paint_tile = _cached_tile if side <= MAX_CACHED_TILE else _tile
    for (row, col), shapes in by_tile.items():
        box = (left + col * side, top + row * side, left + (col + 1) * side, top + (row + 1) * side)
        picture.paste(paint_tile(picture.crop(box).tobytes(), side, tuple(shapes)), box)


def _clipped(x: float, y: float, right: float, down: float, *style: object) -> tuple[object, ...]:
    """A line of the grid, cut off well outside its tile, so that the tiles along it are equal."""

    def cut(start: float, length: float) -> tuple[float, float]:
        first, last = (min(max(end, -UNIT / 2), 3 * UNIT / 2) for end in (start, start + length))
        return first, last - first

    if not (right and down):
        (x, right), (y, down) = cut(x, right), cut(y, down)
    return x, y, right, down, *style


def _tiles(start: float, end: float) -> range:
    return range(math.floor(start / UNIT), math.floor(end / UNIT) + 1)


def _bounding_box(shape: Shape) -> tuple[float, float, float, float]:
    """A shape's bounding box, relative to its (x, y): west, north, east and south."""
    match shape:
        case Line(_, _, right, down, _, width):
            half = width / 2
            west, east = sorted((0, right))
            north, south = sorted((0, down))
            return west - half, north - half, east + half, south + half
        case Circle(_, _, radius, _, _, width) | Cross(_, _, radius, _, width):
            across = down = radius + width / 2
        case Box(_, _, width, height):
            across, down = (width + 1) / 2, (height + 1) / 2
        case Text(_, _, text, size):
            across, down = WIDEST_LETTER * size * len(text) / 2, 0.75 * size
    return -across, -down, across, down


def _tile(below: bytes, side: int, own: tuple[tuple, ...]) -> Image.Image:  # type: ignore[type-arg]
    """Paint one tile over the pixels in `below`. `own` has each shape's class and fields."""
    tile = Image.frombytes("P", (side, side), below)
    tile.putpalette(_palette())
    shapes = [kind(*fields) for kind, *fields in own]
    west, north, east, south = box = _touched(shapes, side)
    if west >= east or north >= south:
        return tile
    factor = OVERSAMPLING if side <= MAX_CACHED_TILE else 2
    size, scale = (factor * (east - west), factor * (south - north)), side / UNIT
    large = tile.crop(box).convert("RGB").resize(size, Image.Resampling.NEAREST)
    for shape in shapes:
        moved = shape._replace(x=shape.x - west / scale, y=shape.y - north / scale)
        _paint_shape(large, moved, factor * scale)
    tile.paste(_in_palette(large.reduce(factor)), box)
    return tile


def _touched(shapes: list[Shape], side: int) -> tuple[int, int, int, int]:
    """The pixels of a tile that the shapes may change, with one to spare on each side."""
    corners = [
        [place + offset for place, offset in zip(2 * shape[:2], _bounding_box(shape), strict=True)]
        for shape in shapes
    ]
    wests, norths, easts, souths = zip(*corners, strict=True)
    west, north = (max(int(min(ends) * side / UNIT) - 1, 0) for ends in (wests, norths))
    east, south = (min(int(max(ends) * side / UNIT) + 2, side) for ends in (easts, souths))
    return west, north, east, south


_cached_tile = functools.lru_cache(CACHED_TILES)(_tile)


def _paint_shape(tile: Image.Image, shape: Shape, scale: float) -> None:
    pen, x, y = ImageDraw.Draw(tile), shape.x * scale, shape.y * scale
    match shape:
        case Circle(_, _, radius, fill, stroke, width):
            # Pillow's outline lies within the edge, and SVG's astride it.
            outer = (radius + width / 2 * bool(stroke)) * scale
            pen.ellipse(_around(x, y, outer, outer), fill, stroke, round(width * scale))
        case Box(_, _, width, height, fill, stroke, radius):
            across, down = ((each + bool(stroke)) * scale / 2 for each in (width, height))
            pen.rounded_rectangle(
                _around(x, y, across, down), radius * scale, fill, stroke, round(scale)
            )
        case Line(_, _, right, down, stroke, width, opacity):
            mask = Image.new("L", tile.size)
            ends = [(x, y), (x + right * scale, y + down * scale)]
            _stroke(ImageDraw.Draw(mask), ends, round(255 * opacity), width * scale)
            tile.paste(stroke, mask=mask)
        case Cross(_, _, reach, stroke, width):
            for across, down in (reach * scale, reach * scale), (reach * scale, -reach * scale):
                _stroke(
                    pen, [(x - across, y - down), (x + across, y + down)], stroke, width * scale
                )
        case Text(_, _, text, size, fill):
            font = _font(max(size * scale, 1))
            # The one font that Pillow ships is thin, so it gets an outline of its own colour.
            bold = {"stroke_width": round(size * scale / 50), "stroke_fill": fill}
            baseline = y + layout.BASELINE_DROP * size * scale
            pen.text((x, baseline), text, fill, font, "ms", **bold)  # type: ignore[arg-type]


def _around(x: float, y: float, across: float, down: float) -> tuple[int, int, int, int]:
    """Pillow counts both the first and the last pixel of a box."""
    west, north = round(x - across), round(y - down)
    return west, north, max(round(x + across) - 1, west), max(round(y + down) - 1, north)


def _stroke(
    pen: ImageDraw.ImageDraw, ends: list[tuple[float, float]], ink: str | int, width: float
) -> None:
    pen.line([(round(x) - 0.5, round(y) - 0.5) for x, y in ends], ink, round(width))
    for x, y in ends:
        pen.ellipse(_around(x, y, width / 2, width / 2), ink)


@functools.lru_cache(32)
def _font(size: float) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Pillow's own, so that a picture does not depend on the machine's fonts."""
    return ImageFont.load_default(size)


def _in_palette(picture: Image.Image) -> Image.Image:
    sample = Image.new("P", (1, 1))
    sample.putpalette(_palette())
    return picture.quantize(palette=sample, dither=Image.Dither.NONE)


@functools.cache
def _palette() -> bytes:
    """Each colour of a drawing, and then blends of any two for the edges, the coarsest first."""
    plain: list[tuple[int, ...]] = [ImageColor.getrgb(colour) for colour in layout.COLOURS]
    run, papers = ImageColor.getrgb(layout.RUN), map(ImageColor.getrgb, layout.PAPERS)
    plain += [_blend(paper, run, layout.RUN_OPACITY) for paper in papers]
    colours = plain[:]
    for share in (1 / 2, 1 / 4, 3 / 4, 1 / 8, 3 / 8, 5 / 8, 7 / 8):
        for blend in (_blend(*pair, share) for pair in itertools.combinations(plain, 2)):
            distances = map(math.dist, itertools.repeat(blend), colours)
            if len(colours) < 256 and min(distances) > COLOUR_SPACING:
                colours.append(blend)
    return bytes(itertools.chain(*colours))


def _blend(one: tuple[int, ...], other: tuple[int, ...], share: float) -> tuple[int, ...]:
    return tuple(round(a + share * (b - a)) for a, b in zip(one, other, strict=True))
