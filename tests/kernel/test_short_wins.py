"""The search for short wins: its cuts against itself without them, and that against minimax."""

import itertools
import random
from collections import Counter

import pytest
from reference import best, model_of
from sampling import after, crowded, melee, positions, skirmish

from tictactoe import Board, solve
from tictactoe._kernel.base.limits import Limits
from tictactoe._kernel.base.outcome import Outcome
from tictactoe._kernel.base.table import TableMemory
from tictactoe._kernel.threats.short_wins import ShortWinSearch

RULES = ["freestyle", "exact", "renju"]


def wins_within(board, plies, by_mover=True, prunes=True):
    """Returns the answer, the mover's move if it succeeds, and the nodes."""
    search = ShortWinSearch(board._snapshot(), by_mover, TableMemory(1 << 20), prunes)
    limits = Limits()
    return search.run(limits, plies) is Outcome.PROVEN, search.move, limits.nodes


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("prunes", [False, True])
def test_every_length_against_minimax(rule, prunes):
    rng = random.Random(1)
    boards = (crowded(rule, rng.randint(3, 7), rng) for _ in itertools.count())
    for board in itertools.islice(positions(1, 3, 7) if rule == "freestyle" else boards, 60):
        scores = model_of(board).scores()
        for plies, by_mover in itertools.product(range(1, 9), (True, False)):
            side = 1 if by_mover else -1
            wins, move, _ = wins_within(board, plies, by_mover, prunes)
            assert wins == (0 < side * best(scores) <= plies), board
            if move is not None:
                assert (0 < side * scores[move] <= plies) == by_mover, board


def open_positions(rule, rng):
    """The mover has no win in three plies, so that the cuts for five and seven decide."""
    while True:
        if rule == "freestyle" and rng.random() < 0.3:
            board = skirmish(rng, *rng.choice([(8, 4, 5), (10, 6, 24)]))
        else:
            board = melee(rule, rng, 10, rng.choice([5, 7]), rng.randint(5, 16))
        if not wins_within(board, 3, prunes=False)[0]:
            yield board


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(("plies", "count"), [(5, 1500), (7, 100)])
def test_the_cuts_change_no_answer(rule, plies, count):
    answers, fired = Counter(), 0
    for board in itertools.islice(open_positions(rule, random.Random(plies)), count):
        wins, _, nodes = wins_within(board, plies)
        plain_wins, _, plain_nodes = wins_within(board, plies, prunes=False)
        assert wins == plain_wins, board
        answers[wins] += 1
        fired += nodes < plain_nodes
    assert min(answers[True], answers[False]) > count / 40 and fired > count / 3


def test_a_block_may_leave_two_double_fours_standing():
    board = Board.from_moves("c3 m1 d3 m2 e3 m3 c9 a15 d9 c15 e9 m4", 15)
    assert [wins_within(board, plies)[0] for plies in (3, 5)] == [False, True]


@pytest.mark.parametrize("rule", RULES)
def test_the_distance_on_an_open_board_falls_by_one_with_each_best_move(rule):
    board = Board.from_moves("h8 a1 i9 a15 j8 o1", 15, rule=rule)
    lengths = []
    while not board.is_over:
        solution = solve(board, distance=True, nodes=20_000_000)
        lengths.append(solution.plies)
        board = after(board, solution.move)
    assert lengths == list(range(lengths[0], 0, -1)) and lengths[0] >= 7
