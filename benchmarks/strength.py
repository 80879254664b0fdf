"""Matches: against a Gomocup engine, between levels, two threads against one, and random play."""

import argparse
import functools
import random
import statistics

from tictactoe import Board, O, X, records
from tictactoe.arena import Bot, match, openings
from tictactoe.gomocup import Brain


def at_random(board):
    return random.Random(board.to_string()).choice(board.legal_moves())


def mean_times(result):
    """Seconds a move for `a` and for `b`."""
    times = [[], []]
    for colour, record in zip(result.colours, result.records, strict=True):
        for ply, seconds in enumerate(record.times):
            if seconds is not None:
                times[(X, O)[ply % 2] is not colour].append(seconds)
    return map(statistics.fmean, times)


@functools.cache
def balanced_openings(size, rule, count, seed):
    return openings(Board(size, rule=rule), count, seed=seed)


def report(label, a, b, args):
    board = Board(args.size, rule=args.rule)
    starts = records.read(args.openings, board=board) if args.openings else None
    if starts is None and not args.swap2:
        starts = balanced_openings(args.size, args.rule, (args.games + 1) // 2, args.seed)
    options = {"games": args.games, "seed": args.seed, "swap2": args.swap2}
    result = match(a, b, board=board, openings=starts, **options)
    low, high = result.elo_interval
    print(
        f"{label}, {args.size}×{args.size}, {args.rule}: "
        f"+{result.wins} ={result.draws} -{result.losses}, "
        f"{result.score:.1%}, Elo {result.elo:+.0f} ({low:+.0f} to {high:+.0f}); "
        "{:.3f} s a move against {:.3f}; ".format(*mean_times(result))
        + f"forfeits {[(each.player, each.reason) for each in result.forfeits]}",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("question", choices=["peer", "levels", "threads", "random"])
    parser.add_argument("--size", type=int, default=15)
    parser.add_argument("--rule", choices=["freestyle", "exact", "renju"], default="freestyle")
    parser.add_argument("--swap2", action="store_true")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--openings", help="a file of move lists (default: from `arena.openings`)")
    parser.add_argument("--levels", type=int, nargs="+", default=range(2, 11), metavar="LEVEL")
    parser.add_argument("--time", type=float, default=0.1, help="ours, a move")
    parser.add_argument("--peer", help="a Gomocup engine's command")
    parser.add_argument("--peer-nodes", type=int, help="sent as INFO max_node")
    parser.add_argument("--peer-time", type=float, default=10)
    args = parser.parse_args()
    ours = Bot(time=args.time)
    if args.question == "peer":
        info = {"max_node": args.peer_nodes} if args.peer_nodes else {}
        limit = f"{args.peer_nodes:,} nodes" if args.peer_nodes else f"{args.peer_time} s"
        report(f"peer at {limit}", ours, Brain(args.peer, time=args.peer_time, info=info), args)
    elif args.question == "levels":
        for level in args.levels:
            pair = (ours if each == 10 else Bot(level=each) for each in (level, level - 1))
            report(f"level {level} against {level - 1}", *pair, args)
    elif args.question == "threads":
        report("two threads against one", Bot(time=args.time, threads=2), ours, args)
    else:
        report("random play", ours, at_random, args)


if __name__ == "__main__":
    main()
