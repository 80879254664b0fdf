"""Self-play games of five in a row, as positions to fit weights on."""

import random

import numpy as np

from tictactoe import Board
from tictactoe._kernel.alphabeta.search import DECISIVE_SCORE, WIN_SCORE, AlphaBetaSearch
from tictactoe._kernel.base.limits import Limits
from tictactoe._kernel.base.table import TableMemory
from tictactoe._kernel.examples import combinations
from tictactoe._kernel.network.weights import Weights
from tictactoe._kernel.tactics.priors import Priors

MAX_PLIES = 140
MAX_CHOICES = 64
NO_MOVE = -1
MAX_CELLS = 400
SCORE_UNIT = 200  # A score is so many times the logarithm of the odds.
DECIDED_PLIES = 8  # A game ends once the search sees a win in fewer, as the rest teaches nothing.
SLIP_RATE = 0.06
SMOOTHING = 0.7  # How much of a position's target is that of the next position.

POSITION = np.dtype(
    [
        ("combinations", "<u2", (2, MAX_CELLS)),  # By cell, for the mover and then the opponent.
        ("choices", "<i2", MAX_CHOICES),  # The chosen cell first; NO_MOVE pads.
        ("recent", "<i2", 2),
        ("cols", "<i2"),
        ("score", "<i2"),
        ("outcome", "<f2"),  # The score to come, smoothed, as the mover's chance to win.
    ]
)


def opening(rng):
    """A few stones in a patch anywhere on the board, so that edges are learnt too."""
    side = rng.choice([15, 15, 20, 20, 12])
    board = Board(side)
    span = rng.choice([3, 4, 5, 6, 7, 9])
    top, left = rng.randrange(side - span + 1), rng.randrange(side - span + 1)
    for spot in rng.sample(range(span * span), rng.randint(2, 8)):
        board.push((top + spot // span, left + spot % span))
    return board


def chance(score):
    return 1 / (1 + np.exp(-np.clip(score, -3000, 3000) / SCORE_UNIT))


def play_game(weights, nodes, rng):
    board, table, rows = opening(rng), TableMemory(4 << 20), []
    while not board.is_over and len(board.moves) < MAX_PLIES:
        search = AlphaBetaSearch(board._snapshot(), table, weights, rng.getrandbits(64))
        if board.winning_moves() or board.winning_moves(board.turn.opponent):
            board.push(search.line[0])
            rows.append(None)
            continue
        search.run(Limits(nodes=nodes))
        row = np.zeros((), POSITION)
        row["combinations"] = np.frombuffer(combinations(board._snapshot()), np.uint16).reshape(
            2, -1
        )
        row["choices"] = (search.choices + [NO_MOVE] * MAX_CHOICES)[:MAX_CHOICES]
        row["recent"] = board.moves[:-3:-1]
        row["cols"], row["score"] = board.cols, search.score
        rows.append(row)
        if search.score > WIN_SCORE - DECIDED_PLIES:
            break
        # A slip now and then shows the weights the positions that a search must reject.
        slip = abs(search.score) < DECISIVE_SCORE and rng.random() < SLIP_RATE
        board.push(rng.choice(search.choices[:10]) if slip else search.line[0])
    ahead = None
    for row in reversed(rows):
        ahead = None if ahead is None else 1 - ahead
        if row is not None:
            now = chance(int(row["score"]))
            decided = ahead is None or abs(row["score"]) > DECISIVE_SCORE
            row["outcome"] = ahead = now if decided else now + SMOOTHING * (ahead - now)
    return [row for row in rows if row is not None]


def play_games(data, games, nodes, seed):
    """`data` is the content of a weights file, or None for the rule of thumb."""
    weights, rng = Weights(Priors(data)), random.Random(seed)
    return np.array([row for _ in range(games) for row in play_game(weights, nodes, rng)], POSITION)
