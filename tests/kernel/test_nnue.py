"""The network against a plain model in NumPy, and each instruction set against the others."""

import random
from pathlib import Path

import numpy as np
import pytest
from sampling import melee, skirmish
from tictactoe._probe import ACTIVE, CANDIDATE, CELL_FIELDS, PatternProbe, describe

import tictactoe
from tictactoe import Board
from tictactoe._kernel.network.nnue import FORMAT, INSTRUCTIONS, Nnue, Weights
from tictactoe._search.networks import weights_for

SHIPPED = (Path(tictactoe.__file__).parent / "_search/weights/freestyle.bin").read_bytes()
STEPS = [(0, 1), (1, 0), (1, 1), (1, -1)]
LAYOUT = np.dtype(
    [
        ("cell_by_profile", "<i2", (2, 1380, 32)),
        ("cell_by_margins", "<i2", (36, 32)),
        ("taps", "<i2", (2, 5, 32)),
        ("first", "<i2", (2, 32, 32, 2)),
        ("second", "<i2", (1, 32, 32, 2)),
        ("query", "<i2", (1, 32, 32, 2)),
        ("first_bias", "<i2", 64),
        ("second_bias", "<i2", 32),
        ("query_bias", "<i2", 32),
        ("last", "<i2", 96),
        ("prior_by_profile", "<i2", (2, 1380)),
        ("prior_by_distance", "<i2", (2, 36)),
        ("last_bias", "<i2", 16),
        ("message_by_profile", "i1", (2, 1380, 32)),
        ("message_by_pair", "i1", (2, 169, 32)),
    ]
)


def noise(seed, bits):
    """A file of random numbers. With enough bits, its sums wrap and saturate."""
    rng, numbers = np.random.default_rng(seed), np.zeros((), LAYOUT)
    for name in LAYOUT.names:
        limit = 1 << min(bits, 8 * numbers[name].itemsize - 1)
        numbers[name] = rng.integers(-limit, limit, numbers[name].shape)
    return FORMAT.pack(numbers.tobytes())


def wrapped(numbers, dtype=np.int16):
    return np.asarray(numbers).astype(dtype).astype(np.int64)


