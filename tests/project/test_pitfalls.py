"""Faults that other programs have had. Shared solvers are in test_solver.py."""

import copy
import pickle

import pytest

from tictactoe import Board, IllegalMoveError, O, X, best_move, solve, solve_moves


def test_a_win_on_the_last_cell_is_no_draw():
    board = Board.from_string("XOO/XOX/.XO")
    assert solve(board).winner is X
    board.push(6)
    assert board.winner is X


def test_six_in_a_row_wins():
    board = Board.from_moves("a1a3b1c3c1e3e1g3f1i3d1", 15)
    assert (board.winner, board.winning_line) == (X, (0, 1, 2, 3, 4, 5))


def test_a_line_by_the_edge_wins():
    assert Board.from_moves("t16a1s17c1r18e1q19g1p20", 20).winner is X


def test_no_line_wraps_round_the_edge():
    assert Board.from_moves("r1a5s1c5t1e5a2g5b2", 20).winner is None


def test_rows_and_columns_are_not_mixed_up():
    assert (Board(3, 5).coords(7), Board(3, 5).name(7)) == ((1, 2), "c2")


def test_play_stops_after_a_win():
    board = Board.from_string("XXX/OO./...")
    assert board.legal_moves() == []
    for attempt in (lambda: board.push(5), lambda: best_move(board)):
        with pytest.raises(IllegalMoveError, match="over"):
            attempt()


def test_a_win_in_one_comes_before_a_slow_one():
    board = Board.from_string("XXO/OX./O..")
    assert solve(board).move in (7, 8)
    assert {best_move(board, seed=seed) for seed in range(20)} == {7, 8}


def test_a_lost_game_is_still_blocked():
    board = Board.from_string(".X./..X/OOX")
    plies = {move: each.plies for move, each in solve_moves(board, distance=True).items()}
    assert plies == {0: 2, 2: 4, 3: 2, 4: 2}
    assert {solve(board).move, *(best_move(board, seed=seed) for seed in range(10))} == {2}


@pytest.mark.parametrize("move", [-1, (0, -1), (-1, 0)])
def test_negative_numbers_do_not_wrap(move):
    board = Board()
    with pytest.raises(IllegalMoveError):
        board.push(move)
    assert board == Board()


def test_copies_share_nothing():
    board = Board.from_moves("b2")
    for twin in (board.copy(), copy.deepcopy(board), pickle.loads(pickle.dumps(board))):
        twin.push(0)
        assert (board.moves, board[0], twin[0]) == ((4,), None, O)


@pytest.mark.parametrize("level", [1, 5, 10])
def test_a_legal_move_comes_back_when_time_is_up(level):
    for board in (Board(), Board.from_moves("h8 h7", 20), Board.from_string("X.X/.O./O.X")):
        assert board.is_legal(best_move(board, time=1e-6, level=level))


def test_the_planes_follow_the_turn():
    assert Board.from_moves([0]).observe()[:, 0, 0].tolist() == [0, 1]
