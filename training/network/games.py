"""Self-play games of five in a row, with the search's verdict on each position."""

import random

import numpy as np

from tictactoe import Board
from tictactoe._kernel.alphabeta.search import DECISIVE_SCORE, WIN_SCORE, AlphaBetaSearch
from tictactoe._kernel.base.limits import Limits
from tictactoe._kernel.base.table import TableMemory

RULES = ("freestyle", "exact", "renju")
# The rule, the side of the board, and their share of the games.
BOARDS = {
    ("freestyle", 15): 42,
    ("freestyle", 20): 14,
    ("freestyle", 12): 5,
    ("freestyle", 10): 4,
    ("freestyle", 8): 1,
    ("exact", 15): 14,
    ("exact", 20): 1,
    ("renju", 15): 23,
    ("renju", 20): 1,
}
MAX_PLIES = 120
OPENING_SPANS = (3, 4, 5, 6, 7, 9)
OPENING_NODES = 300
OPENING_MARGINS = (150, 150, 300, 600)  # An opening's score is within one of these.
DECIDED_PLIES = 8  # A game ends once the search sees a win in fewer, as the rest teaches nothing.
SLIP_RATE = 0.04
SLIP_CHOICES = 10
NOT_SEARCHED = -1

# One move of a game. The games of an array follow each other, and each starts at number 0.
PLY = np.dtype(
    [
        ("rule", "u1"),  # An index of RULES.
        ("side", "u1"),
        ("number", "<u2"),
        ("played", "<i2"),
        ("best", "<i2"),  # NOT_SEARCHED in the opening, and for a block.
        ("score", "<i2"),
    ]
)


def searched(board, weights, table, nodes, rng):
    search = AlphaBetaSearch(board._snapshot(), table, weights, rng.getrandbits(64))
    search.run(Limits(nodes=nodes))
    return search


def opening(rule, side, weights, table, rng):
    """A few stones in a patch anywhere on the board, so that edges are learnt too."""
    margin = rng.choice(OPENING_MARGINS)
    while True:
        board, span = Board(side, rule=rule), min(rng.choice(OPENING_SPANS), side)
        top, left = rng.randrange(side - span + 1), rng.randrange(side - span + 1)
        for spot in rng.sample(range(span * span), rng.randint(2, 8)):
            cell = (top + spot // span) * side + left + spot % span
            if board.is_legal(cell):
                board.push(cell)
        if abs(searched(board, weights, table, OPENING_NODES, rng).score) <= margin:
            return board


def play_game(weights_for, nodes, rng):
    rule, side = rng.choices(list(BOARDS), list(BOARDS.values()))[0]
    weights, table = weights_for(rule), TableMemory(4 << 20)
    board = opening(rule, side, weights, table, rng)
    plies = [(move, NOT_SEARCHED, 0) for move in board.moves]
    while not board.is_over and len(plies) < MAX_PLIES and not board.winning_moves():
        if board.winning_moves(board.turn.opponent):
            plies.append((searched(board, weights, table, 1, rng).line[0], NOT_SEARCHED, 0))
        else:
            search = searched(board, weights, table, nodes, rng)
            # A slip now and then shows the network the positions that a search must reject.
            slips = abs(search.score) < DECISIVE_SCORE and rng.random() < SLIP_RATE
            best = search.line[0]
            played = rng.choice(search.choices[:SLIP_CHOICES]) if slips else best
            plies.append((played, best, search.score))
            if search.score > WIN_SCORE - DECIDED_PLIES:
                break
        board.push(plies[-1][0])
    return [(RULES.index(rule), side, number, *ply) for number, ply in enumerate(plies)]


def play_games(weights_for, games, nodes, seed):
    """`weights_for` gives the engine's weights for a rule's name."""
    rng = random.Random(seed)
    return np.array([ply for _ in range(games) for ply in play_game(weights_for, nodes, rng)], PLY)
