"""Pictures of boards. Each has its own background, so it reads on light and dark pages."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from html import escape
from typing import Any

from .._game import Game, base_copy
from .._run import checks
from .._run.checks import show
from ..player import X
from ..results import Solution
from .notation import COLUMNS

UNIT = 40  # A cell's side.
MARGIN = 28
MOST_FOR_MARKS = 6  # A board with a longer side gets stones, not crosses and noughts.
INK, PAPER, WOOD, WHITE = "#1f2328", "#fbfaf6", "#e6c98f", "#ffffff"
GRID, LAST, LINE = "#6e6650", "#f7e58c", "#b0179b"
# A letter says what each colour says: W wins, L loses, = draws.
VERDICTS = {1: ("W", "#0b5cad", WHITE), 0: ("=", "#dcdcd6", INK), -1: ("L", "#f5a54a", INK)}
TERNI_LINES = [(0, 2), (3, 5), (6, 8), (0, 6), (1, 7), (2, 8), (0, 8), (2, 6)]


def tag(name: str, text: object = None, **attributes: object) -> str:
    listed = ""
    for key, value in attributes.items():
        written = f"{value:g}" if isinstance(value, float) else value
        listed += f' {key.replace("_", "-")}="{written}"'
    return f"<{name}{listed}/>" if text is None else f"<{name}{listed}>{escape(str(text))}</{name}>"


class Picture:
    def __init__(self, board: Any) -> None:
        self.board = board
        self.stones = board._kind != "plain" or max(board.rows, board.cols) > MOST_FOR_MARKS

    def centre(self, cell: int) -> tuple[float, float]:
        row, col = divmod(cell, self.board.cols)
        return MARGIN + UNIT * (col + 0.5), MARGIN + UNIT * (row + 0.5)

    def segment(self, start: int, end: int, **style: object) -> str:
        (x1, y1), (x2, y2) = self.centre(start), self.centre(end)
        return tag("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke_linecap="round", **style)

    def label(self, text: object, x: float, y: float, size: float, fill: str = INK) -> str:
        return tag("text", text, x=x, y=y + 0.35 * size, font_size=size, fill=fill)

    def grid(self) -> Iterator[str]:
        rows, cols = self.board.rows, self.board.cols
        size = 15 if self.stones and max(rows, cols) > 3 else 11
        for col in range(cols):
            yield self.label(COLUMNS[col], self.centre(col)[0], MARGIN * 0.55, size)
        for row in range(rows):
            yield self.label(row + 1, MARGIN * 0.5, self.centre(row * cols)[1], size)
        if not self.stones:
            for cell in range(rows * cols):
                x, y = self.centre(cell)
                fill = LAST if (cell,) == self.board.moves[-1:] else "none"
                yield tag(
                    "rect",
                    x=x - UNIT / 2,
                    y=y - UNIT / 2,
                    width=UNIT,
                    height=UNIT,
                    fill=fill,
                    stroke=GRID,
                )
            return
        lines = [(row * cols, row * cols + cols - 1) for row in range(rows)]
        lines += [(col, (rows - 1) * cols + col) for col in range(cols)]
        for start, end in TERNI_LINES if self.board._kind == "terni" else lines:
            yield self.segment(start, end, stroke=GRID)

    def pieces(self, numbers: bool) -> Iterator[str]:
        board = self.board
        targets = [move % 9 if board._kind == "terni" else move for move in board.moves]
        plies = {cell: ply for ply, cell in enumerate(targets, 1)}
        for cell, stone in enumerate(board._grid().stones):
            if not stone:
                continue
            x, y = self.centre(cell)
            if self.stones:
                yield tag("circle", cx=x, cy=y, r=17, fill=INK if stone == X else WHITE, stroke=INK)
                if [cell] == targets[-1:]:
                    yield tag(
                        "circle",
                        cx=x,
                        cy=y,
                        r=18.5,
                        fill="none",
                        stroke="#d94f00",
                        stroke_width=3.5,
                    )
            elif stone == X:
                path = f"M{x - 10:g} {y - 10:g}l20 20m0 -20l-20 20"
                yield tag("path", d=path, stroke=INK, stroke_width=4, stroke_linecap="round")
            else:
                yield tag("circle", cx=x, cy=y, r=11, fill="none", stroke="#0b5cad", stroke_width=4)
            if numbers and cell in plies and self.stones:
                yield self.label(plies[cell], x, y, 15, WHITE if stone == X else INK)
            elif numbers and cell in plies:
                yield self.label(plies[cell], x + 15, y + 16, 6.5)

    def winning_runs(self) -> Iterator[str]:
        board = self.board
        cells = {divmod(cell, board.cols) for cell in board.winning_line}
        for row, col in sorted(cells):
            for down, across in ((0, 1), (1, 0), (1, 1), (1, -1)):
                length = 1
                while (row + length * down, col + length * across) in cells:
                    length += 1
                if length >= board.k and (row - down, col - across) not in cells:
                    start = row * board.cols + col
                    end = start + (length - 1) * (down * board.cols + across)
                    width = 46 if self.stones else 34
                    yield self.segment(start, end, stroke=LINE, stroke_width=width, opacity=0.35)

    def verdicts(self, values: Mapping[int, Solution]) -> Iterator[str]:
        for move, solution in values.items():
            if not isinstance(solution, Solution) or solution.value not in VERDICTS:
                raise TypeError(f"values must be what solve_moves returns, not {show(solution)}")
            if not self.board.is_legal(move):
                raise ValueError(f"values has {show(move)}, which is no legal move on this board")
            source, target = (0, self.board.cell(move))
            if self.board._kind == "terni":
                source, target = divmod(target, 9)
            (x, y), side = self.centre(target), 28.0
            if source:  # Several stones may slide to one point, so the label stands on the way.
                from_x, from_y = self.centre(source - 1)
                share = 0.3 * UNIT / max(abs(from_x - x), abs(from_y - y))
                x, y, side = x + share * (from_x - x), y + share * (from_y - y), 12.0
            letter, fill, ink = VERDICTS[solution.value]
            text = letter + (str(solution.plies) if solution.value and solution.plies else "")
            yield tag(
                "rect",
                x=x - side / 2,
                y=y - side / 2,
                width=side,
                height=side,
                rx=side / 5,
                fill=fill,
            )
            yield self.label(text, x, y, side * (0.46 if len(text) < 3 else 0.36), ink)


def draw(game: Game, numbers: bool, values: Mapping[int, Solution] | None, size: int | None) -> str:
    board: Any = base_copy(game, "to_svg")
    numbers = checks.flag(numbers, "numbers")
    if values is not None and not isinstance(values, Mapping):
        raise TypeError(f"values must be what solve_moves returns, not {show(values)}")
    picture = Picture(board)
    width, height = (MARGIN + UNIT * side + MARGIN // 2 for side in (board.cols, board.rows))
    footer = []
    if board._kind == "pente":
        pairs = f"Pairs captured: black {board.pairs(X)}, white {board.pairs(X.opponent)}"
        footer, height = [picture.label(pairs, width / 2, height + 2, 17)], height + MARGIN
    usual = round(width * min(1.8, 620 / max(width, height)))
    pixels = usual if size is None else checks.bounded(size, "size", 16, 20_000)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{pixels}" '
        f'height="{max(1, round(pixels * height / width))}" role="img" font-family="sans-serif" '
        'text-anchor="middle">',
        tag("title", board.to_string()),
        tag("rect", width=width, height=height, rx=6, fill=WOOD if picture.stones else PAPER),
        *picture.grid(),
        *picture.winning_runs(),
        *picture.pieces(numbers),
        *picture.verdicts(values or {}),
        *footer,
        "</svg>",
    ]
    return "\n".join(parts)
