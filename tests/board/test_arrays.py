"""One board as NumPy arrays."""

import random

import numpy as np
import pytest

from tictactoe import Batch, Board
from tictactoe.variants import Pente, TerniLapilli


def random_game(board, seed):
    rng = random.Random(seed)
    yield board
    while not board.is_over:
        board.push(rng.choice(board.legal_moves()))
        yield board


@pytest.mark.parametrize("shape", [(1, 1), (3, 3), (8, 8), (4, 16), (15, 15), (20, 1), (20, 20)])
def test_they_are_a_batchs(shape):
    batch = Batch(1, *shape)
    for board in random_game(Board(*shape), 1):
        batch[0] = board
        for name in ("observe", "legal_mask"):
            ours, expected = getattr(board, name)(), getattr(batch, name)()[0]
            assert ours.dtype == expected.dtype and np.array_equal(ours, expected)
        assert board.to_numpy().ravel().tolist() == [
            board[c] or 0 for c in range(batch.legal_mask().size)
        ]


@pytest.mark.parametrize(
    ("start", "size"), [(Pente(tournament=True), 361), (TerniLapilli(centre_opening=False), 90)]
)
def test_a_variants_mask_has_its_legal_moves(start, size):
    for board in random_game(start, 2):
        mask = board.legal_mask()
        assert mask.shape == (size,) and np.flatnonzero(mask).tolist() == board.legal_moves()


@pytest.mark.parametrize("name", ["observe", "legal_mask"])
def test_out_is_filled_and_nothing_beside_it(name):
    fill = getattr(Board.from_moves("h8 a1 o15", 15), name)
    expected = fill()
    stack = np.ones((3, *expected.shape), expected.dtype)
    strided = np.ones((*expected.shape, 2), expected.dtype)
    for out in (stack[1], strided[..., 0], np.ones_like(expected).view(np.ma.MaskedArray)):
        assert fill(out=out) is out and np.array_equal(out, expected)
    assert stack[0].all() and stack[2].all() and strided[..., 1].all()


@pytest.mark.parametrize(
    ("out", "error", "cause"),
    [
        ([0] * 18, TypeError, "NumPy array"),
        (bytearray(18), TypeError, "NumPy array"),
        (np.zeros((2, 3, 3), np.uint8), TypeError, "dtype int8"),
        (np.zeros(18, np.int8), ValueError, "shape"),
        (np.zeros((2, 3, 4), np.int8), ValueError, "shape"),
        (np.broadcast_to(np.int8(0), (2, 3, 3)), ValueError, "writable"),
    ],
)
def test_a_wrong_out_is_refused_untouched(out, error, cause):
    with pytest.raises(error, match=cause):
        Board.from_moves("b2").observe(out)
    assert not np.any(out)
