"""Runs each part of the kernel for a moment, as a workload that is short enough for valgrind."""

import contextlib
import itertools
import random
import sys
from pathlib import Path

import tictactoe as ttt
from tictactoe import mcts
from tictactoe.variants import Pente, TerniLapilli

sys.path.insert(0, str(Path(__file__).parents[1]))
from sampling import LARGE_SHAPES, crowded, melee, positions, skirmish


def main():
    rng = random.Random(1)
    boards = [
        *(skirmish(rng, *rng.choice([(15, 5, 14), (9, 4, 6), (12, 6, 20)])) for _ in range(12)),
        *itertools.islice(positions(1, 4, 26), 25),
        *itertools.islice(positions(2, 10, 90, LARGE_SHAPES), 8),
        *(melee(rule, rng, side=11, stones=18) for rule in ["exact", "renju"] * 4),
        *(crowded(rule, 12, rng) for rule in ["exact", "renju"] * 4),
        *(ttt.Board(*shape) for shape in [(3,), (5, 5, 4), (9,), (20,), (1, 20, 3)]),
    ]
    for board, threads in zip(boards, itertools.cycle([1, 1, 2])):
        with contextlib.suppress(ttt.LimitReached):
            ttt.Solver(threads=threads).solve(board, distance=True, nodes=4000)
    variants = [Pente.from_moves("j10 k10 k11 l10 l12 i9 m10"), Pente(), TerniLapilli()]
    for board, threads in zip(boards + variants, itertools.cycle([1, 2, 1])):
        for level in (1, 6, 10):
            ttt.Engine(level=level, seed=1, threads=threads).search(board, nodes=2500)
        ttt.perft(board, 2)
        ttt.playouts(board, 3, seed=1)
        for evaluate in (None, lambda planes, masks: (masks, [0] * len(masks))):
            mcts.search(board, evaluate, simulations=60, noise=0.25, seed=1)


if __name__ == "__main__":
    main()
