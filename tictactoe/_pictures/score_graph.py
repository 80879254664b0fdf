"""How a game's score went, as a row of bars for a terminal, and as SVG."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence

from ..results import chance
from .figures import canvas, size_of
from .layout import BLUE, GRID, INK, PAPER, RED
from .svg import label, tag

BARS = "▁▂▃▄▅▆▇█"
HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 150, 56, 14, 12, 24  # In pixels: the whole, and its margins.
MAX_LABELS = 8


def bars(scores: Sequence[int]) -> str:
    return "".join(BARS[min(int(chance(score) * len(BARS)), len(BARS) - 1)] for score in scores)


def below(picture: str, scores: Sequence[int], mistakes: Collection[int]) -> str:
    """A board's picture, above a graph of X's score after each move.

    `mistakes` has the numbers, from 1, of the moves to mark.
    """
    width, height = size_of(picture)
    parts = [
        picture,
        f'<g class="scores" transform="translate(0 {height})">',
        tag("title", "X's chances after each move"),
        tag("rect", width=width, height=HEIGHT, rx=6, fill=PAPER),
        *_graph(width, scores, mistakes),
        "</g>",
    ]
    return canvas(width, height + HEIGHT, parts)


def _graph(width: int, scores: Sequence[int], mistakes: Collection[int]) -> list[str]:
    def x_of(ply: int) -> float:
        return LEFT + (width - LEFT - RIGHT) * ply / len(scores)

    def y_of(share: float) -> float:
        return TOP + (HEIGHT - TOP - BOTTOM) * (1 - share)

    parts = []
    for share, text in (1, "X wins"), (0.5, "even"), (0, "O wins"):
        y = y_of(share)
        parts.append(tag("line", x1=LEFT, y1=y, x2=width - RIGHT, y2=y, stroke=GRID, opacity=0.4))
        parts.append(label(text, LEFT / 2, y, 12))
    step = math.ceil(len(scores) / MAX_LABELS)
    plies = range(step, len(scores) + 1, step)
    parts += [label(ply, x_of(ply), HEIGHT - BOTTOM / 2 + 2, 11, INK) for ply in plies]
    points = {ply: (x_of(ply), y_of(chance(score))) for ply, score in enumerate(scores, 1)}
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points.values())
    parts.append(tag("polyline", points=path, fill="none", stroke=BLUE, stroke_width=2))
    parts += [tag("circle", cx=points[p][0], cy=points[p][1], r=4, fill=RED) for p in mistakes]
    return parts
