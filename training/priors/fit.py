"""Fit the pattern network of tictactoe/_search/priors.bin from nothing but self-play.

Each generation plays with the weights of the one before, and the first with the rule of thumb.
Searches are limited by nodes and everything is seeded, so the number of processes does not matter.
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import model
import numpy as np
import scipy.sparse as sparse
import selfplay

# Games, and nodes a move.
GENERATIONS = [(2000, 600), (3000, 1000), (5000, 1500), (12_000, 2500), (26_000, 3500)]
WINDOW = 3  # So many of the latest generations are fitted on.
GAMES_PER_TASK = 100


def gather(data, nodes, seed):
    positions = selfplay.play_games(data, GAMES_PER_TASK, nodes, seed)
    return (
        model.count_combinations(positions),
        positions["outcome"].astype(np.float32),
        *model.describe_choices(positions),
    )


def fit(parts, seed):
    counts, targets, terms, exists = zip(*parts, strict=True)
    rng = np.random.default_rng(seed)
    net, error = model.fit_evaluation(
        sparse.vstack(counts, "csr"), np.concatenate(targets), 12, rng
    )
    priors, surprise = model.fit_priors(np.concatenate(terms), np.concatenate(exists), 3, rng)
    print(f"{sum(map(len, targets)):,} positions, error {error:.4f}, surprise {surprise:.3f}")
    return model.to_bytes(net, priors)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="rewritten after each generation")
    parser.add_argument("--processes", type=int, default=2)
    args = parser.parse_args()
    data, window, started = None, [], time.monotonic()
    with ProcessPoolExecutor(args.processes) as pool:
        for number, (games, nodes) in enumerate(GENERATIONS):
            seeds = range(number * 10_000, number * 10_000 + games // GAMES_PER_TASK)
            tasks = [pool.submit(gather, data, nodes, seed) for seed in seeds]
            window = [*window[1 - WINDOW :], [task.result() for task in tasks]]
            data = fit([part for parts in window for part in parts], number)
            args.output.write_bytes(data)
            print(f"generation {number} done after {time.monotonic() - started:.0f} s", flush=True)


if __name__ == "__main__":
    main()
