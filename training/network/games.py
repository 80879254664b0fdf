"""Self-play games, with the search's verdict on each position."""

import math
import random

import numpy as np
from starts import VARIANTS, start

from tictactoe import O, X
from tictactoe._kernel.alphabeta.search import DECISIVE_SCORE, WIN_SCORE, AlphaBetaSearch
from tictactoe._kernel.base.limits import Limits
from tictactoe._kernel.base.table import TableMemory

MAX_PLIES_FOR_SIX = 50  # After the start. Then the game counts as drawn.
START_NODES = 30
DECIDED_PLIES = 8  # A game ends once the search sees a win in fewer, as the rest teaches nothing.
# Most games end as drawn once so many scores in a row are dull. The rest show if that was right.
DULL_PLIES, DULL_SCORE, PLAYED_OUT_SHARE = 10, 12, 0.15
SLIP_RATE = 0.04
SLIP_CHOICES = 10
NOT_SEARCHED = -1

# One move of a game. The games of an array follow each other, and each starts at number 0.
PLY = np.dtype(
    [
        ("variant", "u1"),  # An index of VARIANTS.
        ("rows", "u1"),
        ("cols", "u1"),
        ("number", "<u2"),
        ("played", "<i2"),
        ("best", "<i2"),  # NOT_SEARCHED in the start, and for a block.
        ("score", "<i2"),
    ]
)


def searched(board, weights_for, table, nodes, rng):
    weights = weights_for(board)
    search = AlphaBetaSearch(board._snapshot(), table, weights, rng.getrandbits(64), any_win=True)
    search.run(Limits(nodes=nodes))
    return search


def is_open(board):
    return not board.is_over and not board.winning_moves() and any(map(board.can_win, (X, O)))


def play_game(weights_for, nodes, rng):
    table = TableMemory(1 << 20)
    board = start(lambda board: searched(board, weights_for, table, START_NODES, rng).score, rng)
    plies = [(move, NOT_SEARCHED, 0) for move in board.moves]
    last_ply = len(plies) + MAX_PLIES_FOR_SIX if board.k > 5 else math.inf
    dull, most_dull = 0, math.inf if rng.random() < PLAYED_OUT_SHARE else DULL_PLIES
    while is_open(board) and len(plies) < last_ply and dull < most_dull:
        if board.winning_moves(board.turn.opponent):
            plies.append((searched(board, weights_for, table, 1, rng).line[0], NOT_SEARCHED, 0))
        else:
            search = searched(board, weights_for, table, nodes, rng)
            # A slip now and then shows the network the positions that a search must reject.
            slips = abs(search.score) < DECISIVE_SCORE and rng.random() < SLIP_RATE
            best = search.line[0]
            played = rng.choice(search.choices[:SLIP_CHOICES]) if slips else best
            plies.append((played, best, search.score))
            dull = dull + 1 if abs(search.score) <= DULL_SCORE else 0
            if search.score > WIN_SCORE - DECIDED_PLIES:
                break
        board.push(plies[-1][0])
    settings = VARIANTS.index((board.rule, board.k)), board.rows, board.cols
    return [(*settings, number, *ply) for number, ply in enumerate(plies)]


def play_games(weights_for, games, nodes, seed):
    """`weights_for` gives the engine's weights for a board."""
    rng = random.Random(seed)
    return np.array([ply for _ in range(games) for ply in play_game(weights_for, nodes, rng)], PLY)
