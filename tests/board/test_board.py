import copy
import pickle
import sys

import numpy as np
import pytest

import tictactoe as ttt
from tictactoe import Board, IllegalMoveError, InvalidBoardError, O, X


class Named(Board):
    def __init__(self, *args, **options):
        super().__init__(*args, **options)
        self.notes = ["first"]


@pytest.mark.parametrize(
    "text",
    [
        "X.O/.X./..O",
        "x.o.x...o",
        "x-o\n-x-\n--o",
        "\ufeffX _ O\r\n_ X _\r\n\r\n_ _ O\r\n",
        "X,.,O / .,X,. / .,.,O",
        " X |   | O \n---+---+---\n   | X |   \n---+---+---\n   |   | O ",
        "X| |O\n-+-+-\n |X| \n-+-+-\n | |O",
        "+---+---+---+\n| X |   | O |\n+---+---+---+\n|   | X |   |\n|   |   | O |\n+---+---+---+",
        "  a b c\n1 X . O\n2 . X .\n3 . . O",
        "X.O/.X./..O k=3 turn=x",
    ],
)
def test_grids_as_people_type_them(text):
    assert Board.from_string(text) == Board.from_moves("a1 c1 b2 c3")


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("X0./.../...", {}, "'0' could mean"),
        ("XX./.../...", {}, "give turn"),
        ("XXX/OO./O..", {}, "already has 3"),
        ("X../../...", {}, "row 2 has 2"),
        ("X.......", {}, "no square"),
        ("", {}, "empty"),
        ("X?./.../...", {}, "not a cell"),
        (".../.../... k=2", {"k": 3}, "contradicts"),
        (".../.../... turn=O", {"turn": X}, "contradicts"),
        (".../.../... k=4", {}, "from 1 to 3"),
        ("X../.../... moves=b2", {}, "does not lead"),
        ("." * 21 + "/", {}, "from 1 to 20"),
    ],
)
def test_refused_grids_name_the_cause(text, options, cause):
    with pytest.raises(InvalidBoardError, match=cause):
        Board.from_string(text, **options)


def test_strings_name_only_what_the_defaults_would_get_wrong():
    assert Board(1, 4, 3, turn=O).to_string() == "..../ k=3 turn=O"
    assert Board.from_string("---/---/---") == Board()
    assert [Board(*shape).k for shape in [(3,), (4,), (20,), (4, 9), (1, 1)]] == [3, 4, 5, 4, 1]


def test_three_spellings_of_a_move():
    board = Board(3, 5)
    spellings = [7, np.int8(7), np.uint64(7), (1, 2), [np.int32(1), 2], "c2", "C2"]
    assert {board.cell(move) for move in spellings} == {7}
    assert Board(20).name(8) == "i1"


@pytest.mark.parametrize("move", [True, np.True_, 1.0, X, None, b"a1", (0.0, 1), (True, 0)])
def test_a_wrong_type_is_no_move(move):
    with pytest.raises(TypeError):
        Board().push(move)


@pytest.mark.parametrize("move", [4, 9, "4", "d1", "a0", "", (3, 0), (0, 0, 0), 2**64, -(2**70)])
def test_an_illegal_move_changes_nothing(move):
    board = Board.from_moves([4])
    assert not board.is_legal(move)
    with pytest.raises(IllegalMoveError):
        board.push(move)
    assert (board, board.moves) == (Board.from_moves([4]), (4,))


def test_set_up_stones_cannot_be_popped():
    board = Board.from_array([["X", "", None], [" ", "O", ""], [0, 0, 0]])
    board.push("c3")
    stored = Board.from_string(board.to_string(moves=True))
    assert stored.pop() == 8
    with pytest.raises(IndexError):
        stored.pop()


def test_a_board_is_neither_iterable_nor_hashable_nor_writable():
    for misuse in (iter, hash):
        with pytest.raises(TypeError):
            misuse(Board())
    with pytest.raises(AttributeError):
        Board().turn = O


def test_subclasses_keep_their_class_and_attributes():
    board = Named.from_string("X../.../...")
    board.notes.append("second")
    for twin in (board.copy(), copy.deepcopy(board), pickle.loads(pickle.dumps(board))):
        assert (type(twin), twin, twin.notes) == (Named, board, ["first", "second"])
    assert ttt.solve(board).value == 0


def test_players():
    assert (X, O, X.opponent, str(X), f"{O}") == (1, -1, O, "X", "O")


def test_boards_are_small():
    assert sys.getsizeof(Board.from_moves([0, 1])) < 250
    assert sys.getsizeof(Board.from_moves([0, 1], 20)) < 2048
