"""Train the engine's networks from nothing but self-play.

Each generation plays with the networks of the one before. The first has the hand-made evaluation.
Everything is kept in FOLDER as soon as it is made, so the same command goes on after any stop.
Searches are limited by nodes and everything is seeded, so the number of processes does not matter.
"""

import argparse
import functools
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
from examples import ROLES, examples_of, joined

from tictactoe._kernel.network.nnue import Nnue, Weights
from tictactoe._search.networks import files_for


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


def as_bytes(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def play_task(networks, generation, seed):
    """`networks` has each role's file by name, or is empty for the hand-made evaluation."""

    @functools.cache
    def weights_for(rule):
        if not networks:
            return None
        return Weights(*(Nnue(networks[name]) for name in files_for(rule)))

    plies = games.play_games(weights_for, generation.games, generation.nodes, seed)
    return as_bytes(lambda file: np.save(file, plies))


def game_files(folder, plan, number):
    return [folder / str(number) / f"games-{task}.npy" for task in range(plan[number].tasks)]


def networks_of(folder, number):
    return {f"{role}.bin": (folder / str(number) / f"{role}.bin").read_bytes() for role in ROLES}


def play_generation(folder, plan, number, executor):
    networks = networks_of(folder, number - 1) if number else {}
    futures = {
        path: executor.submit(play_task, networks, plan[number], f"{number} {task}")
        for task, path in enumerate(game_files(folder, plan, number))
        if not path.exists()
    }
    for path, future in futures.items():
        save(path, future.result())


def fit_generation(folder, plan, number):
    import fitting  # Here, so that the processes that play need not load PyTorch.
    import torch
    from model import LineNetworks

    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(number)
    generation, model = plan[number], LineNetworks()
    if number:
        model.load_state_dict(torch.load(folder / str(number - 1) / "model.pt"))
    window = range(max(0, number + 1 - generation.window), number + 1)
    paths = [path for each in window for path in game_files(folder, plan, each)[1:]]
    examples = joined(examples_of(np.load(path)) for path in paths)
    kept_back = examples_of(np.load(game_files(folder, plan, number)[0]))
    before = fitting.mean_losses(model, kept_back)
    fitting.fit(model, examples, generation.passes, generation.rate, number)
    _, surprise, error = zip(before, fitting.mean_losses(model, kept_back), strict=True)
    print(
        f"{len(examples.positions):,} positions: "
        "squared error {:.4f} to {:.4f}, surprise {:.3f} to {:.3f}".format(*error, *surprise)
    )
    for role, name in enumerate(ROLES):
        save(folder / str(number) / f"{name}.bin", model.to_bytes(role))
    state = as_bytes(lambda file: torch.save(model.state_dict(), file))
    save(folder / str(number) / "model.pt", state)  # Last, as it marks the generation as done.


def train(folder, plan, executor):
    """Returns the last generation's files, by name. Any `concurrent.futures` executor will do."""
    started = time.monotonic()
    for number in range(len(plan)):
        if not (folder / str(number) / "model.pt").exists():
            play_generation(folder, plan, number, executor)
            fit_generation(folder, plan, number)
            print(f"generation {number} done after {time.monotonic() - started:.0f} s", flush=True)
    return networks_of(folder, len(plan) - 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the games and the generations")
    parser.add_argument("output", type=Path, help="a folder for the last generation's weights")
    parser.add_argument("--plan", type=Path, default=Path(__file__).with_name("plan.json"))
    parser.add_argument("--processes", type=int, default=os.cpu_count())
    args = parser.parse_args()
    plan = [Generation(**each) for each in json.loads(args.plan.read_text())]
    executor = ProcessPoolExecutor(args.processes, multiprocessing.get_context("spawn"))
    try:
        for name, data in train(args.folder, plan, executor).items():
            save(args.output / name, data)
    finally:
        executor.shutdown(cancel_futures=True)


if __name__ == "__main__":
    main()
