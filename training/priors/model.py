"""Fits the evaluation and the move priors that `_kernel/tactics/pattern_net.pxd` describes."""

import itertools

import numpy as np
import scipy.sparse as sparse

from tictactoe._kernel.alphabeta.search import DECISIVE_SCORE
from tictactoe._kernel.tactics.priors import FORMAT
from tictactoe._kernel.tactics.shapes import list_combinations

_, OFFSETS, WIDTH = FORMAT.sizes
UNIT = 256  # Of the vectors and the priors, which are stored as integers.
FIRST_TWO, TWO_FOURS = 2, 9  # The first shape with a stone in it; the threat that needs an answer.
COMBINATIONS = list_combinations()
COUNT = len(COMBINATIONS)
THREATS = np.array([threat for _, threat in COMBINATIONS])
HAS_STONE = np.array([shapes[0] >= FIRST_TWO for shapes, _ in COMBINATIONS])
BATCH = 2048


def make_factors():
    """Each combination as a sum of its shapes, its pairs, its threat and a remainder of its own.

    Rare combinations then borrow from common ones.
    """
    columns, cells = {}, []
    for number, (shapes, threat) in enumerate(COMBINATIONS):
        parts = [(("shape", shape), 0.5 if shape >= FIRST_TWO else 0.1) for shape in shapes]
        parts += [
            (pair, 0.5 if pair[1] >= FIRST_TWO else 0.1)
            for pair in itertools.combinations(shapes, 2)
        ]
        parts += [(("threat", threat), 1), (("own", number), 0.3)]
        # Weak cells are many, so each must count for little.
        scale = [0.05, 0.1, 0.3, 0.3, 0.6][threat] if threat < 5 else 1.5
        cells += [
            (share * scale, number, columns.setdefault(name, len(columns))) for name, share in parts
        ]
    shares, rows, cols = zip(*cells, strict=True)
    return sparse.csr_matrix((shares, (rows, cols)), dtype=np.float32)


FACTORS = make_factors()
VALUE_FACTORS = sparse.diags(HAS_STONE.astype(np.float32)) @ FACTORS
PRIOR_FACTORS = sparse.diags(1 / FACTORS.max(axis=1).toarray().ravel()) @ FACTORS


class Adam:
    def __init__(self, parameters, steps, rate, decay):
        self.parameters, self.steps, self.rate, self.decay = parameters, steps, rate, decay
        self.moments = {name: np.zeros((2, *p.shape), np.float32) for name, p in parameters.items()}
        self.taken = 0

    def step(self, gradients):
        self.taken += 1
        rate = self.rate * min(self.taken / 50, 1.02 - self.taken / self.steps)
        for name, gradient in gradients.items():
            mean, square = self.moments[name]
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            self.parameters[name] *= 1 - rate * self.decay
            self.parameters[name] -= rate * mean / (np.sqrt(square) + 1e-7)


def count_combinations(positions):
    """A sparse row for each position: how many cells have each combination, for either role."""
    numbers = positions["combinations"]
    row, role, cell = np.nonzero(HAS_STONE[numbers])
    columns = numbers[row, role, cell] + COUNT * role
    shape = len(positions), 2 * COUNT
    return sparse.csr_matrix((np.ones(len(row), np.float32), (row, columns)), shape=shape)


