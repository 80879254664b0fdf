"""Match two sets of networks at equal nodes, from the kinds of start that training uses.

A fit with smaller errors may well play worse, so a match decides which weights are shipped.
Only five in a row is played, since nearly all even games of six are drawn.
"""

import argparse
import functools
import os
import random
from concurrent.futures import ProcessPoolExecutor

from games import DECIDED_PLIES, Searcher, is_open, loaded
from train import read_networks

from tictactoe._kernel.alphabeta.search import WIN_SCORE
from tictactoe._kernel.base.limits import Limits
from tictactoe._search.networks import is_trained
from tictactoe.arena import MatchResult

MARGIN = 100  # A start with a larger static score mostly splits its two games.
MAX_PLIES = 160  # Then the game counts as drawn.
PAIRS_PER_TASK = 20


def even_start(networks, rng):
    while True:
        judge = Searcher(networks, rng)
        board = judge.start()
        if is_trained(board) and is_open(board) and abs(judge.new_search(board).score) <= MARGIN:
            return board


def play(board, first, second, nodes, rng):
    """Return the score of the networks that move first."""
    searchers = Searcher(first, rng), Searcher(second, rng)
    for ply in range(MAX_PLIES - len(board.moves)):
        if not is_open(board):
            return 1 - ply % 2 if board.winning_moves() else 0.5
        search = searchers[ply % 2].new_search(board)
        search.run(Limits(nodes=nodes))
        if search.score > WIN_SCORE - DECIDED_PLIES:
            return 1 - ply % 2
        board.push(search.line[0])
    return 0.5


def play_task(new, old, nodes, seed):
    """Return the scores of `new`, which has each colour in turn."""
    new, old, rng, scores = loaded(new), loaded(old), random.Random(seed), []
    for _ in range(PAIRS_PER_TASK):
        board = even_start(old, rng)
        scores.append(play(board.copy(), new, old, nodes, rng))
        scores.append(1 - play(board, old, new, nodes, rng))
    return scores


def compare(new, old, games, nodes, executor):
    """`new` and `old` have each role's file. The games are rounded up to whole tasks."""
    seeds = range(0, games, 2 * PAIRS_PER_TASK)
    tasks = executor.map(functools.partial(play_task, new, old, nodes), seeds)
    return MatchResult([score for scores in tasks for score in scores], [], [])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("new", type=read_networks, help="a folder of weights")
    parser.add_argument("old", type=read_networks, help="another")
    parser.add_argument("--games", type=int, default=4000)
    parser.add_argument("--nodes", type=int, default=1500, help="for each move")
    parser.add_argument("--processes", type=int, default=os.cpu_count())
    args = parser.parse_args()
    with ProcessPoolExecutor(args.processes) as executor:
        result = compare(args.new, args.old, args.games, args.nodes, executor)
    low, high = result.elo_interval
    print(
        f"+{result.wins} ={result.draws} -{result.losses}: "
        f"Elo {result.elo:+.0f} ({low:+.0f} to {high:+.0f})"
    )


if __name__ == "__main__":
    main()
