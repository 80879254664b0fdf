"""Plays X from the shipped books against several defenders, and exits with 1 unless X always wins.

Each move is made by a new engine with the default time, as `best_move` does. With `--cold`, X's
moves past the book come from a bare threat search instead, and its nodes are reported. That does
not depend on the machine or its load, and plays far more games.
"""

import argparse
import random
import sys
import time
from pathlib import Path

from tictactoe import Board, Engine, X, best_move
from tictactoe._kernel.base.limits import Limits
from tictactoe._kernel.base.outcome import Outcome
from tictactoe._kernel.base.table import TableMemory
from tictactoe._kernel.base.threads import SearchThreads
from tictactoe._search.engine_schedule import NODES_PAST_BOOK
from tictactoe._search.provers import ThreatProver, Workspace
from tictactoe.engine import _book


def at_random(board, rng):
    return rng.choice(board.winning_moves(X) or board.legal_moves())


def adjacent(board, rng):
    """Beside one of X's stones."""
    around = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1)]
    places = [board.coords(move) for move in board.moves[::2]]
    near = {(row + down, col + right) for row, col in places for down, right in around}
    free = [move for move in board.legal_moves() if board.coords(move) in near]
    return rng.choice(board.winning_moves(X) or free or board.legal_moves())


def plausible(board, rng):
    """One of the few moves that look best to the engine at a glance."""
    return rng.choice(Engine(memory_mb=1)._candidates(board)[:5])


def mixed(board, rng):
    """A far stone goes where the proof's own search never looked, so it is worth trying too."""
    is_forced = len(Engine(memory_mb=1)._candidates(board)) < 10
    return (plausible if is_forced or rng.random() < 0.7 else at_random)(board, rng)


def engine(board, rng):
    """Level 10, after a first move that varies the games."""
    if len(board.moves) == 1:
        return adjacent(board, rng)
    return best_move(board, time=None, nodes=10_000, seed=rng.getrandbits(32))


DEFENDERS = {each.__name__: each for each in (at_random, adjacent, plausible, mixed, engine)}


class TimedPlayer:
    def __init__(self):
        self.unproven, self.seconds = [], []

    def __call__(self, board, rng):
        started = time.process_time()
        result = Engine(seed=rng.getrandbits(32)).search(board)
        self.seconds.append(time.process_time() - started)
        if result.value != 1:
            self.unproven.append(board.to_string(moves=True))
        return result.move

    def __str__(self):
        return f"ms of processor a move: {spread([round(1000 * each) for each in self.seconds])}"


class ColdPlayer:
    def __init__(self):
        self.unproven, self.at_exit, self.later = [], [], []
        self.was_in_book = False

    def __call__(self, board, rng):
        advice = _book.advice(board, rng)
        assert advice is not None, f"the book has lost its own game: {board.moves}"
        was_in_book, self.was_in_book = self.was_in_book, advice.move is not None
        if advice.move is not None:
            return advice.move
        limits = Limits()
        space = Workspace(SearchThreads(1, limits), TableMemory(1 << 20))
        threats = ThreatProver(board, True, space)
        outcome = threats.run(NODES_PAST_BOOK)
        (self.at_exit if was_in_book else self.later).append(limits.nodes)
        if outcome is Outcome.PROVEN:
            return threats.move
        self.unproven.append(board.to_string(moves=True))
        return best_move(board)

    def __str__(self):
        return f"nodes at the exit: {spread(self.at_exit)}; later: {spread(self.later)}"


def spread(numbers):
    ordered = sorted(numbers) or [0]
    median, high = (ordered[len(ordered) * percent // 100] for percent in (50, 99))
    return f"median {median}, 99% {high}, most {ordered[-1]}"


def play(side, player, defender, rng):
    board = Board(side)
    while not board.is_over:
        board.push((player if board.turn is X else defender)(board, rng))
    return board


def main():
    shipped = sorted(int(path.name.partition("x")[0]) for path in Path(_book.FOLDER).glob("*.bin"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=shipped, choices=shipped)
    parser.add_argument("--defenders", nargs="+", default=list(DEFENDERS), choices=list(DEFENDERS))
    parser.add_argument("--games", type=int, default=100, help="for each size and defender")
    parser.add_argument("--cold", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    failures = 0
    for side in args.sizes:
        player, rng, won = ColdPlayer() if args.cold else TimedPlayer(), random.Random(args.seed), 0
        for name in args.defenders:
            for _ in range(args.games):
                board = play(side, player, DEFENDERS[name], rng)
                won += board.winner is X
                if board.winner is not X:
                    print(f"not won against {name}: {board.to_string(moves=True)}")
        for position in player.unproven:
            print(f"not proven: {position}")
        games = args.games * len(args.defenders)
        print(
            f"{side}×{side}: won {won} of {games}, {len(player.unproven)} moves unproven; {player}"
        )
        failures += games - won
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
