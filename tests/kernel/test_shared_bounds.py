"""What threads pass to each other through a shared table.

The searches here run one after another, so that the results are the same each time.
"""

import random

from sampling import after, skirmish

from tictactoe import Board, solve
from tictactoe._kernel.alphabeta.search import DECISIVE_SCORE, WIN_SCORE, AlphaBetaSearch
from tictactoe._kernel.base.limits import Limits
from tictactoe._kernel.base.table import TableMemory
from tictactoe._search.networks import weights_for


def searched(board, table, depth, seed=0):
    search = AlphaBetaSearch(board._snapshot(), table, weights_for(board), seed)
    search.target, limits = depth, Limits()
    search.run(limits)
    return search, limits.nodes


def test_a_score_is_never_taken_from_another_size_or_rule():
    rng, shared = random.Random(1), TableMemory(1 << 20, shared=True)
    for _ in range(30):
        cells = rng.sample([(row, col) for row in range(6) for col in range(6)], 5)
        for side in 9, 15:
            for rule in "freestyle", "exact", "renju":
                board = Board.from_moves(cells, side, rule=rule)
                alone = searched(board, TableMemory(1 << 20), 0)[0].score
                assert [searched(board, shared, 0)[0].score for _ in range(2)] == [alone] * 2


def test_a_second_thread_does_not_search_the_failed_moves_again():
    """The table is too small to help, so only the shared bounds can.

    The depth is low, so that they all fit its cache. Deeper searches also differ more by chance.
    """
    rng, nodes = random.Random(1), {False: 0, True: 0}
    for board in [skirmish(rng, 15, 5, 5) for _ in range(60)]:
        for is_shared in nodes:
            table = TableMemory(0, is_shared)
            searched(board, table, 7)
            nodes[is_shared] += searched(board, table, 7, seed=1)[1]
    assert 1.5 * nodes[True] < nodes[False]


def test_a_win_that_is_seen_through_the_notes_of_other_positions_is_real():
    rng, wins = random.Random(2), 0
    for _ in range(60):
        game, table = [skirmish(rng, 6, 4, 4)], TableMemory(0, shared=True)
        while not game[-1].is_over:
            game.append(after(game[-1], searched(game[-1], TableMemory(0), 2)[0].line[0]))
        for board in reversed(game[:-1]):
            score = searched(board, table, 12)[0].score
            if score > DECISIVE_SCORE:
                truth = solve(board, distance=True)
                assert truth.value == 1 and truth.plies <= WIN_SCORE - score, board
                wins += 1
    assert wins > 100
