"""Independent boards on two threads against one. Only a Python without the GIL gains from it."""

import random
import sys
from concurrent.futures import ThreadPoolExecutor

from timing import compare, timed

from tictactoe import Board


def random_games(side, count):
    rng = random.Random(1)
    for _ in range(count):
        board = Board(side)
        while not board.is_over:
            moves = board.legal_moves()
            board.push(moves[int(rng.random() * len(moves))])


def trial(threads, side, count):
    def work():
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(random_games, [side] * 2, [count] * 2))

    return timed(work)


def main():
    print("The GIL is", "on" if getattr(sys, "_is_gil_enabled", lambda: True)() else "off")
    for side, count in [(3, 40_000), (15, 1200), (20, 500)]:
        label = f"{side}×{side}, two threads"
        compare(label, trial(2, side, count), "one", trial(1, side, count))


if __name__ == "__main__":
    main()
