"""Puts SVG pictures and their captions together."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence
from typing import Any

from .._checks import printable
from . import scene, svg
from .layout import PAPER

FONT_SIZE, LINE_HEIGHT, PADDING, GAP = 13, 18, 8, 6  # In pixels.
LETTER_WIDTH = 7.2  # A generous mean, since SVG does not wrap text itself.
MAX_CAPTION_LINES = 3


def size_of(picture: str) -> tuple[int, int]:
    width, height = map(int, re.findall(r' (?:width|height)="(\d+)"', picture)[:2])
    return width, height


def canvas(width: int, height: int, parts: Sequence[str]) -> str:
    start = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" text-anchor="middle">'
    )
    return "\n".join([start, *parts, "</svg>"])


def moved(picture: str, right: int, down: int) -> str:
    return f'<g transform="translate({right} {down})">\n{picture}\n</g>'


def captioned(picture: str, *captions: str) -> str:
    """The picture above its captions, which may be anyone's text. A long one is cut short."""
    width, height = size_of(picture)
    letters = max(int((width - 2 * PADDING) / LETTER_WIDTH), 8)
    lines = [
        line
        for caption in captions
        for line in textwrap.wrap(
            printable(caption[: 2 * letters * MAX_CAPTION_LINES]),
            letters,
            max_lines=MAX_CAPTION_LINES,
            placeholder="…",
        )
    ]
    whole = height + LINE_HEIGHT * len(lines) + 2 * PADDING
    texts = [
        svg.label(line, width / 2, height + PADDING + LINE_HEIGHT * (row + 0.5), FONT_SIZE)
        for row, line in enumerate(lines)
    ]
    paper = svg.tag("rect", width=width, height=whole, rx=6, fill=PAPER)
    return canvas(width, whole, [paper, picture, *texts])


def tiled(pictures: Sequence[str], columns: int) -> str:
    """Pictures of one size, in rows."""
    width, height = (side + GAP for side in size_of(pictures[0]))
    places = [divmod(index, columns) for index in range(len(pictures))]
    parts = [
        moved(picture, col * width, row * height)
        for picture, (row, col) in zip(pictures, places, strict=True)
    ]
    rows = places[-1][0] + 1
    return canvas(min(columns, len(pictures)) * width - GAP, rows * height - GAP, parts)


def variation(board: Any, moves: Sequence[int], size: int | None) -> str:
    """The position after more moves, with only those numbered."""
    end = board.copy()
    for move in moves:
        end.push(move)
    numbers = {end._ends(move)[1]: number for number, move in enumerate(moves, 1)}
    return svg.draw(scene.describe(end, False, None)._replace(numbers=numbers), size)
