import itertools
import random

import pytest

from tictactoe import Board, InvalidBoardError, O, X
from tictactoe.variants import Pente, TerniLapilli


def played(board, rng, plies):
    for _ in range(plies):
        if not board.is_over:
            board.push(rng.choice(board.legal_moves()))
    return board


def test_3x3_shows_the_digit_to_type_in_each_empty_cell():
    text = Board.from_moves("b2 a1").to_text("emoji")
    assert text.replace("\ufe0f\u20e3", "") == "⭕23\n4❌6\n789"


def test_a_larger_board_has_letters_that_make_no_flags():
    header, first, *_ = Board.from_moves("a1 c1", 7).to_text("emoji").split("\n")
    assert header.startswith("🇦\u200b🇧\u200b🇨") and first == "⚫🟫⚪🟫🟫🟫🟫 1"


def test_every_position_of_3x3_is_read_back():
    count = 0
    for marks in itertools.product("XO.", repeat=9):
        try:
            board = Board.from_string("".join(marks))
        except InvalidBoardError:
            continue
        count += 1
        assert Board.from_string(board.to_text("emoji")) == board
    assert count == 5478


def test_every_shape_is_read_back():
    rng = random.Random(1)
    for rows, cols in itertools.product(range(1, 21), repeat=2):
        empty = Board(rows, cols, max(rows, cols), turn=rng.choice([X, O]))
        for plies in (0, rng.randrange(rows * cols + 1)):
            board = played(empty.copy(), rng, plies)
            assert Board.from_string(board.to_text("emoji")) == board


@pytest.mark.parametrize("board", [Pente(), TerniLapilli(adjacent=False), Board(9, rule="exact")])
def test_other_games_are_read_back(board):
    board = played(board, random.Random(1), 12)
    assert type(board).from_string(board.to_text("emoji")) == board


def test_a_forbidden_cell_has_a_sign_that_is_read_back_only_there():
    board = Board.from_moves("c4 a1 d4 a3 e3 a5 e2 g1", 6, 7, rule="renju")
    text = board.to_text("emoji")
    assert "🟫🟫⚫⚫🚫🟫🟫 4" in text and Board.from_string(text) == board
    with pytest.raises(InvalidBoardError, match="not forbidden"):
        Board.from_string(text.replace("🚫🟫", "🟫🚫"))


def test_the_plain_style_is_the_usual_diagram_and_there_is_no_third():
    board = Board.from_moves("b2")
    assert board.to_text() == str(board)
    with pytest.raises(ValueError, match="not 'fancy'"):
        board.to_text("fancy")
