"""Grids as tutorials, chat bots and other programs print them, and texts that must be refused."""

import contextlib
import random
import sys

import numpy as np
import pytest

from tictactoe import Board, InvalidBoardError, O
from tictactoe.variants import Pente

EXPECTED = Board.from_moves("a1 b2 a2 b3")
PRINTINGS = {
    "lines that lost their last blanks": "X |   |\n---------\nX | O |\n---------\n  | O |",
    "rulers as wide as the rows": "X..\n---\nXO.\n---\n.O.",
    "rulers around the rows": "-----\nX . .\nX O .\n. O .\n-----",
    "blanks in one line": "X  XO  O ",
    "blanks and slashes": "X  /XO / O ",
    "blanks in a frame": "---------\n| X     |\n| X O   |\n|   O   |\n---------",
    "cells numbered from 0": "X 1 2\nX O 5\n6 O 8",
    "cells numbered as on a keypad": "X 8 9\nX O 6\n1 O 3",
    "numbered cells without gaps": "X23/XO6/7O9",
    "keycaps": "❌2️⃣3️⃣\n❌⭕6️⃣\n7️⃣⭕9️⃣",
    "chat names": ":x::white_large_square::white_large_square:/:x::o:⬜/⬜:o:⬜",
    "wide letters": "Ｘ．．\nＸＯ．\n．Ｏ．",
    "black and white": "B . .\nB W .\n. W .",
    "stones on crossings": "●┬┐\n●○┤\n└○┘",
    "underlined": "_X_|___|___\n_X_|_O_|___\n   | O |   ",
    "underscores": "X|_|_\nX|O|_\n |O| ",
    "spacers": "   |   |\n X |   |  \n   |   |\n-----------\n   |   |\n X | O |  \n   |   |\n"
    "-----------\n   |   |\n   | O |  \n   |   |",
    "numbered columns": "1 2 3\nX . .\nX O .\n. O .",
    "numbered rows": "1: X . .\n2: X O .\n3: . O .",
    "a numbered list": "1. X . .\n2. X O .\n3. . O .",
    "labels beside bars": "   A   B   C\n1  X |   |  \n  ---+---+---\n2  X | O |  \n"
    "  ---+---+---\n3    | O |  ",
    "labels behind a bar": "  | a | b | c\n--+---+---+---\n1 | X |   |  \n2 | X | O |  \n"
    "3 |   | O |  ",
    "rows from the bottom": "3 X . .\n2 X O .\n1 . O .\n  A B C",
    "a data frame": "   0  1  2\n0  1  0  0\n1  1 -1  0\n2  0 -1  0",
    "a table with words": "| | Col 1 | Col 2 | Col 3 |\n|-|-|-|-|\n| Row 1 | **X** | | |\n"
    "| Row 2 | X | O | |\n| Row 3 | | O | |",
    "a spreadsheet": ",a,b,c\n1,X,,\n2,X,O,\n3,,O,",
    "quoted fields": '"X","",""\n"X","O",""\n"","O",""',
    "a title and a fence": "Current board:\n```text\nX..\nXO.\n.O.\n```\nX to move.",
    "colours": "\x1b[31mX\x1b[0m..\nXO.\n.O.",
    "bars between the rows": "X..|XO.|.O.",
    "a flat list": "[1, 0, 0, 1, 2, 0, 0, 2, 0]",
    "a list of strings": '["X..", "XO.", ".O."]',
    "lists of bare marks": "[[X, ., .], [X, O, .], [., O, .]]",
    "a tensor": "tensor([[ 1.,  0.,  0.],\n [ 1., -1.,  0.],\n [ 0., -1.,  0.]])",
    "digits": "100/120/020",
}
TUTORIAL_PRINTINGS = {
    "short rulers with bars": " | |X\n-|-|-\nO|X| \n-|-|-\nO| | \n",
    "wide rulers with bars": "   |   | X \n---|---|---\n O | X |   \n---|---|---\n O |   |   \n",
    "unbroken rulers": "  |   | X\n---------\nO | X |  \n---------\nO |   |  \n",
    "blanks": "  X\nOX \nO  \n",
    "numbered cells": " 1 | 2 | X \n---+---+---\n O | X | 6 \n---+---+---\n O | 8 | 9 ",
    "emoji": "⬜⬜❌\n⭕❌⬜\n⭕⬜⬜\n",
}


@pytest.mark.parametrize("style", PRINTINGS)
def test_one_board_in_many_printings(style):
    assert Board.from_string(PRINTINGS[style]) == EXPECTED


@pytest.mark.parametrize("style", TUTORIAL_PRINTINGS)
def test_a_board_as_tutorials_print_it(style):
    assert Board.from_string(TUTORIAL_PRINTINGS[style]) == Board.from_moves("c1 a2 b2 a3")


