"""The network of `_kernel/exact/move_order.pxd` in floats, its fitting, and its weights file."""

import math
import random
import time

import numpy as np
import torch
from labels import GIVEN_UP, LOST
from torch import nn

from tictactoe._kernel.exact.move_order import FORMAT

CHANNELS, ROUNDS, KINDS = FORMAT.sizes
KINDS_BY_SIZE = 16  # Lines of one role and size share a base, so that a rare kind starts well.
MATRICES = ("to_line", "from_lines", "own", "whole")
UNIT, MATRIX_UNIT = 256, 32768
BATCH = 96
LEARNING_RATE = 6e-3
# A move's regret is the logarithm of its cost over the cheapest move's. These have no cost.
REGRETS = {GIVEN_UP: math.log(7), LOST: math.log(30)}
SHARPNESS = 2.5  # The target's odds fall as exp(-SHARPNESS * regret).


def parameter(*shape, scale):
    return nn.Parameter(torch.randn(*shape) * scale)


class Kinds(nn.Module):
    def __init__(self):
        super().__init__()
        self.base = parameter(KINDS_BY_SIZE, CHANNELS, scale=0.15)
        self.extra = parameter(KINDS, CHANNELS, scale=0.02)

    def table(self):
        return self.base.repeat_interleave(KINDS // KINDS_BY_SIZE, 0) + self.extra

    def forward(self, kinds):
        return nn.functional.embedding(kinds, self.table())


class Round(nn.Module):
    def __init__(self):
        super().__init__()
        self.kinds, self.bias = Kinds(), parameter(CHANNELS, scale=0.01)
        for name in MATRICES:
            setattr(self, name, parameter(CHANNELS, CHANNELS, scale=0.08))

    def forward(self, cells, gaps, kinds):
        lines = (self.kinds(kinds) + gaps @ (cells @ self.to_line)).relu() / 4
        common = self.bias + cells.sum(1, keepdim=True) / 64 @ self.whole
        return (gaps.mT @ lines @ self.from_lines + cells @ self.own + common).relu()


class OrderModel(nn.Module):
    def __init__(self):
        super().__init__()
        self.kinds, self.bias = Kinds(), parameter(CHANNELS, scale=0.1)
        self.rounds = nn.ModuleList(Round() for _ in range(ROUNDS))
        self.rating = parameter(CHANNELS, scale=0.05)

    def forward(self, gaps, kinds):
        """`gaps` is (positions, lines, cells), and padded with zeros."""
        is_live = gaps.amax(1)[..., None]
        cells = (self.bias + gaps.mT @ self.kinds(kinds)).relu() * is_live
        for layer in self.rounds:
            cells = cells + layer(cells, gaps, kinds) * is_live
        return cells @ self.rating

    def matrices(self):
        return [getattr(layer, name) for layer in self.rounds for name in MATRICES]

    def to_bytes(self):
        parts = [self.kinds.table() * UNIT, self.bias * UNIT]
        for layer in self.rounds:
            matrices = [getattr(layer, name) * MATRIX_UNIT for name in MATRICES]
            parts += [layer.kinds.table() * UNIT, *matrices, layer.bias * UNIT]
        numbers = torch.cat([part.detach().flatten() for part in [*parts, self.rating * UNIT]])
        return FORMAT.pack(numbers.round().clamp(-32767, 32767).numpy().astype("<i2").tobytes())


def regrets_of(example):
    cheapest = min(cost for cost in example.costs.values() if cost > 0)
    return {
        cell: REGRETS.get(cost) or min(math.log((cost + 2) / (cheapest + 2)), REGRETS[LOST])
        for cell, cost in example.costs.items()
    }


def batch_of(examples):
    """The inputs, and each cell's regret, which is NaN where it was not measured."""
    lines, cells = max(len(each.lines) for each in examples), max(each.cells for each in examples)
    gaps = np.zeros((len(examples), lines, cells), np.uint8)
    kinds = np.zeros((len(examples), lines), np.int64)
    regrets = np.full((len(examples), cells), np.nan, np.float32)
    for row, example in enumerate(examples):
        own_kinds, own_gaps = zip(*example.lines, strict=True)
        owners = np.repeat(np.arange(len(own_gaps)), list(map(len, own_gaps)))
        gaps[row, owners, np.frombuffer(b"".join(own_gaps), np.uint8)] = 1
        kinds[row, : len(own_kinds)] = own_kinds
        for cell, regret in regrets_of(example).items():
            regrets[row, cell] = regret
    return tuple(map(torch.from_numpy, (gaps, kinds, regrets)))


def batches_of(examples):
    """Positions of like size go together, so that little is padding."""
    ordered = sorted(examples, key=lambda each: len(each.lines) * random.uniform(0.9, 1.1))
    return [batch_of(ordered[start : start + BATCH]) for start in range(0, len(ordered), BATCH)]


def ratings_of(model, batch):
    gaps, kinds, regrets = batch
    return model(gaps.float(), kinds).masked_fill(regrets.isnan(), -1e9)


def loss_of(model, batch):
    log_odds, regrets = ratings_of(model, batch).log_softmax(1), batch[2].nan_to_num(100)
    target = (-SHARPNESS * regrets).softmax(1)
    return (log_odds.exp() * regrets - target * log_odds).sum(1).mean()


@torch.no_grad()
def first_choice_cost(model, examples):
    """The geometric mean of its cost over the cheapest move's."""
    chosen = [
        batch[2].gather(1, ratings_of(model, batch).argmax(1, keepdim=True))
        for batch in batches_of(examples)
    ]
    return math.exp(torch.cat(chosen).mean())


def fit(model, examples, seconds):
    batches, done = batches_of(examples), 0.0
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.03)
    started = time.perf_counter()
    while done < 1:
        random.shuffle(batches)
        for batch in batches:
            if (done := (time.perf_counter() - started) / seconds) >= 1:
                break
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(0.05 + 30 * done, 1 - done)
            optimiser.zero_grad()
            loss_of(model, batch).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimiser.step()
            with torch.no_grad():
                for matrix in model.matrices():
                    matrix.clamp_(-0.999, 0.999)
