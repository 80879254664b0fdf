"""The strict reader of our own strings, and the prose that the forgiving one passes over."""

import itertools
import pickle
import random

import pytest
from sampling import positions as sample_positions

from tictactoe import Board, InvalidBoardError, O
from tictactoe._notation import grids, positions
from tictactoe.board import restore
from tictactoe.variants import Pente, TerniLapilli

KNOWN = ("k", "rule", "turn", "moves")
GRID = "X . .\n. O .\n. . ."


def test_the_forgiving_reader_agrees_with_whatever_the_strict_one_accepts():
    rng, accepted = random.Random(1), 0
    for board in itertools.islice(sample_positions(1, 1, 30), 300):
        signs = list(board.to_string(moves=True))
        for _ in range(rng.choice([0, 1, 1, 2])):
            place = rng.randrange(len(signs))
            signs[place : place + rng.randint(0, 1)] = rng.choice(["", *"XO./ =k\n"])
        text = "".join(signs)
        try:
            strict = positions.read_position(text, KNOWN, True)
        except InvalidBoardError:
            assert text != board.to_string(moves=True)
            continue
        drawing, options = grids.split_options(text)
        assert strict == (grids.read_grid(drawing), dict(options)), text
        accepted += 1
    assert 80 < accepted < 250


@pytest.mark.parametrize("shape", [(1, 1), (1, 20), (20, 1), (2, 1), (20, 20)])
def test_the_extreme_shapes_are_read_strictly(shape):
    board = Board.from_moves([0], *shape)
    assert pickle.loads(pickle.dumps(board)).moves == (0,)


@pytest.mark.parametrize("text", ["x../.o./...", "X../.O./.../", "X../.O./...  k=3", GRID, ""])
def test_a_pickle_holds_nothing_but_a_position_string(text):
    with pytest.raises(InvalidBoardError, match="not a position string"):
        restore(Board, 1, text)


@pytest.mark.parametrize("board", [Board(), Pente(), TerniLapilli()], ids=type)
def test_a_pickle_names_only_public_paths(board):
    assert b"._" not in pickle.dumps(board)


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("Here is my game:", ""),
        ("", "What should I play next?"),
        ("# Tic-tac-toe\n", "\nThanks for your help."),
        ("Player 1 with X\nPlayer 2 with O\n", ""),
        ("Round 3 - final", "Generated 2026-01-02"),
        ("Puzzle:", "X to move.\nb1 wins in 3\nO: Bo\nSearched 12 positions."),
    ],
)
def test_prose_round_a_grid_is_passed_over(above, below):
    assert Board.from_string(f"{above}\n{GRID}\n{below}") == Board.from_string("X../.O./...")


@pytest.mark.parametrize(
    "line",
    [
        "Black plays next",
        "It is O who moves",
        "You need 4 in a row",
        "We play renju",
        "RYR",
        "red red red",
        "red . yellow",
        "empty cross empty",
    ],
)
def test_a_line_that_may_change_the_position_is_refused(line):
    for text in (f"{line}\n{GRID}", f"{GRID}\n{line}"):
        with pytest.raises(InvalidBoardError):
            Board.from_string(text)


@pytest.mark.parametrize(
    "text",
    [
        "X,,\n,O,\n,,",
        "sep=;\nX;;\n;O;\n;;",
        "My game,,\nX,,\n,O,\n,,",
        "My game,,\n,,\nX,,\n,O,\n,,",
        "X,,,\n,O,,\n,,,",
        "X,.,.,\n.,O,.,\n.,.,.,",
        "x,b,b,b,o,b,b,b,b",
    ],
)
def test_a_spreadsheet_s_extras_are_no_cells(text):
    assert Board.from_string(text) == Board.from_string("X../.O./...")


def test_a_spreadsheet_s_blank_rows_below_a_square_are_in_doubt():
    with pytest.raises(InvalidBoardError, match="gaps or empty cells"):
        Board.from_string("X,,\n,O,\n,,X\n,,")


def test_one_row_of_barred_cells_is_not_folded_into_a_square():
    with pytest.raises(InvalidBoardError):
        Board.from_string("| X | O | . | . |")


def test_prose_between_rows_and_rules_in_a_commentary_are_refused():
    for text in (
        GRID.replace("\n", "\nand then this\n", 1),
        f"{GRID}\nX to move\nWin with 2 in a row",
    ):
        with pytest.raises(InvalidBoardError):
            Board.from_string(text)
    assert Board.from_string(f"{GRID}\nO to move\nGood luck").turn is O