@pytest.mark.parametrize(
    ("text", "position"),
    [
        ("..X\n---\nO..\n---\n.X.", "..X/O../.X."),
        ("X--\n---\n--O", "X../.../..O"),
        ("X--\n---\n-O-\n---\n---", "X../.../.O./.../..."),
        ("X../---/..O", "X../.../..O"),
        ("   \n  X\n   \n", ".../..X/..."),
        ("X        ", "X../.../..."),
        ("1 2 3\n4 X 6\n7 8 9", ".../.X./..."),
        ("X,,\n,O,\n,,X", "X../.O./..X"),
        ("- - -\n- + -\nX - -", ".../.../X.."),
        ("X|O|X\n-|-|-\nX|O|O\n-|-|-\nO|X|X", "XOX/XOO/OXX"),
        ("\n    X O X\n    X O O\n    O X X\n    ", "XOX/XOO/OXX"),
        ("X", "X/"),
        ("X O / -+- / . .", "XO/.."),
        ("|XOX| / |XOO| / |OXX|", "XOX/XOO/OXX"),
        ("|X|O|X|O| / | | | | |", "XOXO/...."),
    ],
)
def test_texts_that_look_like_another_board(text, position):
    assert Board.from_string(text).to_string() == position


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("X..\n---\n..O", "a ruler or a row"),
        ("X| | \n-|-|-\n | | \nX|O| \n-|-|-\n |O| ", "a ruler or a row"),
        ("\n X\n\n", "blank lines could be rows"),
        ("X\n O\n  X", "gaps or empty cells"),
        ("\tX\n\tO", "gaps or empty cells"),
        ("X O\nO X\nX O", "gaps or empty cells"),
        ("X | O |   | \n  | X |   | \n  |   | O | ", "could be a frame"),
        ("❌⚪⚪\n⚪⚪⚪\n⚪⚪⚪", "a stone or an empty cell"),
        ("⬛⬜⬜\n⬜⬜⬜\n⬜⬜⬜", "stones or empty cells"),
        ("0 1 2\n1 0 0\n0 2 0\n0 0 0", "labels or cells"),
        ("X 2 3\n4 O 7\n7 8 9", "neither label"),
        ("1 2 0\n-1 1 0\n0 0 0", "-1 and 2"),
        ("+-X-+\n+-O-+\n+-+-+", "lines or empty cells"),
        ("X..\n...\n...\n\nX..\n.O.\n...", "2 boards"),
        ("X../.../...\nX../.O./...", "2 boards"),
        ("a b c d\n1 X . .\n2 . . .\n3 . . .", "4 columns are labelled"),
        ("X--\n----\n--O", "row 2 has 4"),
        ("Board, with O as black:\nX..\n...\n...", "not a cell"),
        (str(np.zeros((3, 3, 2), int)), "a list of rows"),
    ],
)
def test_a_refusal_names_the_doubt(text, doubt):
    with pytest.raises(InvalidBoardError, match=doubt):
        Board.from_string(text)


def test_a_status_line_gives_the_turn_and_the_captures():
    assert Board.from_string("X..\n.O.\n...\nO to move").turn is O
    board = Pente.from_moves("j10 k10 a1 l10 m10")
    text = f"{board}\n\nO to move; pairs captured: X 1, O 0."
    assert Pente.from_string(text) == board
    with pytest.raises(InvalidBoardError, match="pairs="):
        Board.from_string(text)


@pytest.mark.parametrize(
    "array",
    [
        ["X..", "XO.", ".O."],
        ["X  ", "XO ", " O "],
        ("x - -", "x o -", "- o -"),
        np.array(["X..", "XO.", ".O."]),
        [[1, 0, 0], [1, 2, 0], [0, 2, 0]],
        np.array([[1, 0, 0], [1, 2, 0], [0, 2, 0]], np.uint8),
        [[1, None, None], [1, -1, None], ["", -1, 0.0]],
        [["X", "2", "3"], ["X", "O", "6"], ["7", "O", "9"]],
        [list("❌⬜⬜"), list("❌⭕⬜"), list("⬜⭕⬜")],
    ],
)
def test_arrays(array):
    assert Board.from_array(array) == EXPECTED


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        ([["X", 1, "O"], ["O", "X", "X"], ["O", "X", "O"]], "mixed with numbers"),
        ([["X", 1, "O"], [3, 4, 5], [6, 7, 8]], "mixed with numbers"),
        ([[0, 1, 2], [3, 4, 5], [6, 7, 8]], "3 is not a cell"),
        ([[1, 2, 0], [1, -1, 0], [0, 0, 0]], "-1 and 2"),
        (list("X..XO..O."), "each row must be a list"),
        ([[True, False], [False, False]], "not a cell"),
    ],
)
def test_refused_arrays(array, cause):
    with pytest.raises(InvalidBoardError, match=cause):
        Board.from_array(array)


def test_damaged_printings_are_read_or_refused_in_one_line():
    rng, read = random.Random(3), 0
    texts = [*PRINTINGS.values(), *TUTORIAL_PRINTINGS.values()]
    for _ in range(4000):
        text, donor = rng.choice(texts), rng.choice(texts)
        cut, start = rng.randrange(len(text)), rng.randrange(len(donor))
        text = text[:cut] + donor[start:][: rng.randint(0, 4)] + text[cut + rng.randint(0, 4) :]
        try:
            Board.from_string(text)
            read += 1
        except InvalidBoardError as error:
            assert str(error).isprintable()
    assert read > 100


def calls_to_read(text):
    calls = []
    sys.setprofile(lambda *_: calls.append(None))
    try:
        with contextlib.suppress(InvalidBoardError):
            Board.from_string(text)
    finally:
        sys.setprofile(None)
    return len(calls)


@pytest.mark.parametrize("pieces", [("+/", "./"), ("\n", "X|"), ("-", "\n"), ("[1,0]", "[0]")])
def test_the_work_grows_with_the_text(pieces):
    small, large = (calls_to_read("".join(piece * n for piece in pieces)) for n in (500, 5000))
    assert large <= 12 * small


def test_a_heap_of_rulers_is_refused_before_it_is_compared_with_the_rows():
    with pytest.raises(InvalidBoardError, match="at most 20 rows"):
        Board.from_string("-+-\n" * 2000 + "X..\n.O.\n...")
