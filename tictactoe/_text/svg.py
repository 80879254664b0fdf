"""Draws a scene as SVG. A picture has its own background, so it reads on light and dark pages."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape

from .._run import checks
from ..player import X
from .names import COLUMNS, cell_name
from .scene import Scene

UNIT = 40  # A cell's side.
MARGIN = 28  # Above and to the left, for the letters and numbers. The other sides get half.
USUAL_SCALE, USUAL_PIXELS = 1.8, 620  # Unless a size is given, a picture is within both.
INK, PAPER, WOOD, WHITE = "#1f2328", "#fbfaf6", "#e6c98f", "#ffffff"
BLUE, GRID, LAST_SQUARE, LAST_RING, RUN = "#0b5cad", "#6e6650", "#f7e58c", "#d94f00", "#b0179b"
RED, GREEN = "#c4161c", "#17703a"
# By value: a letter, its background and its ink. The letter is for those who cannot tell colours.
VERDICTS = {1: ("W", BLUE, WHITE), 0: ("=", "#dcdcd6", INK), -1: ("L", "#f5a54a", INK)}


def tag(name: str, text: object = None, **attributes: object) -> str:
    listed = ""
    for key, value in attributes.items():
        written = f"{value:g}" if isinstance(value, float) else value
        listed += f' {key.replace("_", "-")}="{written}"'
    return f"<{name}{listed}/>" if text is None else f"<{name}{listed}>{escape(str(text))}</{name}>"


def label(text: object, x: float, y: float, size: float, fill: str = INK) -> str:
    """Text that is centred on a point."""
    return tag("text", text, x=x, y=y + 0.35 * size, font_size=size, fill=fill)


def square(x: float, y: float, side: float, **style: object) -> str:
    return tag("rect", x=x - side / 2, y=y - side / 2, width=side, height=side, **style)


class Drawing:
    """The layers of a picture, from the bottom up."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.rows, self.cols, self.stones = scene.grid

    def centre(self, cell: int) -> tuple[float, float]:
        row, col = divmod(cell, self.cols)
        return MARGIN + UNIT * (col + 0.5), MARGIN + UNIT * (row + 0.5)

    def segment(self, start: int, end: int, **style: object) -> str:
        (x1, y1), (x2, y2) = self.centre(start), self.centre(end)
        return tag("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke_linecap="round", **style)

    def coordinates(self) -> Iterator[str]:
        size = 15 if self.scene.has_stones and max(self.rows, self.cols) > 3 else 11
        for col in range(self.cols):
            yield label(COLUMNS[col], self.centre(col)[0], MARGIN * 0.55, size)
        for row in range(self.rows):
            yield label(row + 1, MARGIN * 0.5, self.centre(row * self.cols)[1], size)

    def squares(self) -> Iterator[str]:
        for cell in range(len(self.stones)):
            fill = LAST_SQUARE if cell == self.scene.last_cell else "none"
            yield square(*self.centre(cell), UNIT, fill=fill, stroke=GRID)

    def lines(self) -> Iterator[str]:
        cols, last_row = self.cols, (self.rows - 1) * self.cols
        ends = [(first, first + cols - 1) for first in range(0, last_row + 1, cols)]
        ends += [(col, last_row + col) for col in range(cols)]
        if self.scene.has_diagonals:
            ends += [(0, last_row + cols - 1), (cols - 1, last_row)]
        for start, end in ends:
            yield self.segment(start, end, stroke=GRID)

    def winning_runs(self) -> Iterator[str]:
        width = 46 if self.scene.has_stones else 34
        for start, end in self.scene.winning_runs:
            yield self.segment(start, end, stroke=RUN, stroke_width=width, opacity=0.35)

    def stone(self, cell: int) -> Iterator[str]:
        (x, y), is_x = self.centre(cell), self.stones[cell] == X
        yield tag("circle", cx=x, cy=y, r=17, fill=INK if is_x else WHITE, stroke=INK)
        if cell == self.scene.last_cell:
            yield tag("circle", cx=x, cy=y, r=18.5, fill="none", stroke=LAST_RING, stroke_width=3.5)
        if cell in self.scene.numbers:
            yield label(self.scene.numbers[cell], x, y, 15, WHITE if is_x else INK)

    def mark(self, cell: int) -> Iterator[str]:
        x, y = self.centre(cell)
        if self.stones[cell] == X:
            path = f"M{x - 10:g} {y - 10:g}l20 20m0 -20l-20 20"
            yield tag("path", d=path, stroke=INK, stroke_width=4, stroke_linecap="round")
        else:
            yield tag("circle", cx=x, cy=y, r=11, fill="none", stroke=BLUE, stroke_width=4)
        if cell in self.scene.numbers:
            yield label(self.scene.numbers[cell], x + 15, y + 16, 6.5)

    def pieces(self) -> Iterator[str]:
        for cell, stone in enumerate(self.stones):
            if stone:
                yield from self.stone(cell) if self.scene.has_stones else self.mark(cell)

    def forbidden(self) -> Iterator[str]:
        """A "no entry" sign on each, since a cross could be taken for X's mark."""
        for cell in self.scene.forbidden:
            x, y = self.centre(cell)
            yield '<g class="forbidden">'
            yield tag("title", f"{cell_name(*divmod(cell, self.cols))} is forbidden to X")
            yield tag("circle", cx=x, cy=y, r=10, fill=RED)
            yield tag("rect", x=x - 6.5, y=y - 2, width=13, height=4, fill=WHITE)
            yield "</g>"

    def badge(self, source: int | None, target: int) -> tuple[float, float, float]:
        """The centre and the side of a move's badge."""
        x, y = self.centre(target)
        if source is None or source == target:
            return x, y, 28.0
        # Several stones may slide to a point, so label each one's way.
        from_x, from_y = self.centre(source)
        share = 0.3 * UNIT / max(abs(from_x - x), abs(from_y - y))
        return x + share * (from_x - x), y + share * (from_y - y), 12.0

    def verdicts(self) -> Iterator[str]:
        for source, target, value, plies in self.scene.verdicts:
            x, y, side = self.badge(source, target)
            letter, fill, ink = VERDICTS[value]
            text = f"{letter}{plies or ''}"
            yield square(x, y, side, rx=side / 5, fill=fill)
            yield label(text, x, y, side * (0.46 if len(text) < 3 else 0.36), ink)

    def labels(self) -> Iterator[str]:
        """One that would hide a stone or a verdict moves to its corner."""
        judged = {verdict[:2] for verdict in self.scene.verdicts}
        for source, target, text in self.scene.marks:
            x, y, side = self.badge(source, target)
            if self.stones[target] or (source, target) in judged:
                x, y, side = x + 0.42 * side, y - 0.42 * side, 0.58 * side
            yield tag("circle", cx=x, cy=y, r=side / 2, fill=GREEN, stroke=WHITE)
            yield label(text, x, y, side * min(0.64, 1.35 / len(text)), WHITE)


def draw(scene: Scene, size: object) -> str:
    """`size` is the width in pixels, or None for the usual one."""
    drawing = Drawing(scene)
    width, height = (MARGIN + UNIT * side + MARGIN // 2 for side in (drawing.cols, drawing.rows))
    footer = []
    if scene.captured_pairs is not None:
        pairs = "Pairs captured: black {}, white {}".format(*scene.captured_pairs)
        footer, height = [label(pairs, width / 2, height + 2, 17)], height + MARGIN
    usual = round(width * min(USUAL_SCALE, USUAL_PIXELS / max(width, height)))
    pixels = usual if size is None else checks.bounded(size, "size", 16, 20_000)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{pixels}" '
        f'height="{max(1, round(pixels * height / width))}" role="img" font-family="sans-serif" '
        'text-anchor="middle">',
        tag("title", scene.title),
        tag("rect", width=width, height=height, rx=6, fill=WOOD if scene.has_stones else PAPER),
        *drawing.coordinates(),
        *(drawing.lines() if scene.has_stones else drawing.squares()),
        *drawing.winning_runs(),
        *drawing.pieces(),
        *drawing.forbidden(),
        *drawing.verdicts(),
        *drawing.labels(),
        *footer,
        "</svg>",
    ]
    return "\n".join(parts)
