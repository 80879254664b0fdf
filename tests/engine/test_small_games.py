"""The boards of up to nine cells, which the engine plays from a table."""

import random

import pytest

from tictactoe import Board, Engine, O, best_move, solve, solve_moves
from tictactoe._kernel.enumerate.retrograde import score_moves

STARTS = [Board(), Board(turn=O), Board(3, k=2, rule="exact"), Board(2, 4, 3), Board(1, 9, 3)]


@pytest.mark.parametrize("start", STARTS, ids=repr)
def test_the_table_agrees_with_the_exact_search(start):
    rng = random.Random(1)
    for _ in range(25):
        board = start.copy()
        while not board.is_over:
            solved = solve_moves(board, distance=True)
            scores = {move: each.value * each.plies for move, each in solved.items()}
            assert score_moves(board._snapshot()) == scores
            result = Engine(seed=1).search(board)
            assert result.value == solved[result.move].value == solve(board).value
            assert result.move == best_move(board, seed=1)
            board.push(rng.choice(board.legal_moves()))


def test_a_hopeless_position_still_gets_a_block():
    board = Board.from_string("X.X/.O./O.X")
    assert {best_move(board, seed=seed) for seed in range(40)} == {1, 5}


@pytest.mark.parametrize("options", [{"level": 11}, {"time": -1}, {"nodes": 0}, {"book": 1}])
def test_the_short_way_checks_its_arguments_too(options):
    with pytest.raises((TypeError, ValueError)):
        best_move(Board(), **options)


def test_a_long_k_is_proven_drawn_before_any_deep_search():
    result = Engine().search(Board(20, k=9), nodes=10**6)
    assert result.value == 0 and result.nodes < 1000
