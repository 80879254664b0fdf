"""Exact answers for terni lapilli, from the kernel's retrograde analysis."""

from __future__ import annotations

from .._game import Game
from .._kernel.base.limits import Limits
from .._kernel.enumerate.terni_solver import score_moves
from ..errors import LimitReached
from ..results import Solution, merit, sign, winner_of


def solve_moves(board: Game, distance: bool, limits: Limits) -> dict[int, Solution]:
    """The analysis takes a millisecond or two, so the limits are read before it and after it."""
    if limits.reached and not board.is_over:
        raise LimitReached(0, limits.seconds)
    positions, scores = score_moves(board._snapshot())
    if positions > limits.nodes_left:
        raise LimitReached(limits.nodes_left, limits.seconds)
    results = {}
    for move, score in scores.items():
        value = sign(score)
        winner = winner_of(value, board.turn)
        plies = abs(score) if distance and score else None
        results[move] = Solution(value, winner, move, plies, positions, limits.seconds)
    return results


def solve(board: Game, distance: bool, limits: Limits) -> Solution:
    if board.is_over:
        value = -1 if board.winner else 0
        return Solution(value, board.winner, None, 0 if distance else None, 0, limits.seconds)
    # Always the quickest win: in a game that cycles, a slower one need never arrive.
    results = solve_moves(board, True, limits).values()
    best = max(results, key=lambda result: merit(result.value * (result.plies or 0)))
    plies = best.plies if distance else None
    return Solution(best.value, best.winner, best.move, plies, best.nodes, best.seconds)
