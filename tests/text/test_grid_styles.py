"""However a board is printed, it comes back equal or is refused."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tictactoe import InvalidBoardError
from tictactoe._notation.positions import read_position

LETTERS = "abcdefghijklmnopqrst"
GO_LETTERS = "ABCDEFGHJKLMNOPQRSTU"


def marks(rows, empty=".", x="X", o="O"):
    return [[{1: x, -1: o, 0: empty}[stone] for stone in row] for row in rows]


def numbered(rows, first):
    cells = marks(rows, "")
    width = len(rows[0])
    return [
        [mark or str(first + r * width + c) for c, mark in enumerate(row)]
        for r, row in enumerate(cells)
    ]


def joined(cells, gap="", ruler=None, left="", right=""):
    lines = [left + gap.join(row) + right for row in cells]
    return ("\n" if ruler is None else f"\n{ruler}\n").join(lines)


def ruled(cells, crossing):
    return joined(cells, " | ", crossing.join(["---"] * len(cells[0])), " ", " ")


def boxed(cells, bar="|", stroke="-", corners=("+++", "+++", "+++")):
    top, middle, bottom = (
        left + crossing.join([stroke * 3] * len(cells[0])) + right
        for left, crossing, right in corners
    )
    return f"{top}\n{joined(cells, f' {bar} ', middle, f'{bar} ', f' {bar}')}\n{bottom}"


def markdown(cells, stroke="---"):
    heading, *body = joined(cells, " | ", None, "| ", " |").split("\n")
    return "\n".join([heading, "|" + f"{stroke}|" * len(cells[0]), *body])


def with_labels(cells, columns, rows, both_sides=False):
    header = [" ", *map(str, columns[: len(cells[0])])]
    body = [[str(label), *row] for label, row in zip(rows, cells, strict=False)]
    if both_sides:
        return [header, *([*row, row[0]] for row in body), header]
    return [header, *body]


def aligned(cells):
    return joined([[mark.rjust(2) for mark in row] for row in cells], " ")


def tall(cells):
    spacer = "|".join(["     "] * len(cells[0]))
    rows = [f"{spacer}\n  {'  |  '.join(row)}  " for row in cells]
    return f"\n{spacer.replace(' ', '_')}\n".join(rows) + f"\n{spacer}"


def from_bottom(rows):
    return range(len(rows), 0, -1)


ONE_UP, ZERO_UP = range(1, 21), range(20)
# These are read for every square board from 3×3 up.
ORDINARY = {
    "dots": lambda b: joined(marks(b)),
    "small letters": lambda b: joined(marks(b, ".", "x", "o")),
    "dashes": lambda b: joined(marks(b, "-")),
    "spaced dashes": lambda b: joined(marks(b, "-"), " "),
    "pluses": lambda b: joined(marks(b, "+", "●", "○"), " "),
    "emoji": lambda b: joined(marks(b, "⬜", "❌", "⭕")),
    "commas": lambda b: joined(marks(b, ""), ","),
    "tabs": lambda b: joined(marks(b, ""), "\t"),
    "brackets": lambda b: joined(marks(b, " "), "][", None, "[", "]"),
    "bars": lambda b: joined(marks(b, " "), "|"),
    "bars and dashes": lambda b: joined(marks(b, "-"), "|"),
    "wide bars": lambda b: joined(marks(b, " "), " | "),
    "wide bars and dashes": lambda b: joined(marks(b, "-"), " | "),
    "bar rulers": lambda b: joined(marks(b, " "), "|", "|".join("-" * len(b[0]))),
    "long rulers": lambda b: joined(marks(b, " "), " | ", "-" * (4 * len(b[0]) - 3)),
    "crossed rulers": lambda b: ruled(marks(b, " "), "+"),
    "dash and bar rulers": lambda b: ruled(marks(b, " "), "|"),
    "numbered from 1": lambda b: ruled(numbered(b, 1), "+"),
    "bare numbers from 1": lambda b: aligned(numbered(b, 1)),
    "frame": lambda b: boxed(marks(b, " ")),
    "frame and dashes": lambda b: boxed(marks(b, "-")),
    "box drawing": lambda b: boxed(marks(b, " "), "│", "─", ("┌┬┐", "├┼┤", "└┴┘")),
    "tall cells": lambda b: tall(marks(b, " ")),
    "tall cells and dashes": lambda b: tall(marks(b, "-")),
    "markdown": lambda b: markdown(marks(b, " ")),
    "markdown, blank heading": lambda b: markdown([[" "] * len(b[0]), *marks(b, " ")]),
    "markdown, centred": lambda b: markdown(marks(b), ":-:"),
    "markdown, labels": lambda b: markdown(with_labels(marks(b, " "), GO_LETTERS, ONE_UP)),
    "boxed labels": lambda b: boxed(with_labels(marks(b, " "), ZERO_UP, ZERO_UP)),
    "numbered sides": lambda b: aligned(with_labels(marks(b), ZERO_UP, ZERO_UP)),
    "lettered rows": lambda b: aligned(with_labels(marks(b, "-"), ONE_UP, LETTERS)),
    "labelled blanks": lambda b: aligned(with_labels(marks(b, " "), LETTERS, ONE_UP)),
    "go": lambda b: aligned(with_labels(marks(b), GO_LETTERS, from_bottom(b), both_sides=True)),
    "numpy": lambda b: str(np.array(b)),
    "numpy floats": lambda b: repr(np.array(b, np.float32)),
    "numpy strings": lambda b: repr(np.array(marks(b, " "))),
    "json": lambda b: json.dumps(marks(b, None)),
    "printed rows": lambda b: "\n".join(map(str, marks(b, " "))),
    "ones and twos": lambda b: joined(marks(b, "0", "1", "2"), " "),
}
# Some boards in these styles look the same as other boards in other styles.
DOUBTFUL = {
    "blanks": lambda b: joined(marks(b, " ")),
    "dash rulers": lambda b: joined(marks(b), "", "-" * len(b[0])),
    "numbered from 0": lambda b: joined(numbered(b, 0), " "),
    "numbered columns": lambda b: aligned([list(map(str, ONE_UP[: len(b[0])])), *marks(b)]),
    "bar after each cell": lambda b: joined(marks(b, " "), " | ", None, "", " | "),
    "side bars": lambda b: joined(marks(b, " "), "|", None, "|", "|"),
    "one frame": lambda b: joined(marks(b, " "), " ", None, "| ", " |"),
}
STYLES = ORDINARY | DOUBTFUL


@st.composite
def boards(draw, square):
    sides = st.sampled_from([3, 3, 3, 4, 5, 10, 15, 20] if square else [2, 3, 3, 4, 5, 6, 11])
    height = draw(sides)
    width = height if square else draw(sides)
    rng = draw(st.randoms(use_true_random=True))
    empties = draw(st.sampled_from([0, 1, 4, 30]))
    return [rng.choices([1, -1, 0], [1, 1, empties], k=width) for _ in range(height)]


def read(text):
    grid, _ = read_position(text, ())
    return [grid.stones[row * grid.cols :][: grid.cols] for row in range(grid.rows)]


def is_a_squares_usual_printing(text, found, board):
    """The one exception: an oblong board printed just as an ordinary style prints a square one."""
    if len(board) == len(board[0]) or len(found) != len(found[0]):
        return False
    return text.split() in [style(found).split() for style in ORDINARY.values()]


@pytest.mark.parametrize("style", ORDINARY)
@settings(max_examples=40)
@given(board=boards(square=True), line_end=st.sampled_from(["\n", "\r\n"]))
def test_an_ordinary_style_is_read(style, board, line_end):
    assert read((ORDINARY[style](board) + "\n").replace("\n", line_end)) == board


@pytest.mark.parametrize("style", STYLES)
@settings(max_examples=60)
@given(data=st.data())
def test_no_board_comes_back_different(style, data):
    board = data.draw(boards(square=data.draw(st.booleans())))
    text = STYLES[style](board)
    try:
        found = read(text)
    except InvalidBoardError:
        return
    assert found == board or is_a_squares_usual_printing(text, found, board), text
