"""Estimates what the proof of a draw will cost, by sampling its tree (Knuth's method).

A sample goes down from the root until one search settles the position. The defender plays the
network's first choice. The attacker's move is drawn in proportion to what the network expects it to
cost, and the search's cost is divided by the chance of the path. That leaves out the moves that
zones and the table spare, and also those that the defender tries in vain.
"""

import argparse
import random
import statistics
import time

from tictactoe import Board
from tictactoe._kernel.base.limits import Limits
from tictactoe._kernel.base.outcome import Outcome
from tictactoe._kernel.base.table import TableMemory
from tictactoe._kernel.base.threads import SearchThreads
from tictactoe._search.costs import FIRST_EXACT_NODES
from tictactoe._search.provers import ExactProver, Workspace, expected_nodes

SEARCH_NODES = 150_000


def started(board, attacker):
    space = Workspace(SearchThreads(1, Limits()), TableMemory(64 << 20))
    prover = ExactProver(board, board.turn is attacker, space, unrated_nodes=0)
    return prover, prover.run(FIRST_EXACT_NODES)


def sample(board, attacker, rng):
    """Return the estimated seconds, the last position, and how its search ended."""
    chance = 1.0
    while True:
        began = time.process_time()
        prover, outcome = started(board, attacker)
        if board.turn is not attacker and (prover.expected_nodes or 0) < 4 * SEARCH_NODES:
            outcome = prover.run(SEARCH_NODES)
        if outcome is not Outcome.PAUSED:
            return (time.process_time() - began) / chance, board, outcome
        if board.turn is not attacker:
            board = board._after(prover.promising_moves()[0])
            continue
        children = map(board._after, board.legal_moves())
        children = list({child.key(symmetric=True): child for child in children}.values())
        weights = [expected_nodes(child, False) for child in children]
        place = rng.choices(range(len(children)), weights)[0]
        board, chance = children[place], chance * weights[place] / sum(weights)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", type=int, nargs=3, metavar=("ROWS", "COLS", "K"))
    parser.add_argument("--samples", type=int, default=100)
    args = parser.parse_args()
    root, rng, estimates = Board(*args.shape), random.Random(0), []
    for _ in range(args.samples):
        seconds, board, outcome = sample(root, root.turn, rng)
        estimates.append(seconds)
        remark = ": the attacker wins here" if outcome is Outcome.PROVEN else ""
        print(f"{seconds:12,.0f} s by {' '.join(map(board.name, board.moves))}{remark}", flush=True)
    error = statistics.stdev(estimates) / len(estimates) ** 0.5
    print(f"{statistics.fmean(estimates):,.0f} s, with a standard error of {error:,.0f} s")


if __name__ == "__main__":
    main()
