import random

import pytest
from reference import best, model_of, sign
from sampling import crowded

from tictactoe import Board, suites
from tictactoe.suites.baselines import alphabeta, alphabeta_table, minimax


def test_minimax_visits_the_published_game_tree():
    """Tic-tac-toe's tree has 549,946 nodes: the root, four corners, four edges and the centre."""
    corner, edge, centre = (minimax(Board.from_moves(move)).nodes for move in ("a1", "b1", "b2"))
    assert 1 + 4 * corner + 4 * edge + centre == 549_946


@pytest.mark.parametrize("solver", [alphabeta, alphabeta_table])
def test_every_position_of_3x3(solver):
    values = suites.training_arrays(Board(), symmetric=True).value.tolist()
    assert [solver(board).value for board in suites.positions(Board(), symmetric=True)] == values


@pytest.mark.parametrize("rule", ["freestyle", "exact", "renju"])
def test_each_idea_saves_nodes_and_keeps_the_value(rule):
    rng, totals = random.Random(1), [0, 0, 0]
    for _ in range(15):
        board = crowded(rule, 6, rng)
        before, value = board.copy(), sign(best(model_of(board).scores()))
        for at, solver in enumerate([minimax, alphabeta, alphabeta_table]):
            result = solver(board)
            assert result.value == value and board == before
            totals[at] += result.nodes
    assert totals[0] > totals[1] > totals[2]
