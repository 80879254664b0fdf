"""Samples positions from real searches, and measures what they and their moves cost to prove.

A search is paused at random, and the positions on its path are taken. So a position is drawn in
proportion to the work that lies below it. X is always the attacker.
"""

import math
import random
import time
from typing import NamedTuple

from tictactoe import Board, X
from tictactoe._kernel.base.limits import Limits
from tictactoe._kernel.base.outcome import Outcome
from tictactoe._kernel.base.table import TableMemory
from tictactoe._kernel.exact.line_game import LineGame
from tictactoe._search.provers import exact_search_for

# Rows, columns and k; the fewest and the most stones at a search's root; and the shape's weight.
SHAPES = [
    ((8, 8, 5), 1, 6, 4),
    ((7, 9, 5), 1, 6, 1),
    ((8, 9, 5), 1, 8, 2),
    ((9, 9, 5), 3, 9, 9),
    ((5, 13, 5), 0, 5, 0.7),
    ((6, 12, 5), 1, 7, 1),
    ((10, 10, 6), 0, 5, 0.7),
    ((10, 12, 6), 1, 9, 0.7),
    ((13, 13, 7), 1, 9, 0.2),
    ((4, 8, 4), 0, 3, 0.5),
    ((4, 11, 4), 0, 5, 1.5),
    ((5, 6, 4), 0, 3, 0.3),
]
# Long wins are found by the exact search only on these, and their labels come cheap.
STRIPS_OF_FOUR = [((4, 8, 4), 1, 3, 1), ((4, 9, 4), 1, 5, 2), ((4, 11, 4), 1, 5, 2)]
PAUSES, PAUSE_NODES = 8, 1500  # In one search.
DEAREST = 40_000  # The nodes of a position that is worth labelling.
USUAL_COST = 100  # A position that costs c times this is taken with odds of c ** -RARITY.
RARITY = 0.7
BEST_MOVES, OTHER_MOVES = 7, 2  # Those that the search ranks first, and some more at random.
CAP = 3  # A move is given up at this many times the cheapest so far.
WITHOUT_MOVES = 0.35  # The share that is kept of the positions whose moves have no costs.
FAILED, GIVEN_UP = math.inf, -1


class Example(NamedTuple):
    is_attacker_to_move: bool
    cells: int
    lines: list[tuple[int, bytes]]  # Each one's kind, and its gaps as numbers below `cells`.
    nodes: int
    attacker_wins: bool | None  # None if the search was given up at `nodes`.
    # Only if the mover succeeds. By a cell's number, in the search's order: nodes, FAILED or
    # GIVEN_UP.
    costs: dict[int, float]


def started(board, order):
    game = LineGame(board._snapshot(), board.turn is X)
    return exact_search_for(game)(game, TableMemory(16 << 20), order=order)


def run(search, nodes):
    """Return whether the attacker wins, or None if that is still open, and the nodes."""
    limits = Limits(None, nodes)
    outcome = search.run(limits)
    return None if outcome is Outcome.PAUSED else outcome is Outcome.PROVEN, limits.nodes


def ranked_moves(board, order):
    """Empty if the search settles the position without a move."""
    search, nodes = started(board, order), 1
    while not search.promising_moves and run(search, nodes)[0] is None:
        nodes *= 2
    return search.promising_moves


def random_root(shapes, order, rng):
    """O plays better than X, so that most of these are drawn."""
    shape, fewest, most, _ = rng.choices(shapes, [each[-1] for each in shapes])[0]
    board = Board(*shape)
    for _ in range(rng.randint(fewest, most)):
        if moves := ranked_moves(board, order):
            among = len(moves) if board.turn is X else min(len(moves), 5)
            board.push(moves[int(among * rng.random() ** 3)])
    return board


def move_costs(board, order, cheapest, rng):
    """The mover succeeds, as a search has shown in `cheapest` nodes."""
    moves, costs = ranked_moves(board, order), {}
    rest = moves[BEST_MOVES:]
    for move in moves[:BEST_MOVES] + rng.sample(rest, min(OTHER_MOVES, len(rest))):
        wins, nodes = run(started(board._after(move), order), CAP * cheapest + 8)
        if wins is (board.turn is X):
            costs[move], cheapest = nodes, min(cheapest, nodes)
        else:
            costs[move] = GIVEN_UP if wins is None else FAILED
    return costs if len(costs) > 1 and any(0 < each < FAILED for each in costs.values()) else {}


def examples_on(root, path, order, rng, seen):
    """From the deepest position upwards, for as long as they are cheap enough."""
    board = root.copy()
    for move in path:
        if not board.is_over:
            board.push(move)
    most, wins = int(min(USUAL_COST * (1 - rng.random()) ** (-1 / RARITY), DEAREST)), False
    while wins is not None and len(board.moves) > len(root.moves):
        if not board.is_over and board.key() not in seen:
            seen.add(board.key())
            search = started(board, order)
            wins, nodes = run(search, most)
            if inputs := search.network_inputs():
                (cells, lines), is_attacking = inputs, board.turn is X
                costs = move_costs(board, order, nodes, rng) if wins is is_attacking else {}
                costs = {cells.index(move): cost for move, cost in costs.items()}
                if costs or rng.random() < WITHOUT_MOVES:
                    yield Example(is_attacking, len(cells), lines, nodes, wins, costs)
        board.pop()


def examples(shapes, order, seconds, seed):
    """Label for `seconds` of this process's time."""
    rng, found, end = random.Random(seed), [], time.process_time() + seconds
    while time.process_time() < end:
        root, seen = random_root(shapes, order, rng), set()
        search = started(root, order)
        for _ in range(0 if root.is_over else PAUSES):
            if run(search, rng.randint(1, 2 * PAUSE_NODES))[0] is not None:
                break
            found += examples_on(root, search.moves_in_hand, order, rng, seen)
    return found
