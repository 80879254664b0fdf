"""The network's weights as parameters of PyTorch's. `inference.pxd` describes the network.

The engine's tables are not fitted entry by entry. A row is a sum of factors, such as one for each
of a profile's shapes, and a small remainder of its own, so rare rows borrow from common ones. In
the same way, the networks of all roles share their parameters but for a small difference each.

A warm start needs only the engine's files: the parameters then say what is added to their weights.

The layers that read pooled vectors are fitted on those less their mean. They are all positive and
large, so without that one step can switch a unit off for every position, and half of the units die.
"""

import itertools
import math

import numpy as np
import torch
from tictactoe._probe import list_combinations

from tictactoe._kernel.network.inference import FORMAT
from tictactoe._search.networks import ROLES

WIDTH, ROUNDS, SUMMARY = FORMAT.sizes
LATER, POOLED = ROUNDS - 1, 1 + 2 * ROUNDS
PROFILES, LINES, SHAPES, STEP_PAIRS, REACH, TIES = 1380, 496, 13, 36, 4, 5
OUTCOMES, NODE_KINDS = 4, 9
FIRST_TWO = 2  # Lesser shapes say little.
SUM_UNIT, TAP_UNIT, SMALL_UNIT = 2048, 32768, 64  # The engine's integers count in their inverses.
ROLE_SHARE = 0.3
CENTRE_STEP = 0.05  # The running mean of the pooled vectors goes so far towards each batch's.

# The fields of weights.h.
TABLES = {
    "by_profile": (2, PROFILES, 3 * WIDTH),
    "by_line": (2, LINES, 2 * WIDTH),
    "message_by_pair": (2 * SHAPES**2, WIDTH),
    "node_by_margins": (STEP_PAIRS, WIDTH),
    "own_taps": (2, WIDTH),
    "taps": (ROUNDS, 2 * REACH * TIES**2, WIDTH),
    "node_bias": (LATER, NODE_KINDS, WIDTH),
    "message_bias": (LATER, NODE_KINDS, WIDTH),
    "summary_bias": (SUMMARY, WIDTH),
    "hidden_bias": (WIDTH,),
    "query_bias": (1 + ROUNDS, WIDTH),
    "outcome": (OUTCOMES, (SUMMARY + 1) * WIDTH),
    "prior_by_distance": (2, STEP_PAIRS),
    "outcome_bias": (24,),
}
# For each dense layer: how many such layers there are, and their input and output vectors.
LAYERS = {
    "node": (LATER, 1, 1),
    "message": (LATER, 1, 1),
    "context": (LATER, 3, 1),
    "summary": (1, POOLED, SUMMARY),
    "hidden": (1, SUMMARY, 1),
    "query": (1, SUMMARY, 1 + ROUNDS),
}
BY_KIND = "node", "message"  # Each kind of node has a matrix: a common one plus its remainder.
FIELDS = TABLES | {
    name: (count, NODE_KINDS if name in BY_KIND else outputs, inputs * WIDTH, WIDTH)
    for name, (count, inputs, outputs) in LAYERS.items()
}
SIZES = [math.prod(shape) for shape in FIELDS.values()]
UNITS = torch.cat(
    [
        torch.full(
            (size,), SMALL_UNIT if name in LAYERS else TAP_UNIT if "taps" in name else SUM_UNIT
        )
        for name, size in zip(FIELDS, SIZES, strict=True)
    ]
)


def factor_matrix(rows):
    """Each row is a list of its factors' names with their shares."""
    columns = {name: None for row in rows for name, _ in row}
    columns = {name: number for number, name in enumerate(columns)}
    factors = np.zeros((len(rows), len(columns)), np.float32)
    for number, row in enumerate(rows):
        for name, share in row:
            factors[number, columns[name]] += share
    return torch.from_numpy(factors)


def profile_factors():
    """A profile's shapes, its pairs of shapes and its threat."""
    combinations = list_combinations()[1:]
    rows = [[(("dead", number), 1)] for number in range(PROFILES - len(combinations))]
    for shapes, threat in combinations:
        pairs = itertools.combinations(shapes, 2)
        rows.append(
            [(("shape", shape), 0.5 if shape >= FIRST_TWO else 0.15) for shape in shapes]
            + [(pair, 0.35 if pair[1] >= FIRST_TWO else 0.1) for pair in pairs]
            + [(("threat", threat), 1)]
        )
    return factor_matrix(rows)


def pair_factors():
    """The mover's shape, the opponent's, and the pair."""
    pairs = itertools.product(range(2), range(SHAPES), range(SHAPES))
    return factor_matrix(
        [[(("own", own), 1), (("other", other), 1), ((own, other), 0.5)] for _, own, other in pairs]
    )


def tap_factors():
    """A link's length on its kind of line, and each tie, alone and with the length."""
    rows = []
    for diagonal, length, *ties in itertools.product(range(2), range(REACH), *[range(TIES)] * 2):
        rows.append([(("length", diagonal, length), 0.2), ((length, *ties), 0.1)])
        for whose, tie in enumerate(ties):
            rows[-1] += [(("tie", whose, tie), 0.3), (("tie", whose, tie, length), 0.15)]
    return factor_matrix(rows)


