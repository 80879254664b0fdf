"""The network in PyTorch. `tictactoe/_kernel/network/nnue.pxd` describes it.

The engine's tables are not fitted entry by entry. A row is a sum of factors, such as one for each
of a profile's shapes, and a small remainder of its own, so rare rows borrow from common ones. In
the same way, the networks of all roles share their parameters but for a small difference each.

The first dense layer is fitted on pooled vectors less their mean. They are all positive and large,
so without that one step can switch a unit off for every position, and half of the units die.
"""

import itertools
import math

import numpy as np
import torch
from examples import CELL, ROLES, Examples
from tictactoe._probe import list_combinations
from torch.nn.functional import linear
from trunk import Ratings, Trunk

from tictactoe._kernel.network.nnue import FORMAT

PROFILE_ROWS, RADIUS, WIDTH = FORMAT.sizes
SUMMARY_UNITS = 2 * WIDTH  # The size of the first dense layer.
SHAPES, FIRST_TWO, STEP_PAIRS = 13, 2, 36
UNIT, SMALL_UNIT = 1024, 32  # The engine's integers count in the inverses of these.
REMAINDER_SHARE = ROLE_SHARE = 0.3
CENTRE_STEP = 0.05  # The running mean of the pooled vectors goes so far towards each batch's.
# In the order of the engine's file, but that its 8-bit tables come after the heads.
TRUNK = ("cell_by_profile", "cell_by_margins", "taps", "message_by_profile", "message_by_pair")
HEADS = (
    *("first", "second", "query", "first_bias", "second_bias", "query_bias", "last"),
    *("prior_by_profile", "prior_by_distance", "last_bias"),
)


def profile_factors():
    """A row for each profile, with its shapes, its pairs of shapes and its threat."""
    combinations = list_combinations()[1:]
    rows = [[(("dead", number), 1)] for number in range(PROFILE_ROWS - len(combinations))]
    for shapes, threat in combinations:
        pairs = itertools.combinations(shapes, 2)
        rows.append(
            [(("shape", shape), 0.5 if shape >= FIRST_TWO else 0.15) for shape in shapes]
            + [(pair, 0.35 if pair[1] >= FIRST_TWO else 0.1) for pair in pairs]
            + [(("threat", threat), 1)]
        )
    columns = {name: None for row in rows for name, _ in row}
    columns = {name: number for number, name in enumerate(columns)}
    factors = np.zeros((PROFILE_ROWS, len(columns)), np.float32)
    for number, row in enumerate(rows):
        for name, share in row:
            factors[number, columns[name]] += share
    return torch.from_numpy(factors)


def pair_factors():
    """A row for each pair of shapes, with the mover's shape, the opponent's, and the pair."""
    shapes = torch.eye(SHAPES)
    own, other = shapes.repeat_interleave(SHAPES, 0), shapes.repeat(SHAPES, 1)
    return torch.cat([own, other, 0.5 * torch.eye(SHAPES**2)], 1)


PROFILE_FACTORS, PAIR_FACTORS = profile_factors(), pair_factors()
PER_PROFILE = 2 * (2 * WIDTH + 1)  # For either side: a cell's vector, a message's, and a prior.

# Each parameter's shape, and the deviation of its first values.
PARAMETERS = {
    "by_profile": ((PROFILE_FACTORS.shape[1], PER_PROFILE), 0.15),
    "by_pair": ((PAIR_FACTORS.shape[1], WIDTH), 0.1),
    "by_pair_and_kind": ((2, SHAPES**2, WIDTH), 0),
    "cell_by_margins": ((STEP_PAIRS, WIDTH), 0),
    "taps": ((2, RADIUS + 1, WIDTH), 0.15),
    "first": ((SUMMARY_UNITS, 2 * WIDTH), 0.07),
    "second": ((WIDTH, SUMMARY_UNITS), 0.1),
    "query": ((WIDTH, SUMMARY_UNITS), 0.1),
    "last": ((SUMMARY_UNITS + WIDTH,), 0.07),
    "first_bias": ((SUMMARY_UNITS,), 0.07),
    "second_bias": ((WIDTH,), 0.1),
    "query_bias": ((WIDTH,), 0.1),
    "last_bias": ((1,), 0),
    "prior_by_distance": ((2, STEP_PAIRS), 0),
}
SIZES = [math.prod(shape) for shape, _ in PARAMETERS.values()]


def in_eight_bits(tensor):
    """Rounded as the engine will have it. The gradient passes as if it were not."""
    return torch.fake_quantize_per_tensor_affine(tensor, 1 / SMALL_UNIT, 0, -128, 127)


