"""The shapes that a picture of a board is made of. A point is in the units of `drawing`."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

INK, PAPER, WOOD, WHITE = "#1f2328", "#fbfaf6", "#e6c98f", "#ffffff"
BLUE, GRID, LAST_SQUARE, LAST_RING, RUN = "#0b5cad", "#6e6650", "#f7e58c", "#d94f00", "#b0179b"
RED, GREEN, GREY, ORANGE = "#c4161c", "#17703a", "#dcdcd6", "#f5a54a"
RUN_OPACITY = 0.35
BASELINE_DROP = 0.35  # How far a text's baseline is below its middle, as a share of its size.
PAPERS = (PAPER, WOOD, LAST_SQUARE)  # What a winning run can lie on.
COLOURS = (INK, WHITE, *PAPERS, GRID, BLUE, LAST_RING, RED, GREEN, GREY, ORANGE)


class Circle(NamedTuple):
    x: float
    y: float
    radius: float
    fill: str | None
    stroke: str | None = None
    stroke_width: float = 1


class Box(NamedTuple):
    """Round its centre."""

    x: float
    y: float
    width: float
    height: float
    fill: str | None
    stroke: str | None = None
    corner_radius: float = 0


class Line(NamedTuple):
    """A line with round ends, from (x, y) to a point further right and down."""

    x: float
    y: float
    right: float
    down: float
    stroke: str
    stroke_width: float = 1
    opacity: float = 1


class Cross(NamedTuple):
    """X's mark."""

    x: float
    y: float
    reach: float
    stroke: str
    stroke_width: float


class Text(NamedTuple):
    """Centred on its point."""

    x: float
    y: float
    text: str
    size: float
    fill: str = INK


Shape: TypeAlias = Circle | Box | Line | Cross | Text


class Group(NamedTuple):
    """Shapes that mean something together, which a format may say in words."""

    kind: str
    title: str
    shapes: tuple[Shape, ...]
