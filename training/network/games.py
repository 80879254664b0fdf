"""Self-play games, with the search's verdict on each position."""

import math
import random

import numpy as np
from starts import VARIANTS, start

from tictactoe import O, X
from tictactoe._kernel.alphabeta.search import DECISIVE_SCORE, WIN_SCORE, AlphaBetaSearch
from tictactoe._kernel.base.limits import Limits
from tictactoe._kernel.base.table import TableMemory
from tictactoe._kernel.network.inference import Network, Weights
from tictactoe._search.networks import roles_for

MAX_PLIES_FOR_SIX = 50  # After the start. Then the game counts as drawn.
DECIDED_PLIES = 8  # A game ends once the search sees a win in fewer, as the rest teaches nothing.
# Most games end as drawn once so many scores in a row are dull. The rest show if that was right.
DULL_PLIES, DULL_SCORE, PLAYED_OUT_SHARE = 10, 12, 0.15
# A search mostly judges positions that follow a poor move, so the games need many of those. The
# side that stands better slips more, which keeps a game close. Each rate is for above some score.
SLIP_RATES = {30: 0.4, -60: 0.15, -math.inf: 0.04}
SLIP_CHOICES = 3, 5, 10  # A slip is one of so many of the best moves, but not the first.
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


def slip_rate(static_score):
    return next(rate for least, rate in SLIP_RATES.items() if static_score > least)


def is_open(board):
    return not board.is_over and not board.winning_moves() and any(map(board.can_win, (X, O)))


def loaded(files):
    return {role: Network(data) for role, data in files.items()}


class Searcher:
    """Searches one game. `networks` are by role. If there are none, the weighted sum judges."""

    def __init__(self, networks, rng):
        self.networks, self.rng, self.table = networks, rng, TableMemory(1 << 20)

    def new_search(self, board):
        """Until it is run, its score is the static one."""
        roles, seed = roles_for(board.rule, board.k), self.rng.getrandbits(64)
        weights = Weights(*(self.networks[role] for role in roles)) if self.networks else None
        return AlphaBetaSearch(board._snapshot(), self.table, weights, seed, any_win=True)

    def start(self):
        # Only static scores choose the positions. A choice by searches would bias their labels.
        return start(lambda board: self.new_search(board).score, self.rng)


def play_game(networks, nodes, rng):
    searcher = Searcher(networks, rng)
    board = searcher.start()
    plies = [(move, NOT_SEARCHED, 0) for move in board.moves]
    last_ply = len(plies) + MAX_PLIES_FOR_SIX if board.k > 5 else math.inf
    dull, most_dull = 0, math.inf if rng.random() < PLAYED_OUT_SHARE else DULL_PLIES
    while is_open(board) and len(plies) < last_ply and dull < most_dull:
        search = searcher.new_search(board)
        if board.winning_moves(board.turn.opponent):
            plies.append((search.line[0], NOT_SEARCHED, 0))
        else:
            slips = rng.random() < slip_rate(search.score)
            search.run(Limits(nodes=nodes))
            best, *others = search.choices[: rng.choice(SLIP_CHOICES)]
            can_slip = others and abs(search.score) < DECISIVE_SCORE
            played = rng.choice(others) if slips and can_slip else best
            plies.append((played, best, search.score))
            dull = dull + 1 if abs(search.score) <= DULL_SCORE else 0
            if search.score > WIN_SCORE - DECIDED_PLIES:
                break
        board.push(plies[-1][0])
    settings = VARIANTS.index((board.rule, board.k)), board.rows, board.cols
    return [(*settings, number, *ply) for number, ply in enumerate(plies)]


def play_games(files, games, nodes, seed):
    networks, rng = loaded(files), random.Random(seed)
    return np.array([ply for _ in range(games) for ply in play_game(networks, nodes, rng)], PLY)
