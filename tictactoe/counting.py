"""Counting games, and playing them at random."""

from __future__ import annotations

from . import _checks as checks
from ._game import Game, base_copy
from ._kernel.enumerate import counting
from .results import Tally

__all__ = ["perft", "playouts"]

MAX_DEPTH = 1_000_000
MAX_GAMES = 10**15


def perft(board: Game, depth: int | None = None) -> int:
    """Return how many move sequences have exactly `depth` plies; with no depth, complete games.

    >>> perft(Board(), 2), perft(Board())
    (72, 255168)
    """
    game = base_copy(board, "perft")._snapshot()
    plies = None if depth is None else checks.bounded(depth, "depth", 0, MAX_DEPTH)
    return counting.perft(game, plies)


def playouts(board: Game, count: int, *, seed: int | None = None) -> Tally:
    """Play `count` uniformly random games to the end.

    >>> playouts(Board.from_string("XOX/XOO/OX."), 10)
    Tally(x=0, o=0, draws=10, plies=10)
    """
    game = base_copy(board, "playouts")._snapshot()
    games = checks.bounded(count, "count", 0, MAX_GAMES)
    return Tally(*counting.playouts(game, games, checks.seed(seed)))
