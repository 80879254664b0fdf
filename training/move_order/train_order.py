"""Makes the network that orders the exact search's moves, from the costs of our own proofs.

Each generation labels positions with the last one's network, and fits the next to all labels.
The folder keeps each finished step, so the same command goes on from there.
"""

import argparse
import functools
import math
import pickle
import statistics
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import labels
import torch
from order_model import OrderModel, cost_error, first_choice_cost, fit, regrets_of

from tictactoe._kernel.exact.move_order import MoveOrder

SHARD_SECONDS = 60
# By generation: the shapes, the shards of labels, and the seconds of fitting.
PLAN = [(labels.SHAPES, 2, 100), (labels.SHAPES, 8, 200), (labels.STRIPS_OF_FOUR, 4, 300)]
HELD_OUT = 1500  # The last examples of the latest generation.


def label_shard(shapes, weights, path, seed):
    if not path.exists():
        order = None if weights is None else MoveOrder(weights)
        draft = path.with_suffix(".draft")
        draft.write_bytes(pickle.dumps(labels.examples(shapes, order, SHARD_SECONDS, seed)))
        draft.replace(path)
    return pickle.loads(path.read_bytes())


def report(model, examples):
    for role, is_attacker in ("defender", False), ("attacker", True):
        own = [each for each in examples if each.costs and each.is_attacker_to_move == is_attacker]
        before = statistics.fmean(next(iter(regrets_of(each).values())) for each in own)
        print(
            f"  the {role}'s first move cost {math.exp(before):.2f} times the cheapest, and now "
            f"{first_choice_cost(model, own):.2f}"
        )
    print(f"  a guess at a cost is off by {cost_error(model, examples):.2f} times", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--generations", type=int, default=len(PLAN))
    parser.add_argument("--output", type=Path, help="where the last network goes")
    parser.add_argument("--jobs", type=int, help="processes that label; one for each core")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)  # The batches are too small for more.
    model, weights, examples = OrderModel(), None, []
    for generation, (shapes, shards, seconds) in enumerate(PLAN[: args.generations]):
        paths = [args.folder / f"labels-{generation}-{shard}.pickle" for shard in range(shards)]
        seeds = [1000 * generation + shard for shard in range(shards)]
        with ProcessPoolExecutor(args.jobs) as pool:
            for shard in pool.map(functools.partial(label_shard, shapes, weights), paths, seeds):
                examples += shard
        stored, held_out = args.folder / f"model-{generation}.pt", examples[-HELD_OUT:]
        if stored.exists():
            model.load_state_dict(torch.load(stored))
        else:
            fit(model, examples[:-HELD_OUT], seconds)
            torch.save(model.state_dict(), stored)
        weights = model.to_bytes()
        (args.folder / f"order-{generation}.bin").write_bytes(weights)
        print(f"generation {generation}: {len(examples):,} examples")
        report(model, held_out)
    if args.output:
        args.output.write_bytes(weights)


if __name__ == "__main__":
    main()
