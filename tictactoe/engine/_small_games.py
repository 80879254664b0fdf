"""Plays terni lapilli and the boards of up to nine cells, from a table of all their positions."""

from __future__ import annotations

from .._game import Game
from .._kernel.alphabeta.search import WIN_SCORE
from .._kernel.base.limits import Limits
from .._kernel.enumerate.retrograde import choose_move
from .._search.tiny_games import perfect_line
from ..results import SearchResult, sign
from ._levels import LEVELS

BY_LEVEL = {number: (level.horizon, level.blunder_rate) for number, level in LEVELS.items()}
PERFECT = WIN_SCORE, 0.0


def choose(board: Game, level: int, seed: int) -> tuple[int, int]:
    """A move, and the plies in which it seems to win or, if negative, to lose."""
    return choose_move(board._snapshot(), seed, *BY_LEVEL.get(level, PERFECT))


def play(board: Game, level: int, seed: int, limits: Limits, needs_line: bool) -> SearchResult:
    move, plies = choose(board, level, seed)
    is_perfect = level not in LEVELS
    line = perfect_line(board, move) if is_perfect and needs_line else (move,)
    return SearchResult(
        move=move,
        score=sign(plies) * WIN_SCORE - plies,
        value=sign(plies) if is_perfect or plies == 1 else None,
        line=line,
        depth=max(abs(plies), len(line)),
        nodes=min(len(board.legal_moves()), limits.nodes_left),
        seconds=limits.seconds,
    )
