"""Lays a scene out as shapes, for SVG and PNG alike.

A picture has its own background, so that it reads on light and dark pages. Lengths are in units
of which a cell's side has `UNIT`.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from .._notation.names import COLUMNS, cell_name
from ..player import X
from .scene import Scene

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
    """A rectangle whose centre is (x, y)."""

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
    """Text that is centred on (x, y)."""

    x: float
    y: float
    text: str
    size: float
    fill: str = INK


Shape: TypeAlias = Circle | Box | Line | Cross | Text


class Group(NamedTuple):
    """Shapes with a common title, which SVG shows as a tooltip and gives to screen readers."""

    kind: str
    title: str
    shapes: tuple[Shape, ...]


UNIT = 40  # A cell's side.
MARGIN = 28  # Above and to the left, for the letters and numbers. The other sides get half.
# By value: a letter, its background and its ink. The letter is for those who cannot tell colours.
BADGES = {1: ("W", BLUE, WHITE), 0: ("=", GREY, INK), -1: ("L", ORANGE, INK)}


class Layout:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.rows, self.cols, self.stones = scene.grid
        self.background = WOOD if scene.has_stones else PAPER
        self.width = MARGIN + UNIT * self.cols + MARGIN // 2
        self.height = MARGIN + UNIT * self.rows + MARGIN // 2
        if scene.captured_pairs is not None:
            self.height += MARGIN

    def empty_board(self) -> list[Shape]:
        """The coordinates and the grid, in painting order."""
        return [
            *self._coordinates(),
            *(self._lines() if self.scene.has_stones else self._squares()),
        ]

    def position(self) -> list[Shape | Group]:
        """The stones and all that goes with them, in painting order."""
        return [
            *self._last_square(),
            *self._winning_runs(),
            *self._pieces(),
            *self._forbidden(),
            *self._move_values(),
            *self._labels(),
            *self._captures(),
        ]

    def _centre(self, cell: int) -> tuple[float, float]:
        row, col = divmod(cell, self.cols)
        return MARGIN + UNIT * (col + 0.5), MARGIN + UNIT * (row + 0.5)

    def _segment(self, start: int, end: int) -> tuple[float, float, float, float]:
        (x, y), (end_x, end_y) = self._centre(start), self._centre(end)
        return x, y, end_x - x, end_y - y

    def _coordinates(self) -> Iterator[Shape]:
        size = 15 if self.scene.has_stones and max(self.rows, self.cols) > 3 else 11
        for col in range(self.cols):
            yield Text(self._centre(col)[0], MARGIN * 0.55, COLUMNS[col], size)
        for row in range(self.rows):
            yield Text(MARGIN * 0.5, self._centre(row * self.cols)[1], str(row + 1), size)

    def _squares(self) -> Iterator[Shape]:
        for cell in range(len(self.stones)):
            yield Box(*self._centre(cell), UNIT, UNIT, None, GRID)

    def _lines(self) -> Iterator[Shape]:
        cols, last_row = self.cols, (self.rows - 1) * self.cols
        ends = [(first, first + cols - 1) for first in range(0, last_row + 1, cols)]
        ends += [(col, last_row + col) for col in range(cols)]
        if self.scene.has_diagonals:
            ends += [(0, last_row + cols - 1), (cols - 1, last_row)]
        for start, end in ends:
            yield Line(*self._segment(start, end), GRID)

    def _last_square(self) -> Iterator[Shape]:
        if self.scene.last_cell is not None and not self.scene.has_stones:
            yield Box(*self._centre(self.scene.last_cell), UNIT, UNIT, LAST_SQUARE, GRID)

    def _winning_runs(self) -> Iterator[Shape]:
        width = 46 if self.scene.has_stones else 34
        for start, end in self.scene.winning_runs:
            yield Line(*self._segment(start, end), RUN, width, RUN_OPACITY)

    def _stone(self, cell: int) -> Iterator[Shape]:
        (x, y), is_x = self._centre(cell), self.stones[cell] == X
        yield Circle(x, y, 17, INK if is_x else WHITE, INK)
        if cell == self.scene.last_cell:
            yield Circle(x, y, 18.5, None, LAST_RING, 3.5)
        if cell in self.scene.numbers:
            yield Text(x, y, str(self.scene.numbers[cell]), 15, WHITE if is_x else INK)

    def _mark(self, cell: int) -> Iterator[Shape]:
        x, y = self._centre(cell)
        yield Cross(x, y, 10, INK, 4) if self.stones[cell] == X else Circle(x, y, 11, None, BLUE, 4)
        if cell in self.scene.numbers:
            yield Text(x + 15, y + 16, str(self.scene.numbers[cell]), 6.5)

    def _pieces(self) -> Iterator[Shape]:
        for cell, stone in enumerate(self.stones):
            if stone:
                yield from self._stone(cell) if self.scene.has_stones else self._mark(cell)

    def _forbidden(self) -> Iterator[Group]:
        """A "no entry" sign on each, since a cross could be taken for X's mark."""
        for cell in self.scene.forbidden:
            x, y = self._centre(cell)
            title = f"{cell_name(*divmod(cell, self.cols))} is forbidden to X"
            yield Group("forbidden", title, (Circle(x, y, 10, RED), Box(x, y, 13, 4, WHITE)))

    def _badge(self, source: int | None, target: int) -> tuple[float, float, float]:
        """The centre and the side of a move's badge."""
        x, y = self._centre(target)
        if source is None or source == target:
            return x, y, 28.0
        # Several stones may slide to a point, so put the badge on the way from the source.
        _, _, right, down = self._segment(target, source)
        share = 0.3 * UNIT / max(abs(right), abs(down))
        return x + share * right, y + share * down, 12.0

    def _move_values(self) -> Iterator[Shape]:
        for source, target, value, plies in self.scene.move_values:
            x, y, side = self._badge(source, target)
            letter, fill, ink = BADGES[value]
            text = f"{letter}{plies or ''}"
            yield Box(x, y, side, side, fill, None, side / 5)
            yield Text(x, y, text, side * (0.46 if len(text) < 3 else 0.36), ink)

    def _labels(self) -> Iterator[Shape]:
        """The caller's labels. One that would hide a stone or a badge moves to the corner."""
        badged = {value[:2] for value in self.scene.move_values}
        for source, target, text in self.scene.marks:
            x, y, side = self._badge(source, target)
            if self.stones[target] or (source, target) in badged:
                x, y, side = x + 0.42 * side, y - 0.42 * side, 0.58 * side
            yield Circle(x, y, side / 2, GREEN, WHITE)
            yield Text(x, y, text, side * min(0.64, 1.35 / len(text)), WHITE)

    def _captures(self) -> Iterator[Shape]:
        if self.scene.captured_pairs is not None:
            pairs = "Pairs captured: black {}, white {}".format(*self.scene.captured_pairs)
            yield Text(self.width / 2, self.height - MARGIN + 2, pairs, 17)
