"""Train the engine's networks from nothing but self-play.

Each generation plays with the networks of the one before, and goes on from their weights. The first
starts from the shipped networks, or with --from-nothing from the hand-made evaluation.
Everything is kept in FOLDER as soon as it is made, so the same command goes on after any stop.
Searches are limited by nodes and everything is seeded, so the number of processes does not matter.
"""

import argparse
import io
import json
import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import games
import numpy as np
from examples import Games

from tictactoe._search import weights
from tictactoe._search.networks import ROLES


class Generation(NamedTuple):
    tasks: int
    games: int  # In each task. The first task's are kept back, to measure the fit by.
    nodes: int  # For each move.
    window: int  # The number of generations whose games are fitted on, this one included.
    passes: int  # Over those games.
    rate: float  # The first learning rate.


def save(path, data):
    """In two steps, so that a stop leaves no half of a file."""
    draft = path.with_suffix(".draft")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft.write_bytes(data)
    os.replace(draft, path)


def play_task(networks, generation, seed):
    file = io.BytesIO()
    np.save(file, games.play_games(networks, generation.games, generation.nodes, seed))
    return file.getvalue()


def game_files(folder, plan, number):
    return [folder / str(number) / f"games-{task}.npy" for task in range(plan[number].tasks)]


def network_files(folder):
    return {role: folder / f"{role}.bin" for role in ROLES}


def read_networks(folder):
    return {role: path.read_bytes() for role, path in network_files(Path(folder)).items()}


def play_generation(networks, folder, plan, number, executor):
    futures = {
        path: executor.submit(play_task, networks, plan[number], f"{number} {task}")
        for task, path in enumerate(game_files(folder, plan, number))
        if not path.exists()
    }
    for path, future in futures.items():
        save(path, future.result())


def fit_generation(networks, folder, plan, number):
    """Return the new networks."""
    import fitting  # Here, so that the processes that play need not load PyTorch.
    import torch
    from model import Networks

    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(number)
    generation, model = plan[number], Networks(networks)
    window = range(max(0, number + 1 - generation.window), number + 1)
    paths = [path for each in window for path in game_files(folder, plan, each)[1:]]
    played = Games(np.concatenate([np.load(path) for path in paths]))
    kept_back = Games(np.load(game_files(folder, plan, number)[0])).all_examples()
    before = fitting.mean_losses(model, kept_back)
    fitting.fit(model, played, generation.passes, generation.rate, number)
    after = fitting.mean_losses(model, kept_back)
    print(
        f"{played.is_searched.sum():,} positions: "
        f"squared error {before.error:.4f} to {after.error:.4f}, "
        f"surprise {before.surprise:.3f} to {after.surprise:.3f}"
    )
    return model.files()


def train(networks, folder, plan, executor):
    """Return the last generation's networks. Any `concurrent.futures` executor will do."""
    started = time.monotonic()
    for number in range(len(plan)):
        paths = network_files(folder / str(number))
        if not all(path.exists() for path in paths.values()):
            play_generation(networks, folder, plan, number, executor)
            for role, data in fit_generation(networks, folder, plan, number).items():
                save(paths[role], data)
            print(f"generation {number} done after {time.monotonic() - started:.0f} s", flush=True)
        networks = read_networks(folder / str(number))
    return networks


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the games and the generations")
    parser.add_argument("output", type=Path, help="a folder for the last generation's weights")
    parser.add_argument("--plan", type=Path, default=Path(__file__).with_name("plan.json"))
    parser.add_argument("--processes", type=int, default=os.cpu_count())
    parser.add_argument("--from-nothing", action="store_true", help="ignore the shipped networks")
    args = parser.parse_args()
    shipped = {} if args.from_nothing else {role: weights.read(f"{role}.bin") for role in ROLES}
    plan = [Generation(**each) for each in json.loads(args.plan.read_text())]
    executor = ProcessPoolExecutor(args.processes, multiprocessing.get_context("spawn"))
    try:
        for role, data in train(shipped, args.folder, plan, executor).items():
            save(network_files(args.output)[role], data)
    finally:
        executor.shutdown(cancel_futures=True)


if __name__ == "__main__":
    main()
