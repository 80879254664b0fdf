"""Fits the networks to examples."""

import ctypes
import functools
import math
import os
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from model import LAYERS, POOLED, WIDTH

from tictactoe._kernel import network

BATCH = 2048
PART = 250_000  # The examples that are in memory at a time.
WEIGHT_DECAY = 0.02
WARM_UP_STEPS = 60
MOMENTUM = 0.95
ADAM_STEP = 0.2  # The usual root mean square of Adam's step. Muon's is scaled to the same.

RESULT = np.dtype([("score", "f4"), ("surprise", "f4"), ("pooled", "f4", POOLED * WIDTH)])


class Shares(NamedTuple):
    """The weight of each loss."""

    entropy: float  # The score's cross-entropy.
    square: float  # Its squared error spends the network on close positions, which decide games.
    draw: float
    policy: float
    doubt: float
    # Near the limit of the engine's integers. A node's sum saturates there, but a message wraps.
    large_sum: float = 0
    large_message: float = 0
    # Some examples count more than others.
    by_gain: float = 0  # For the policy: 1 + by_gain * (the search's score - the network's).
    if_drawn: float = 1  # For the policy too, in a game that was drawn.
    by_doubt: float = 0  # For the score: 1 + by_doubt * (the network's doubt - the usual).


SHARES = Shares(
    entropy=0.25,
    square=2,
    draw=0.25,
    policy=0.06,
    doubt=0.05,
    large_sum=0.001,
    large_message=0.03,
    by_gain=14,
    if_drawn=0.2,
    by_doubt=0.3,
)


class Losses(NamedTuple):
    error: float  # The mean squared error of the expected score.
    surprise: float  # The cross-entropy of the best move.


@functools.cache
def library(*more_flags):
    """gradient.c, compiled for this machine."""
    with tempfile.TemporaryDirectory() as folder:
        built, source = Path(folder, "gradient.so"), Path(__file__).with_name("gradient.c")
        flags = ["-O3", "-march=native", "-ffast-math", "-shared", "-fPIC", "-I", *network.__path__]
        flags += more_flags
        if torch.backends.cpu.get_cpu_capability() == "AVX512":
            flags.append("-mprefer-vector-width=512")
        subprocess.run([os.environ.get("CC", "cc"), *flags, "-o", built, source, "-lm"], check=True)
        return ctypes.CDLL(built)


def address(array):
    return ctypes.c_void_p(array.data_ptr() if torch.is_tensor(array) else array.ctypes.data)


def run_batch(weights, positions, descriptions, gradient=None):
    """Return a result for each position. The gradient of their losses is added to `gradient`."""
    results = np.empty(len(positions), RESULT)
    arrays = descriptions, weights, np.array(SHARES, np.float32), results
    at_weights = None if gradient is None else address(gradient)
    library().run_batch(address(positions), len(positions), *map(address, arrays), at_weights)
    return results


def shuffled_batches(positions, rng):
    """One pass over the positions, in batches of one role each."""
    batches = []
    for role in np.unique(positions["role"]):
        own = rng.permutation(np.flatnonzero(positions["role"] == role))
        batches += np.array_split(own, math.ceil(len(own) / BATCH))
    return [positions[batches[number]] for number in rng.permutation(len(batches))]


class Orthogonal(torch.optim.Optimizer):
    """Muon, for stacks of matrices: each step is the momentum with its singular values made 1.

    Pooled vectors vary far more in some directions than in others, and Adam learns only those.
    """

    def __init__(self, parameters):
        super().__init__(parameters, {"lr": 0})

    @torch.no_grad()
    def step(self):
        rate = self.param_groups[0]["lr"]
        for matrices in self.param_groups[0]["params"]:
            if matrices.grad is not None:
                momentum = self.state[matrices].setdefault("momentum", torch.zeros_like(matrices))
                momentum.lerp_(matrices.grad, 1 - MOMENTUM)
                step = orthogonalised(matrices.grad.lerp(momentum, MOMENTUM))
                matrices.mul_(1 - rate * WEIGHT_DECAY)
                matrices.sub_(step, alpha=rate * ADAM_STEP * math.sqrt(max(matrices.shape[1:])))


def orthogonalised(matrices):
    """Nearly, by the Newton-Schulz iteration that Muon uses."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalised(matrices.mT).mT
    x = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(5):
        gram = x @ x.mT
        x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
    return x


def fit(model, games, passes, rate, seed):
    """The learning rate falls from `rate` to nothing."""
    rng, is_matrix = np.random.default_rng(seed), {id(model.shared[name]) for name in LAYERS}
    matrices = Orthogonal([each for each in model.parameters() if id(each) in is_matrix])
    tables = torch.optim.AdamW(
        [each for each in model.parameters() if id(each) not in is_matrix],
        betas=(0.9, 0.99),
        eps=1e-4,
        weight_decay=WEIGHT_DECAY,
        fused=True,
    )
    steps, done, total = 0, 0, passes * games.is_searched.sum()
    for _ in range(passes):
        for positions, descriptions in games.shuffled(PART, rng):
            for batch in shuffled_batches(positions, rng):
                role, steps, done = batch["role"][0], steps + 1, done + len(batch)
                weights = model.weights(role)
                gradient = torch.zeros_like(weights)
                results = run_batch(weights, batch, descriptions, gradient)
                model.zero_grad()
                weights.backward(gradient)
                share = min(steps / WARM_UP_STEPS, 1 - done / total)
                for optimiser in tables, matrices:
                    optimiser.param_groups[0]["lr"] = rate * share
                    optimiser.step()
                model.start_share *= 1 - rate * share * WEIGHT_DECAY
                model.move_centre(torch.from_numpy(results["pooled"].mean(0)))


@torch.no_grad()
def mean_losses(model, examples):
    errors, surprises = [], []
    for batch in shuffled_batches(examples.positions, np.random.default_rng(0)):
        results = run_batch(model.weights(batch["role"][0]), batch, examples.descriptions)
        errors.append(np.square(results["score"] - batch["score"]))
        surprises.append(results["surprise"][results["surprise"] >= 0])
    return Losses(*(float(np.concatenate(each).mean()) for each in (errors, surprises)))
