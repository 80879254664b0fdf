"""Sound moves that differ from game to game."""

from __future__ import annotations

import random
from typing import cast

from .. import _checks as checks
from .._checks import ProgressCallback, StopEvent
from .._game import Game
from .._kernel.base.threads import SearchThreads
from .._search.driver import playable_copy
from .._search.move_analysis import analyse
from .._search.provers import Workspace
from .._search.resources import Resources, keeping_back
from .._search.value import can_prove, is_solvable, refutes
from ..board import Board
from ..results import SearchResult

CANDIDATES = 12
DEFAULT_NODES = 20_000
SOLVABLE_FACTOR = 4  # Where few cells are live, most nodes are the exact search's, and quick.
KEPT_FOR_LOOK = 0.2  # Of the limits, for the provers to refute the move that was drawn.
MAX_MARGIN = 5000
MEMORY_MB = 64


def varied_move(
    board: Game,
    *,
    seed: int | None = None,
    margin: int = 120,
    time: float | None = None,
    nodes: int | None = None,
    stop: StopEvent | None = None,
    progress: ProgressCallback | None = None,
) -> int:
    """Return, by `seed`, one of the moves that score within `margin` of the best.

    Where the best has a proven value, the move has the same one, and otherwise the provers try to
    refute it first. The limits are those of
    `Engine.analyse`, but with none given it goes by work, so that a seed repeats under any load.

    >>> sorted({varied_move(Board.from_moves("b2"), seed=seed) for seed in range(30)})
    [0, 2, 6, 8]
    """
    board = playable_copy(board, "varied_move")
    margin = checks.bounded(margin, "margin", 0, MAX_MARGIN)
    # With the position in it, one seed can serve for all the moves of a game.
    rng = random.Random(None if seed is None else f"{checks.seed(seed)} {board.to_string()}")
    if time is None and nodes is None and stop is None:
        nodes = DEFAULT_NODES * (SOLVABLE_FACTOR if is_solvable(board) else 1)
    limits, resources = (
        checks.limits(time, nodes, stop, progress),
        Resources("varied_move", MEMORY_MB, 1),
    )
    scores, proofs = resources.new_table(2), resources.new_table(2)
    with SearchThreads(1, limits) as threads:
        with keeping_back(limits, KEPT_FOR_LOOK):
            best, *others = analyse(board, CANDIDATES, threads, scores, proofs).moves[:CANDIDATES]
        chosen = rng.choice([best, *(each for each in others if _is_as_good(each, best, margin))])
        if chosen is best or chosen.value is not None or not can_prove(board):
            return chosen.move
        is_refuted = refutes(
            cast(Board, board), chosen.move, Workspace(threads, proofs), limits.nodes
        )
    return best.move if is_refuted else chosen.move


def _is_as_good(move: SearchResult, best: SearchResult, margin: int) -> bool:
    if best.value is not None and move.value != best.value:
        return False
    # A slower win could be put off for ever, where stones slide.
    return move.score >= best.score - (0 if best.value else margin)
