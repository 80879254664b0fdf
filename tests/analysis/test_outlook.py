import pytest

from tictactoe import Board, IllegalMoveError, O, X, solve, suites
from tictactoe.analysis import outlook
from tictactoe.variants import Pente, TerniLapilli


def advice(board, player=None, nodes=3000):
    found = outlook(board, player, nodes=nodes)
    return found.should_resign, found.should_take_draw


def test_on_3x3_the_advice_follows_the_true_value():
    for board in suites.positions(Board(), symmetric=True):
        if not board.is_over:
            value = solve(board).value
            assert advice(board) == (value < 0, value <= 0)
            assert advice(board, board.turn.opponent) == (value > 0, value >= 0)


def test_a_hopeless_score_is_enough_without_a_proof():
    board = Board.from_moves("h8 a1 i9 a15 g9 o1", 15)
    found = outlook(board, O, nodes=30)
    assert found.value is None and found.score < -1500 and found.should_resign
    assert advice(board, X, nodes=30) == (False, False)


def test_a_worse_side_takes_a_draw_but_plays_on_and_a_better_one_declines():
    board = Board.from_moves("h8 h4", 15)
    assert [advice(board, player) for player in (O, X)] == [(False, True), (False, False)]


def test_a_side_that_can_fill_no_line_takes_a_draw_even_before_that_is_proven():
    board = Board.from_string("....O....O....O....O/ k=5 turn=X")
    assert outlook(board, X, nodes=1).should_take_draw and not board.can_win(X)


def test_the_opening_book_does_not_make_o_resign():
    assert not any(outlook(Board.from_moves(moves, 15), O).should_resign for moves in ("", "h8 h7"))


def test_the_variants():
    assert advice(Pente.from_moves("j10 k10"), X) == (False, False)
    assert advice(TerniLapilli(), O) == (True, True)


def test_a_finished_game_and_a_bad_player_are_refused():
    with pytest.raises(IllegalMoveError, match="the game is over"):
        outlook(Board.from_string("XXX/OO./..."))
    with pytest.raises((TypeError, ValueError), match="player"):
        outlook(Board(), "nobody")
