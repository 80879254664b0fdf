"""Pictures mark the cells that renju forbids, and those of text read back."""

import random
import xml.etree.ElementTree as ET

import pytest

from tictactoe import Board, InvalidBoardError

DOUBLE_THREE = Board.from_moves("c4 a1 d4 a3 e3 a5 e2 a7", 7, rule="renju")
DIAGRAM = """\
  a b c d e f g
1 O . . . . . .
2 . . . . X . .
3 O . . . X . .
4 . . X X * . .
5 O . . . . . .
6 . . . . . . .
7 O . . . . . .
rule=renju"""


def test_a_diagram_has_a_star_and_a_position_string_has_none():
    assert str(DOUBLE_THREE) == DIAGRAM
    assert "*" not in DOUBLE_THREE.to_string() + repr(DOUBLE_THREE)


@pytest.mark.parametrize(("rows", "cols"), [(1, 12), (5, 5), (6, 9), (12, 12)])
def test_diagrams_read_back(rows, cols):
    rng, stars = random.Random(rows), 0
    for _ in range(600 // (rows * cols) + 20 * (rows < 6)):
        board = Board(rows, cols, rule="renju")
        while not board.is_over:
            board.push(rng.choice(board.legal_moves()))
            if forbidden := board.forbidden_moves():
                marks = [mark for mark in str(board) if mark in "XO.*"]
                assert [cell for cell, mark in enumerate(marks) if mark == "*"] == forbidden
                assert Board.from_string(str(board)) == board
                stars += 1
    assert stars or rows < 6


@pytest.mark.parametrize(
    "text", [DIAGRAM.removesuffix("rule=renju"), DIAGRAM.replace("X X", "**X** X")]
)
def test_a_star_is_read_under_a_rule_that_is_told_and_beside_bold(text):
    assert Board.from_string(text, rule="renju") == DOUBLE_THREE


def test_a_star_may_stay_while_o_is_to_move():
    assert Board.from_string(DIAGRAM.replace("7 O", "7 .")).to_string().count("O") == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (DIAGRAM.replace("6 .", "6 *"), "a6 has '\\*', but is not forbidden"),
        (DIAGRAM.replace("renju", "exact"), "'\\*' is not a cell"),
        (DIAGRAM.removesuffix("rule=renju"), "'\\*' is not a cell"),
    ],
)
def test_any_other_star_could_be_a_stone(text, cause):
    with pytest.raises(InvalidBoardError, match=cause):
        Board.from_string(text)


def signs(board):
    groups = ET.fromstring(board._repr_svg_()).findall("{*}g[@class='forbidden']")
    return [(each.findtext("{*}title"), each.find("{*}circle").attrib) for each in groups]


def test_svg_has_a_sign_where_the_stone_would_be():
    ((title, sign),) = signs(DOUBLE_THREE)
    stone = ET.fromstring(Board.from_moves("e4", 7).to_svg()).find("{*}circle")
    assert title == "e4 is forbidden to X"
    assert (sign["cx"], sign["cy"]) == (stone.get("cx"), stone.get("cy"))
    assert not signs(Board.from_moves(DOUBLE_THREE.moves, 7, rule="exact"))
