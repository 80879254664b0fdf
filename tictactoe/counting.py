"""Counting games, and playing them at random."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from ._game import base_copy
from ._kernel.enumerate import perft as kernel
from ._run import checks
from .board import Board
from .results import Tally

if TYPE_CHECKING:
    from .variants import Pente, TerniLapilli

MAX_DEPTH = 1_000_000
MAX_GAMES = 10**15


def perft(board: Board | Pente | TerniLapilli, depth: int | None = None) -> int:
    """Return how many move sequences have exactly `depth` plies; with no depth, complete games.

    >>> perft(Board(), 2), perft(Board())
    (72, 255168)
    """
    board = base_copy(board, "perft")
    plies = None if depth is None else checks.bounded(depth, "depth", 0, MAX_DEPTH)
    if board._kind == "terni":
        return cast("TerniLapilli", board)._maze().perft(plies)
    return kernel.perft(board._snapshot(), plies)


def playouts(board: Board | Pente | TerniLapilli, count: int, *, seed: int | None = None) -> Tally:
    """Play `count` uniformly random games to the end.

    >>> playouts(Board.from_string("XOX/XOO/OX."), 10)
    Tally(x=0, o=0, draws=10, plies=10)
    """
    board = base_copy(board, "playouts")
    games, bits = checks.bounded(count, "count", 0, MAX_GAMES), checks.seed(seed)
    if board._kind == "terni":
        return Tally(*cast("TerniLapilli", board)._maze().playouts(games, bits))
    return Tally(*kernel.playouts(board._snapshot(), games, bits))