FACTORS = {
    "by_profile": profile_factors(),
    "message_by_pair": pair_factors(),
    "taps": tap_factors(),
}
REMAINDER_SHARES = {"by_profile": 0.3, "message_by_pair": 0.2, "taps": 0.05}
REMAINDER_SHARES |= dict.fromkeys(BY_KIND, 0.5)
SLOW = {"by_line": 0.3, "node_by_margins": 0.3, "own_taps": 0.5}  # These too are like remainders.
# The deviation of a parameter's first values, if they are not zeros.
DEVIATIONS = {
    **{"by_profile": 0.15, "message_by_pair": 0.1, "own_taps": 0.07, "taps": 0.12, "outcome": 0.05},
    **{"node": 0.06, "message": 0.12, "context": 0.02, "summary": 0.04, "hidden": 0.08},
    "query": 0.05,
}


def parameter_shape(name):
    if name in LAYERS:  # Whole matrices, which is what their optimiser needs.
        count, inputs, outputs = LAYERS[name]
        return count, inputs * WIDTH, outputs * WIDTH
    if name in FACTORS:
        *tables, _, width = FIELDS[name]
        return *tables, FACTORS[name].shape[1], width
    return FIELDS[name]


def fields_of(numbers):
    return {
        name: part.view(shape)
        for (name, shape), part in zip(FIELDS.items(), numbers.split(SIZES), strict=True)
    }


def from_bytes(data):
    numbers = FORMAT.unpack(data)
    tables = np.frombuffer(numbers, np.int16, FORMAT.integers)
    matrices = np.frombuffer(numbers, np.int8, offset=tables.nbytes)
    return torch.from_numpy(np.concatenate([tables, matrices], dtype=np.float32)) / UNITS


def to_bytes(numbers):
    integers = (numbers * UNITS).round().numpy()
    tables, matrices = np.split(integers, [FORMAT.integers])
    if np.abs(tables).max() > np.iinfo(np.int16).max:
        raise OverflowError("a weight does not fit the engine's file")
    return FORMAT.pack(tables.astype("<i2").tobytes() + matrices.astype("i1").tobytes())


def in_eight_bits(tensor):
    """Rounded as the engine will have it. The gradient passes as if it were not."""
    return torch.fake_quantize_per_tensor_affine(tensor, 1 / SMALL_UNIT, 0, -127, 127)


class Networks(torch.nn.Module):
    """`files` has the engine's file for each role, or is empty for a start from random numbers."""

    def __init__(self, files):
        super().__init__()

        def parameters(shapes, deviations):
            return torch.nn.ParameterDict(
                {
                    name: deviations.get(name, 0) * torch.randn(shape)
                    for name, shape in shapes.items()
                }
            )

        shapes = {name: parameter_shape(name) for name in FIELDS}
        self.shared = parameters(shapes, {} if files else DEVIATIONS)
        self.by_role = torch.nn.ModuleList(parameters(shapes, {}) for _ in ROLES)
        self.remainders = parameters({name: FIELDS[name] for name in REMAINDER_SHARES}, {})
        self.centre = torch.zeros(POOLED * WIDTH)
        self.start_share = 1.0  # Weight decay lowers it, or weights would grow with each fit.
        self.starts = [
            fields_of(from_bytes(files[role]) if files else torch.zeros(sum(SIZES)))
            for role in ROLES
        ]
        for start in [] if files else self.starts:
            start["node"] += 0.5 * torch.eye(WIDTH)  # At first a node keeps much of its vector.

    def move_centre(self, pooled):
        self.centre.lerp_(pooled, CENTRE_STEP)

    def weights(self, role):
        """A role's weights, as one vector in the order of the engine's file."""
        start, weights = self.starts[role], {}
        for name in FIELDS:
            change = self.shared[name].add(self.by_role[role][name], alpha=ROLE_SHARE)
            if name in FACTORS:
                change = FACTORS[name] @ change
            elif name in LAYERS:
                change = change.unflatten(2, (-1, WIDTH)).transpose(1, 2)
            if name in REMAINDER_SHARES:
                change = change.add(self.remainders[name], alpha=REMAINDER_SHARES[name])
            weights[name] = (self.start_share * start[name]).add(change, alpha=SLOW.get(name, 1))
        for name in LAYERS:
            weights[name] = in_eight_bits(weights[name])
        for name in ("own_taps", "taps"):
            weights[name] = weights[name].clamp(-0.999, 0.999)
        centre = self.centre.view(POOLED, WIDTH)
        for_context = centre[[[0, 1 + 2 * i, 2 + 2 * i] for i in range(LATER)], :]
        for name, bias, inputs in [
            ("summary", "summary_bias", centre.view(1, 1, 1, -1)),
            ("context", "node_bias", for_context.view(LATER, 1, 1, -1)),
        ]:
            shift = inputs @ (weights[name] - start[name])
            weights[bias] = weights[bias] - shift.squeeze(2)
        return torch.cat([weights[name].flatten() for name in FIELDS])

    @torch.no_grad()
    def files(self):
        return {name: to_bytes(self.weights(role)) for role, name in enumerate(ROLES)}