def describe_choices(positions):
    """For each choice, the four weights that add up to its prior; and which choices exist."""
    positions = positions[
        (positions["score"] > -DECISIVE_SCORE) & (positions["choices"][:, 1] >= 0)
    ]
    cells, cols = positions["choices"].clip(0), positions["cols"][:, None]
    numbers = positions["combinations"]
    defending = (THREATS[numbers[:, 1]] == TWO_FOURS).any(axis=1)[:, None]
    terms = [
        np.take_along_axis(numbers[:, role], cells, 1) + COUNT * (2 * defending + role)
        for role in range(2)
    ]
    for age in range(2):
        recent = positions["recent"][:, age, None]
        down = abs(cells // cols - recent // cols).clip(max=OFFSETS - 1)
        across = abs(cells % cols - recent % cols).clip(max=OFFSETS - 1)
        terms.append(4 * COUNT + OFFSETS * (OFFSETS * age + down) + across)
    return np.stack(terms, 1).astype(np.uint16), positions["choices"] >= 0


def batches(count, epochs, rng):
    for _ in range(epochs):
        yield from rng.permutation(count)[: count // BATCH * BATCH].reshape(-1, BATCH)


def vectors_of(net):
    """By role, then combination."""
    return np.vstack([VALUE_FACTORS @ net["mover"], VALUE_FACTORS @ net["opponent"]])


def fit_evaluation(counts, targets, epochs, rng):
    shapes = {
        "mover": ((FACTORS.shape[1], WIDTH), 0.02),
        "opponent": ((FACTORS.shape[1], WIDTH), 0.02),
        "first_bias": (WIDTH, 0.3),
        "second": ((WIDTH, WIDTH), 0.25),
        "second_bias": (WIDTH, 0.1),
        "last": (WIDTH, 0.25),
        "shortcut": (WIDTH, 0.25),
        "last_bias": (1, 0),
    }
    net = {name: rng.normal(0, sd, size).astype(np.float32) for name, (size, sd) in shapes.items()}
    adam = Adam(net, epochs * len(targets) // BATCH, rate=0.006, decay=0.05)
    loss = 0
    for rows in batches(len(targets), epochs, rng):
        inputs = counts[rows]
        first = np.maximum(inputs @ vectors_of(net) + net["first_bias"], 0)
        second = np.maximum(first @ net["second"] + net["second_bias"], 0)
        output = second @ net["last"] + first @ net["shortcut"] + net["last_bias"]
        error = 1 / (1 + np.exp(-output.clip(-30, 30))) - targets[rows]
        loss += 0.01 * (np.mean(error**2) - loss)
        error /= BATCH
        at_second = np.outer(error, net["last"]) * (second > 0)
        at_first = (at_second @ net["second"].T + np.outer(error, net["shortcut"])) * (first > 0)
        at_vectors = inputs.T @ at_first
        adam.step(
            {
                "mover": VALUE_FACTORS.T @ at_vectors[:COUNT],
                "opponent": VALUE_FACTORS.T @ at_vectors[COUNT:],
                "first_bias": at_first.sum(0),
                "second": first.T @ at_second,
                "second_bias": at_second.sum(0),
                "last": error @ second,
                "shortcut": error @ first,
                "last_bias": error.sum(keepdims=True),
            }
        )
    return net, loss


def fit_priors(terms, exists, epochs, rng):
    """A softmax over each position's choices, of which the first was played."""
    net = {
        "factors": np.zeros((FACTORS.shape[1], 4), np.float32),
        "nearness": np.zeros(2 * OFFSETS**2, np.float32),
    }

    def flat():
        return np.concatenate([(PRIOR_FACTORS @ net["factors"]).T.ravel(), net["nearness"]])

    adam = Adam(net, epochs * len(terms) // BATCH, rate=0.02, decay=0.02)
    loss = 0
    for rows in batches(len(terms), epochs, rng):
        weights, used = flat(), terms[rows]
        odds = np.exp(weights[used].sum(1)) * exists[rows]
        error = odds / odds.sum(1, keepdims=True)
        loss += 0.05 * (-np.log(error[:, 0]).mean() - loss)
        error[:, 0] -= 1
        spread = np.broadcast_to(error[:, None] / BATCH, used.shape)
        gradient = np.bincount(used.ravel(), spread.ravel(), len(weights))
        nearness = gradient[4 * COUNT :].reshape(2, OFFSETS, OFFSETS)
        adam.step(
            {
                "factors": PRIOR_FACTORS.T @ gradient[: 4 * COUNT].reshape(4, COUNT).T,
                "nearness": (nearness + nearness.transpose(0, 2, 1)).ravel(),
            }
        )
    return flat(), loss


def to_bytes(net, priors):
    floats = ["first_bias", "second", "second_bias", "last", "shortcut", "last_bias"]
    vectors = np.hstack(np.split(vectors_of(net), 2))
    integers = np.round(UNIT * np.concatenate([vectors.ravel(), priors])).astype("<i2")
    numbers = b"".join(net[name].astype("<f4").tobytes() for name in floats) + integers.tobytes()
    return FORMAT.pack(numbers)
