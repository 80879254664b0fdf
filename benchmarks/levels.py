"""Each level on the small boards, against a player who only wins and blocks."""

import argparse
import random
import time
from collections import Counter

from tictactoe import Board, O, X, best_move

BOARDS = {"3x3": Board(), "4x4k3": Board(4, k=3), "4x4": Board(4)}


def win_or_block(board, rng):
    blocks = board.winning_moves(board.turn.opponent)
    return rng.choice(board.winning_moves() or blocks or board.legal_moves())


def play(start, level, side, rng):
    board, seed = start.copy(), rng.getrandbits(64)
    while not board.is_over:
        is_ours = board.turn is side
        board.push(
            best_move(board, level=level, seed=seed) if is_ours else win_or_block(board, rng)
        )
    return board


def report(start, level, games, rng):
    """The level has each colour in turn."""
    results, openings, moves, started = Counter(), Counter(), 0, time.process_time()
    for side in [X, O] * (games // 2):
        end = play(start, level, side, rng)
        results[(end.winner or 0) * side] += 1
        moves += len(end.moves[side is O :: 2])
        if side is X:
            openings[end.moves[0]] += 1
    won, drawn, lost = (results[value] / results.total() for value in (1, 0, -1))
    print(
        f"{level:5} {won:6.1%} {drawn:6.1%} {lost:6.1%} {lost + drawn / 2:14.1%} "
        f"{max(openings.values()) / openings.total():18.0%} "
        f"{(time.process_time() - started) / moves * 1000:10.3f}",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", nargs="+", choices=BOARDS, default=list(BOARDS))
    parser.add_argument("--levels", type=int, nargs="+", default=range(11), metavar="LEVEL")
    parser.add_argument("--games", type=int, default=2000, help="for each level")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    for name in args.boards:
        print(f"{name}\nlevel    won  drawn   lost  other's score  commonest opening  ms a move")
        for level in args.levels:
            report(BOARDS[name], level, args.games, random.Random(f"{args.seed} {level}"))


if __name__ == "__main__":
    main()
