"""In an endgame that cannot be won by force, level 10 plays for a mistake."""

from __future__ import annotations

from typing import cast

from .._kernel.alphabeta.search import DECISIVE_SCORE, WIN_SCORE
from .._kernel.base.outcome import Outcome
from .._kernel.base.table import TableMemory
from .._kernel.enumerate.small_games import SMALL_CELLS, trap_chances
from .._search.driver import Driver
from .._search.provers import Workspace, complete_prover
from ..board import Board
from ..results import SearchResult


def set_trap(driver: Driver, result: SearchResult, proofs: TableMemory) -> SearchResult:
    """Of the moves that are proven as good as the result's, the likeliest to be answered badly."""
    board, limits = cast(Board, driver.board), driver.limits
    is_measured_loss = result.value == -1 and result.score < -DECISIVE_SCORE
    if not (result.value == 0 or is_measured_loss) or board._empties() > SMALL_CELLS:
        return result
    if limits.reached or not board.can_win(board.turn):
        return result
    plies = WIN_SCORE + result.score if is_measured_loss else None
    deadline = None if plies is None else plies // 2 - 1  # The opponent must not win sooner.
    limits.begin_slice()
    chances = trap_chances(board._snapshot(), limits)
    better = [move for move in chances if chances[move] > chances.get(result.move, 0)]
    driver.rng.shuffle(better)
    space = Workspace(driver.threads, proofs)
    for move in sorted(better, key=lambda move: -chances[move]):
        if (
            complete_prover(board._after(move), True, space, deadline).run(None)
            is Outcome.DISPROVEN
        ):
            return driver.result(move, result.value, plies)
    return result._replace(nodes=limits.nodes, seconds=limits.seconds)
