"""Samples the defender's choices from real searches, and measures what each move's proof costs.

A search is paused at random, and the positions on its path are taken. So a position is drawn in
proportion to the work that lies below it.
"""

import math
import random
import time
from typing import NamedTuple

from tictactoe import Board, X, best_move
from tictactoe._kernel.base.limits import Limits
from tictactoe._kernel.base.outcome import Outcome
from tictactoe._kernel.base.table import TableMemory
from tictactoe._kernel.exact.line_game import LineGame
from tictactoe._search.provers import exact_search_for

# Rows, columns and k; the fewest and the most stones at a search's root; and the shape's weight.
SHAPES = [
    ((8, 8, 5), 1, 8, 6),
    ((7, 9, 5), 1, 8, 2),
    ((8, 9, 5), 3, 11, 3),
    ((9, 9, 5), 5, 14, 4),
    ((10, 10, 6), 1, 12, 2),
    ((9, 11, 6), 1, 10, 1),
    ((12, 12, 7), 3, 14, 0.5),
    ((4, 8, 4), 1, 4, 0.3),
]
STRIPS = [
    ((5, 11, 5), 0, 4, 2),
    ((5, 13, 5), 0, 6, 1),
    ((6, 10, 5), 0, 6, 2),
    ((6, 12, 5), 2, 8, 1),
]
PAUSES, PAUSE_NODES = 12, 2500  # In one search.
CHEAPEST, DEAREST = 6, 30_000  # The nodes of a position that is worth labelling.
USUAL_COST = 150  # A position that costs c times this is taken with odds of c ** -RARITY.
RARITY = 0.75
BEST_MOVES, OTHER_MOVES = 9, 3  # Those that the search ranks first, and some more at random.
CAP = 3  # A move is given up at this many times the cheapest so far.
LOST, GIVEN_UP = math.inf, -1


class Example(NamedTuple):
    cells: int
    lines: list[tuple[int, bytes]]  # Each one's kind, and its gaps as numbers below `cells`.
    costs: dict[int, float]  # By such a number: nodes, LOST or GIVEN_UP. The search's order.


def started(board, order, is_attacker_to_move):
    game = LineGame(board._snapshot(), is_attacker_to_move)
    return exact_search_for(game)(game, TableMemory(16 << 20), order=order)


def run(search, nodes):
    """Return the nodes of the defender's proof, LOST or GIVEN_UP."""
    limits = Limits(None, nodes)
    limits.begin_slice()
    costs = {Outcome.DISPROVEN: None, Outcome.PROVEN: LOST, Outcome.PAUSED: GIVEN_UP}
    return costs[search.run(limits)] or limits.nodes


def random_root(shapes, rng):
    """X attacks. O plays well, so that most of these are drawn."""
    shape, fewest, most, _ = rng.choices(shapes, [each[-1] for each in shapes])[0]
    board = Board(*shape)
    for _ in range(rng.randint(fewest, most)):
        if not board.is_over:
            is_random = rng.random() < (0.4 if board.turn is X else 0.1)
            move = best_move(board, level=6, seed=rng.getrandbits(32))
            board.push(rng.choice(board.legal_moves()) if is_random else move)
    return board


def labelled(board, order, cost, rng):
    """O is to move, and the search has proven in `cost` nodes that it holds."""
    search = started(board, order, False)
    run(search, 1)
    moves, inputs = search.promising_moves, search.network_inputs()
    if inputs is None or len(moves) < 3:
        return None
    (cells, lines), rest = inputs, moves[BEST_MOVES:]
    costs = {}
    for move in moves[:BEST_MOVES] + rng.sample(rest, min(OTHER_MOVES, len(rest))):
        child = board._after(move)
        found = costs[cells.index(move)] = run(started(child, order, True), CAP * cost + 8)
        cost = min(cost, found) if found > 0 else cost
    is_held = any(0 < each < LOST for each in costs.values())
    return Example(len(cells), lines, costs) if is_held else None


def examples_on(root, path, order, rng, seen):
    """From the deepest choice upwards, for as long as they are cheap enough."""
    board = root.copy()
    for move in path:
        if not board.is_over:
            board.push(move)
    most = int(min(USUAL_COST * (1 - rng.random()) ** (-1 / RARITY), DEAREST))
    while len(board.moves) > len(root.moves):
        board.pop()
        if board.turn is X or board.key() in seen:
            continue
        cost = run(started(board, order, False), most)
        if cost == GIVEN_UP:
            return
        seen.add(board.key())
        if CHEAPEST <= cost < LOST and (example := labelled(board, order, cost, rng)):
            yield example


def examples(shapes, order, seconds, seed):
    """Label for so many seconds of this process's time."""
    rng, found, end = random.Random(seed), [], time.process_time() + seconds
    while time.process_time() < end:
        root, seen = random_root(shapes, rng), set()
        if root.is_over:
            continue
        search = started(root, order, root.turn is X)
        for _ in range(PAUSES):
            if run(search, rng.randint(1, 2 * PAUSE_NODES)) != GIVEN_UP:
                break
            found += examples_on(root, search.moves_in_hand, order, rng, seen)
    return found
