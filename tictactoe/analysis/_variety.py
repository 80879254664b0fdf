"""Sound moves that differ from game to game."""

from __future__ import annotations

import random

from .. import _checks as checks
from .._checks import ProgressCallback, StopEvent
from .._game import Game, base_copy
from ..engine import Engine
from ..results import SearchResult

CANDIDATES = 12
DEFAULT_NODES = 20_000
MAX_MARGIN = 5000


def varied_move(
    board: Game,
    *,
    seed: int | None = None,
    margin: int = 60,
    time: float | None = None,
    nodes: int | None = None,
    stop: StopEvent | None = None,
    progress: ProgressCallback | None = None,
) -> int:
    """Return, by `seed`, one of the moves that score within `margin` of the best.

    Where the best has a proven value, the move has the same one. The limits are those of
    `Engine.analyse`, but with none given it goes by work, so that a seed repeats under any load.

    >>> sorted({varied_move(Board.from_moves("b2"), seed=seed) for seed in range(30)})
    [0, 2, 6, 8]
    """
    board = base_copy(board, "varied_move")
    margin = checks.bounded(margin, "margin", 0, MAX_MARGIN)
    # With the position in it, one seed can serve for all the moves of a game.
    rng = random.Random(None if seed is None else f"{checks.seed(seed)} {board.to_string()}")
    if time is None and nodes is None and stop is None:
        nodes = DEFAULT_NODES
    best, *others = Engine(seed=0).analyse(
        board, CANDIDATES, time=time, nodes=nodes, stop=stop, progress=progress
    )
    return rng.choice([best, *(each for each in others if _is_as_good(each, best, margin))]).move


def _is_as_good(move: SearchResult, best: SearchResult, margin: int) -> bool:
    if best.value is not None and move.value != best.value:
        return False
    # A slower win could be put off for ever, where stones slide.
    return move.score >= best.score - (0 if best.value else margin)
