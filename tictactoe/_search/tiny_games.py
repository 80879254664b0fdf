"""Exact answers from the kernel's table of a tiny game: terni lapilli, or up to nine cells."""

from __future__ import annotations

from .._game import Game
from .._kernel.base.limits import Limits
from .._kernel.enumerate import small_games
from .._kernel.enumerate.retrograde import score_moves
from ..errors import LimitReached
from ..results import Solution, merit, sign, winner_of

LONGEST_DRAWN_LINE = 16  # In plies. In terni lapilli, drawn play need never end.


def solve_moves(board: Game, distance: bool, limits: Limits) -> dict[int, Solution]:
    """The scores come from a table, so each move counts as one node."""
    scores = score_moves(board._snapshot())
    if scores and (limits.reached or len(scores) > limits.nodes_left):
        raise LimitReached(0, limits.seconds)
    results = {}
    for move, score in scores.items():
        value = sign(score)
        winner = winner_of(value, board.turn)
        plies = abs(score) if distance and score else None
        results[move] = Solution(value, winner, move, plies, len(scores), limits.seconds)
    return results


def ranked_moves(board: Game) -> dict[int, int]:
    """Each move's score, in the order in which level 10 prefers them."""
    return small_games.ranked_moves(board._snapshot())


def perfect_line(board: Game, move: int) -> tuple[int, ...]:
    """The move, and best play after it."""
    board, line = board._after(move), [move]
    while not board.is_over:
        move, score = next(iter(ranked_moves(board).items()))
        if not score and len(line) == LONGEST_DRAWN_LINE:
            break
        board.push(move)
        line.append(move)
    return tuple(line)


def solve(board: Game, distance: bool, limits: Limits) -> Solution:
    if board.is_over:
        value = -1 if board.winner else 0
        return Solution(value, board.winner, None, 0 if distance else None, 0, limits.seconds)
    # Always the quickest win: in a game that cycles, a slower one need never arrive.
    results = solve_moves(board, True, limits).values()
    best = max(results, key=lambda result: merit(result.value * (result.plies or 0)))
    plies = best.plies if distance else None
    return Solution(best.value, best.winner, best.move, plies, best.nodes, best.seconds)