class LineNetworks(torch.nn.Module):
    def __init__(self):
        super().__init__()
        first_values = [sd * torch.randn(shape).flatten() for shape, sd in PARAMETERS.values()]
        self.shared = torch.nn.Parameter(torch.cat(first_values))
        self.by_role = torch.nn.ParameterList(torch.zeros(sum(SIZES)) for _ in ROLES)
        self.remainders = torch.nn.Parameter(torch.zeros(PROFILE_ROWS, PER_PROFILE))
        self.register_buffer("centre", torch.zeros(2 * WIDTH))
        self.eval()  # Only fitting moves the centre.

    def weights(self, role):
        """A role's weights, by the names that nnue.h gives them."""
        parts = self.shared.add(self.by_role[role], alpha=ROLE_SHARE).split(SIZES)
        weights = {
            name: part.view(shape)
            for (name, (shape, _)), part in zip(PARAMETERS.items(), parts, strict=True)
        }
        by_profile = self.remainders.addmm(
            PROFILE_FACTORS, weights.pop("by_profile"), beta=REMAINDER_SHARE
        )
        by_side = by_profile.view(PROFILE_ROWS, 2, -1).transpose(0, 1)
        cells, messages, priors = by_side.split([WIDTH, WIDTH, 1], 2)
        by_pair = PAIR_FACTORS @ weights.pop("by_pair") + 0.2 * weights.pop("by_pair_and_kind")
        return weights | {
            "cell_by_profile": cells,
            "cell_by_margins": 0.3 * weights["cell_by_margins"],
            "prior_by_profile": priors,
            "message_by_profile": in_eight_bits(messages),
            "message_by_pair": in_eight_bits(by_pair),
            "taps": in_eight_bits(0.5 * weights["taps"]),
        }

    def forward(self, positions, cells):
        """For positions of one role: each one's logarithm of the odds; and for all their
        candidate moves in order, the prior and the number of the position."""
        weights = self.weights(positions["role"][0])
        tables = torch.cat([weights[name].reshape(-1, WIDTH) for name in TRUNK])
        examples = Examples(positions, cells)
        outputs, pooled = Trunk.apply(examples, tables)
        if self.training:
            self.centre.lerp_(pooled.detach().mean(0), CENTRE_STEP)
        first = linear(pooled - self.centre, weights["first"], weights["first_bias"]).relu()
        second = linear(first, weights["second"], weights["second_bias"]).relu()
        log_odds = torch.cat([first, second], 1) @ weights["last"] + weights["last_bias"]

        owners = torch.from_numpy(np.repeat(np.arange(len(positions)), positions["candidates"]))
        queries = linear(first, weights["query"], weights["query_bias"])
        moves = np.empty(len(owners) + 1, CELL)
        priors = Ratings.apply(examples, outputs, queries, moves)  # It fills `moves`.
        moves = moves[:-1]
        for table, rows in zip(
            (*weights["prior_by_profile"], *weights["prior_by_distance"]),
            (moves["own"], moves["other"], *moves["distances"].T),
            strict=True,
        ):
            priors = priors + table.flatten().index_select(0, torch.from_numpy(rows.astype(int)))
        return log_odds, priors, owners

    @torch.no_grad()
    def to_bytes(self, role):
        """The engine's file for a role."""
        weights = self.weights(role)
        weights["first_bias"] = weights["first_bias"] - weights["first"] @ self.centre
        for name in ("first", "second", "query"):
            input_pairs = weights[name].shape[1] // 2
            weights[name] = weights[name].view(-1, WIDTH, input_pairs, 2).transpose(1, 2)
        weights["last_bias"] = torch.nn.functional.pad(weights["last_bias"], (0, 15))
        parts = [
            *(integers(weights[name], UNIT, "<i2") for name in TRUNK[:2]),
            integers(weights["taps"], SMALL_UNIT, "<i2"),
            *(integers(weights[name], UNIT, "<i2") for name in HEADS),
            *(integers(weights[name], SMALL_UNIT, "i1") for name in TRUNK[3:]),
        ]
        return FORMAT.pack(b"".join(parts))


def integers(tensor, unit, dtype):
    numbers = (tensor * unit).round().numpy()
    if (numbers.astype(dtype) != numbers).any():
        raise OverflowError(f"a weight of {tensor.abs().max():.1f} does not fit the engine's file")
    return numbers.astype(dtype).tobytes()