def plain_model(data, board):
    """The score and the candidate moves' priors, from nothing but the board's description."""
    numbers = np.frombuffer(data[-LAYOUT.itemsize :], LAYOUT)[0]
    weights = {name: numbers[name].astype(np.int64) for name in LAYOUT.names}
    cells = np.frombuffer(describe(board._snapshot()), np.dtype(CELL_FIELDS))
    rows, cols = cells["row"].astype(int) + 4, cells["col"].astype(int) + 4
    is_active = cells["flags"] & ACTIVE != 0

    def by_profile(name):
        return weights[name][0, cells["own"]] + weights[name][1, cells["other"]]

    def dense(name, inputs):
        sums = np.einsum("vpoh,ph->vo", weights[name], inputs.reshape(-1, 2))
        sums = wrapped(sums.flatten(), np.int32)
        return wrapped((sums >> 10).clip(-32768, 32767) + weights[f"{name}_bias"])

    field = np.zeros((board.rows + 8, board.cols + 8, 32), np.int64)
    field[rows, cols] = by_profile("cell_by_profile") + weights["cell_by_margins"][cells["margins"]]
    for direction, (down, right) in enumerate(STEPS):
        by_pair = weights["message_by_pair"][direction // 2, cells["pairs"][:, direction]]
        messages = (by_profile("message_by_profile") + by_pair).clip(0) * is_active[:, None]
        for step in range(-4, 5):
            taps = weights["taps"][direction // 2, abs(step)]
            field[rows + step * down, cols + step * right] += messages * taps
    vectors = wrapped(field[rows, cols]).clip(0)
    total = ((vectors[is_active] + 8) >> 4).sum(0).clip(max=32767)
    first = dense("first", np.hstack([total, vectors[is_active].max(0, initial=0)])).clip(0)
    output = wrapped(np.hstack([first, dense("second", first).clip(0)]) @ weights["last"], np.int32)
    score = ((output >> 10) + weights["last_bias"][0]) * 200 >> 10
    priors = (wrapped(vectors @ dense("query", first), np.int32) >> 10) + by_profile(
        "prior_by_profile"
    )
    priors += weights["prior_by_distance"][[0, 1], cells["distances"]].sum(1)
    moves = (rows - 4) * board.cols + cols - 4
    is_candidate = cells["flags"] & CANDIDATE != 0
    return score.clip(-5000, 5000), dict(
        zip(moves[is_candidate], priors[is_candidate] >> 2, strict=True)
    )


def boards():
    rng = random.Random(1)
    yield from (Board(15), Board.from_moves("a1 t20 a20 t1", 20), Board.from_moves("c1", 1, 9, k=5))
    for _ in range(4):
        yield from (skirmish(rng, side, 5, stones) for side, stones in [(7, 9), (15, 20), (20, 30)])
        yield from (melee(rule, rng, side=15, stones=24) for rule in ("exact", "renju"))


@pytest.mark.parametrize("instructions", INSTRUCTIONS)
@pytest.mark.parametrize("data", [SHIPPED, noise(1, 4), noise(2, 9), noise(3, 15)], ids=range(4))
def test_every_instruction_set_gives_the_plain_models_numbers(instructions, data):
    weights = Weights(*[Nnue(data, instructions)] * 2)
    for board in boards():
        probe, (score, priors) = PatternProbe(board._snapshot(), weights), plain_model(data, board)
        assert probe.value() == score, board
        found = probe.priors()
        assert {move: found[move] for move in priors if move in found} == priors, board


@pytest.mark.parametrize("instructions", INSTRUCTIONS)
def test_a_move_that_is_taken_back_leaves_no_trace_even_if_the_sums_wrapped(instructions):
    board, rng = Board.from_moves("h8 h7 i7", 15), random.Random(1)
    probe = PatternProbe(board._snapshot(), Weights(*[Nnue(noise(3, 15), instructions)] * 2))
    before = probe.priors()
    for _ in range(20):
        moves = rng.sample(board.legal_moves(), rng.randint(1, 4))
        for move in moves:
            probe.push(move)
            assert probe.priors() != before
        for _ in moves:
            probe.pop()
        assert probe.priors() == before


def test_the_plain_instructions_are_always_there_and_others_are_refused():
    assert INSTRUCTIONS[-1] == "plain"
    with pytest.raises(ValueError, match="not 'mmx'"):
        Nnue(SHIPPED, "mmx")


def opinion(board):
    probe = PatternProbe(board._snapshot(), weights_for(board))
    return probe.value(), probe.priors()


@pytest.mark.parametrize("rule", ["freestyle", "exact", "renju"])
def test_a_mirror_image_gets_the_same_opinion(rule):
    board = Board.from_moves("c4 d5 d3 e4 e2 b5 f5", 9, 14, rule=rule)
    score, priors = opinion(board)
    for shape, image in [
        ((14, 9), lambda row, col: col * 9 + row),
        ((9, 14), lambda row, col: (8 - row) * 14 + col),
    ]:
        moves = [image(*board.coords(move)) for move in board.moves]
        mirrored = {image(*board.coords(move)): prior for move, prior in priors.items()}
        assert opinion(Board.from_moves(moves, *shape, rule=rule)) == (score, mirrored)


def test_it_sees_what_lies_near_what():
    """The two twos make the same shapes in both positions, but can work together only in one."""
    far_replies = [(0, 0), (0, 19), (19, 0), (19, 19)]

    def with_twos(*stones):
        moves = [move for pair in zip(stones, far_replies, strict=True) for move in pair]
        return opinion(Board.from_moves([row * 20 + col for row, col in moves], 20))[0]

    assert with_twos((8, 8), (8, 9), (10, 9), (10, 10)) > with_twos(
        (5, 5), (5, 6), (14, 12), (14, 13)
    )
