"""The levels on the small boards, where they differ in how far they see.

Terni lapilli and the boards of up to nine cells are played from a table at every level. On the
other boards of up to 16 cells, the levels that see to the end use the solver instead.
"""

from __future__ import annotations

from typing import NamedTuple

from .._game import Game
from .._kernel.alphabeta.search import WIN_SCORE
from .._kernel.base.limits import Limits
from .._kernel.enumerate.retrograde import is_tiny
from .._kernel.enumerate.small_games import LONGEST_HORIZON, SMALL_CELLS, choose_move
from .._search.tiny_games import perfect_line
from ..results import SearchResult, sign

# Horizons, in plies. An end that is further away looks like a draw.
NOTHING, OWN_WINS, BLOCKS, OWN_FORKS, FORKS, WAYS_TO_FORKS, ALL = 0, 1, 2, 3, 4, 6, WIN_SCORE


class Sight(NamedTuple):
    horizon: int
    lapse_horizon: int = NOTHING
    lapse_rate: float = 0.0  # The share of the moves that have only the lapse's horizon.
    sets_traps: bool = False


SIGHTS = {
    0: Sight(NOTHING),
    1: Sight(BLOCKS, OWN_WINS, 0.8),
    2: Sight(BLOCKS, OWN_WINS, 0.45),
    3: Sight(BLOCKS, OWN_WINS, 0.2),
    4: Sight(BLOCKS),
    5: Sight(OWN_FORKS, BLOCKS, 0.5),
    6: Sight(FORKS, BLOCKS, 0.15),
    7: Sight(WAYS_TO_FORKS, OWN_FORKS, 0.65),
    8: Sight(WAYS_TO_FORKS, FORKS, 0.35),
    9: Sight(ALL),
    10: Sight(ALL, sets_traps=True),
}


def covers(board: Game, level: int) -> bool:
    return is_tiny(board._rules) or (
        board.rows * board.cols <= SMALL_CELLS and SIGHTS[level].horizon <= LONGEST_HORIZON
    )


def choose(board: Game, level: int, seed: int) -> tuple[int, int]:
    """A move, and the plies in which it seems to win or, if negative, to lose."""
    return choose_move(board._snapshot(), seed, *SIGHTS[level])


def play(board: Game, level: int, seed: int, limits: Limits, needs_line: bool) -> SearchResult:
    move, plies = choose(board, level, seed)
    is_full_strength = SIGHTS[level].sets_traps
    line = perfect_line(board, move) if is_full_strength and needs_line else (move,)
    return SearchResult(
        move=move,
        score=sign(plies) * WIN_SCORE - plies,
        value=sign(plies) if is_full_strength or plies == 1 else None,
        line=line,
        depth=max(abs(plies), len(line)),
        nodes=min(len(board.legal_moves()), limits.nodes_left),
        seconds=limits.seconds,
    )
