"""Print the first openings of a file that the engine finds even, and that differ up to symmetry.

An opening that is won for one side splits its two games, whoever plays them. Run this under the
older of two engines that are to be compared, so that the newer has no say in its own test.
"""

import argparse
import itertools
from pathlib import Path

from tictactoe import Board, Engine, records

NODES = 5_000, 100_000  # The short search turns most openings down cheaply.
MARGIN = 50


def is_even(board):
    engine = Engine(book=False, memory_mb=16, seed=0)
    return all(abs(engine.search(board, nodes=nodes).score) <= MARGIN for nodes in NODES)


def balanced(path, empty):
    """Yield lines of the file, which has a list of moves on each."""
    lines = [line for line in path.read_text().splitlines() if line.strip()]
    games = records.read(path, board=empty)
    if len(lines) != len(games):
        raise SystemExit(f"{path} must have one opening on each line, and nothing else")
    seen = set()
    for line, record in zip(lines, games, strict=True):
        board = record.board
        position = board.key(symmetric=True)
        if position not in seen and is_even(board):
            seen.add(position)
            yield line


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openings", type=Path)
    parser.add_argument("--size", type=int, default=15)
    parser.add_argument("--rule", choices=["freestyle", "exact", "renju"], default="freestyle")
    parser.add_argument("--count", type=int, default=200)
    args = parser.parse_args()
    lines = balanced(args.openings, Board(args.size, rule=args.rule))
    print(*itertools.islice(lines, args.count), sep="\n")


if __name__ == "__main__":
    main()
