"""Counting games, and playing them at random."""

from __future__ import annotations

from . import _checks as checks
from ._game import Game, base_copy
from ._kernel.base.limits import Limits
from ._kernel.base.threads import SearchThreads, Share
from ._kernel.enumerate.perft import Perft
from ._kernel.enumerate.playouts import Playouts
from .results import Tally

__all__ = ["perft", "playouts"]

MAX_DEPTH = 1_000_000
MAX_GAMES = 10**15


def perft(board: Game, depth: int | None = None, *, threads: int = 1) -> int:
    """Return how many move sequences have exactly `depth` plies; with no depth, complete games.

    >>> perft(Board(), 2), perft(Board())
    (72, 255168)
    """
    game = base_copy(board, "perft")._snapshot()
    plies = None if depth is None else checks.bounded(depth, "depth", 0, MAX_DEPTH)
    _share_out(work := Perft(game, plies), threads)
    return work.total


def playouts(board: Game, count: int, *, seed: int | None = None, threads: int = 1) -> Tally:
    """Play `count` uniformly random games to the end.

    A seed gives the same tally on every processor, and with any number of threads.

    >>> playouts(Board.from_string("XOX/XOO/OX."), 10)
    Tally(x=0, o=0, draws=10, plies=10)
    """
    game = base_copy(board, "playouts")._snapshot()
    games = checks.bounded(count, "count", 0, MAX_GAMES)
    _share_out(work := Playouts(game, games, checks.seed(seed)), threads)
    return Tally(*work.tally)


def _share_out(work: Share, threads: int) -> None:
    if checks.threads(threads) == 1:  # A team would double the time of a single playout.
        work.run(Limits())
        return
    with SearchThreads(threads, Limits()) as team:
        team.finish([work] * threads)
