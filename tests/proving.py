"""What the tests of `prove` share."""

import gzip
from pathlib import Path

import stored_rows
from sampling import after

from tictactoe import Board, LimitReached, proofs, solve

NARROW_DRAW = Board(5, k=4)
OPEN_WIN = Board.from_moves("e5 a1 f5 a9", 9)
OPEN_LOSS = Board.from_moves("e5 a1 f5 a9 e6", 9)
# In the proofs of these, the game falls into parts. In random positions it hardly ever does.
FALLING_APART = [
    Board.from_string(text)
    for text in [
        "X.X.XXO...X./..OXO.X.OOX./.X.XOO..XX.X/...X..XXO.../...OXXO.XX../X.X...X....X turn=O",
        "X.X..OX..OXO/XXO.X.OXO.X./..XX...X.X.X/..XO.XX.OXOO/O..X.OXXXOO./.X.XOOOO.X.. turn=X",
        "...OX.X.XOX./..X..XO.X..X/.XX.O..XO.../..X..X..OX../X..XXOOX..X./X...OXX.X..O turn=O",
    ]
]


def journal_of(path):
    return Path(f"{path}.journal")


def results_in(journal):
    return list(stored_rows.rows(journal).values()) if journal.exists() else []


def lines_of(path):
    return gzip.decompress(Path(path).read_bytes()).decode().splitlines()


def assert_proven(board, path, solution):
    """The certificate is sound and of this board, `solve` agrees, and the move keeps the value."""
    theorem = proofs.check(path)
    assert theorem.board == board
    assert solution.value == theorem.value == solve(board).value, board
    assert solution.winner == theorem.winner
    if board.is_over:
        assert solution.move is None
    else:
        assert solve(after(board, solution.move)).value == -solution.value, board


def prove_in_calls(board, path, limits, most_calls=1000):
    """Repeat the call with `limits()` until it succeeds. Returns each `LimitReached`."""
    met = []
    while len(met) < most_calls:
        try:
            solution = proofs.prove(board, path, **limits())
        except LimitReached as limit:
            met.append(limit)
        else:
            assert_proven(board, path, solution)
            assert not journal_of(path).exists()
            return met
    raise AssertionError(f"{most_calls} calls were not enough for {board!r}")
