"""The network of `_kernel/exact/move_order.pxd` in floats, its fitting, and its weights file."""

import math
import random
import time
from typing import NamedTuple

import numpy as np
import torch
from labels import FAILED, GIVEN_UP
from torch import nn

from tictactoe._kernel.exact.move_order import FORMAT

CHANNELS, ROUNDS, KINDS = FORMAT.sizes
KINDS_BY_SIZE = 16  # Lines of one role and size share a base, so that a rare kind starts well.
MATRICES = ("to_line", "from_lines", "own", "whole")
UNIT, MATRIX_UNIT = 256, 32768
BATCH = 64
LEARNING_RATE = 6e-3
# A move's regret is the logarithm of its cost over the cheapest move's. These have no cost.
REGRETS = {GIVEN_UP: math.log(7), FAILED: math.log(30)}
SHARPNESS = 2.5  # The target's odds fall as exp(-SHARPNESS * regret).
COST_SCALE = 4  # The model's output is multiplied by this, since logarithms of costs are large.
COST_WEIGHT, WIN_WEIGHT = 0.25, 0.5  # In the loss, beside that of the moves.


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


class Batch(NamedTuple):
    """By position, and padded with zeros."""

    gaps: torch.Tensor  # Then by line and by cell.
    kinds: torch.Tensor
    movers: torch.Tensor  # 0 for the attacker.
    regrets: torch.Tensor  # By cell. NaN where it was not measured.
    log_costs: torch.Tensor
    wins: torch.Tensor  # NaN if the search was given up, so that its cost is only a lower bound.


class OrderModel(nn.Module):
    def __init__(self):
        super().__init__()
        self.kinds, self.biases = Kinds(), parameter(2, CHANNELS, scale=0.1)
        self.rounds = nn.ModuleList(Round() for _ in range(ROUNDS))
        self.ratings = parameter(2, CHANNELS, scale=0.05)
        self.pool = parameter(CHANNELS, CHANNELS, scale=0.1)
        self.pool_bias = parameter(CHANNELS, scale=0.1)
        self.log_cost, self.win_odds = (parameter(CHANNELS, scale=0.1) for _ in range(2))

    def forward(self, batch):
        """Return the ratings of the measured moves, and the two guesses."""
        gaps, is_live = batch.gaps.float(), batch.gaps.amax(1)[..., None].float()
        cells = (self.biases[batch.movers, None] + gaps.mT @ self.kinds(batch.kinds)).relu()
        cells = cells * is_live
        for layer in self.rounds:
            cells = cells + layer(cells, gaps, batch.kinds) * is_live
        ratings = (cells * self.ratings[batch.movers, None]).sum(2)
        pooled = (self.pool_bias + cells.sum(1) / 64 @ self.pool).relu()
        return (
            ratings.masked_fill(batch.regrets.isnan(), -1e9),
            pooled @ self.log_cost * COST_SCALE,
            pooled @ self.win_odds,
        )

    def matrices(self):
        return [self.pool, *(getattr(layer, name) for layer in self.rounds for name in MATRICES)]

    def to_bytes(self):
        parts = [self.kinds.table() * UNIT, self.biases * UNIT]
        for layer in self.rounds:
            matrices = [getattr(layer, name) * MATRIX_UNIT for name in MATRICES]
            parts += [layer.kinds.table() * UNIT, *matrices, layer.bias * UNIT]
        parts += [self.ratings * UNIT, self.pool * MATRIX_UNIT, self.pool_bias * UNIT]
        parts += [self.log_cost * COST_SCALE * UNIT, self.win_odds * UNIT]
        numbers = torch.cat([part.detach().flatten() for part in parts])
        return FORMAT.pack(numbers.round().clamp(-32767, 32767).numpy().astype("<i2").tobytes())


def regrets_of(example):
    cheapest = min((cost for cost in example.costs.values() if cost > 0), default=0)
    return {
        cell: REGRETS.get(cost) or min(math.log((cost + 2) / (cheapest + 2)), REGRETS[FAILED])
        for cell, cost in example.costs.items()
    }


def batch_of(examples):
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
    return Batch(
        *map(torch.from_numpy, (gaps, kinds)),
        torch.tensor([int(not each.is_attacker_to_move) for each in examples]),
        torch.from_numpy(regrets),
        torch.tensor([math.log2(each.nodes) for each in examples]),
        torch.from_numpy(np.array([each.attacker_wins for each in examples], np.float32)),
    )


def batches_of(examples):
    """Positions of like size go together, so that little is padding."""
    ordered = sorted(examples, key=lambda each: len(each.lines) * random.uniform(0.9, 1.1))
    return [batch_of(ordered[start : start + BATCH]) for start in range(0, len(ordered), BATCH)]


def cost_errors(log_costs, batch):
    errors = log_costs - batch.log_costs
    return torch.where(batch.wins.isnan(), errors.clamp(max=0), errors)


def loss_of(model, batch):
    ratings, log_costs, win_odds = model(batch)
    log_odds, regrets = ratings.log_softmax(1), batch.regrets.nan_to_num(100)
    target = (-SHARPNESS * regrets).softmax(1)
    moves = (log_odds.exp() * regrets - target * log_odds).sum(1) * (regrets.amin(1) == 0)
    errors = cost_errors(log_costs, batch)
    costs = nn.functional.huber_loss(errors, torch.zeros_like(errors), reduction="none")
    wins = nn.functional.binary_cross_entropy_with_logits(
        win_odds, batch.wins.nan_to_num(0), (~batch.wins.isnan()).float(), reduction="none"
    )
    return (moves + COST_WEIGHT * costs + WIN_WEIGHT * wins).mean()


@torch.no_grad()
def first_choice_cost(model, examples):
    """The geometric mean of its cost over the cheapest move's."""
    chosen = [
        batch.regrets.gather(1, model(batch)[0].argmax(1, keepdim=True))
        for batch in batches_of(examples)
    ]
    return math.exp(torch.cat(chosen).mean())


@torch.no_grad()
def cost_error(model, examples):
    """The geometric mean of the factor by which its guess at a cost is off."""
    errors = [cost_errors(model(batch)[1], batch).abs() for batch in batches_of(examples)]
    return 2 ** torch.cat(errors).mean().item()


def fit(model, examples, seconds):
    batches, done = batches_of(examples), 0.0
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.03)
    started = time.process_time()
    while done < 1:
        random.shuffle(batches)
        for batch in batches:
            if (done := (time.process_time() - started) / seconds) >= 1:
                break
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(0.05 + 30 * done, 1 - done)
            optimiser.zero_grad()
            loss_of(model, batch).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimiser.step()
            with torch.no_grad():
                for matrix in model.matrices():
                    matrix.clamp_(-0.999, 0.999)
