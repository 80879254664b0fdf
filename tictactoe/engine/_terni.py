"""Plays terni lapilli, which is small enough to be solved afresh for every move."""

from __future__ import annotations

import random

from .._game import Game
from .._kernel.alphabeta.search import WIN_SCORE
from .._kernel.base.limits import Limits
from .._kernel.enumerate.terni_solver import score_moves
from ..results import SearchResult, merit, sign
from ._levels import Level


def play(board: Game, level: Level | None, limits: Limits, rng: random.Random) -> SearchResult:
    """Choose a move at this level. Without one, the move is perfect."""
    positions, scores = score_moves(board._snapshot())
    if level is not None:
        horizon = 1 if rng.random() < level.blunder_rate else level.horizon
        scores = {move: score if abs(score) <= horizon else 0 for move, score in scores.items()}
    best = max(scores.values(), key=merit)
    move = rng.choice([move for move in scores if scores[move] == best])
    return SearchResult(
        move=move,
        score=sign(best) * WIN_SCORE - best,
        value=sign(best) if level is None else None,
        line=(move,),
        depth=max(abs(best), 1),
        nodes=min(positions, limits.nodes_left),
        seconds=limits.seconds,
    )
