"""Whether `arena.openings` are balanced: by a deeper search, and by the games played from them.

Random openings of the same kind, which no engine has chosen, stand beside them. Exits with 1 if
the chosen ones are not the more even.
"""

import argparse
import random
import statistics
import sys
import time

from tictactoe import Board, Engine, X
from tictactoe._search.random_moves import random_nearby_move
from tictactoe.arena import Bot, match, openings
from tictactoe.variants import Pente

BOARDS = {
    "15": Board(15),
    "20": Board(20),
    "9": Board(9),
    "6k4": Board(6, k=4),
    "pente": Pente(),
}
DEEPER_NODES = 200_000
PLAYING_NODES = 3000, 2000  # Unlike, so that the two games of a pair are.


def unchosen(board, count, rng):
    boards = [board.copy() for _ in range(count)]
    for opening in boards:
        for _ in range(rng.randint(3, 6)):
            opening.push(random_nearby_move(opening, rng))
    return boards


def measure(title, board, starts, seed):
    scores = [abs(Engine(seed=seed).search(each, nodes=DEEPER_NODES).score) for each in starts]
    a, b = (Bot(nodes=nodes, memory_mb=16) for nodes in PLAYING_NODES)
    result = match(a, b, board=board, games=2 * len(starts), seed=seed, openings=starts)
    winners = [record.board.winner for record in result.records]
    x_score = statistics.fmean(0.5 if winner is None else winner is X for winner in winners)
    pairs = zip(winners[::2], winners[1::2], strict=True)
    one_sided = statistics.fmean(first is second is not None for first, second in pairs)
    print(
        f"  {title}: median |score| {statistics.median(scores):.0f}, "
        f"{statistics.fmean(score <= 150 for score in scores):.0%} within 150; "
        f"X scores {x_score:.0%}, {result.draws / len(winners):.0%} drawn, "
        f"one colour wins both games in {one_sided:.0%}",
        flush=True,
    )
    return one_sided


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=BOARDS)
    parser.add_argument("--count", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    passed = True
    for name in [args.only] if args.only else BOARDS:
        board, started = BOARDS[name], time.process_time()
        chosen = openings(board, args.count, seed=args.seed)
        print(f"{name}: {(time.process_time() - started) / args.count:.2f} s an opening")
        others = unchosen(board, args.count, random.Random(args.seed))
        one_sided = measure("balanced", board, chosen, args.seed)
        passed &= one_sided < measure("random", board, others, args.seed)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
