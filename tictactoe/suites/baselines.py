"""Three textbook solvers in plain Python, to measure others against. Each adds one idea.

They try the moves in the order of the cells, and serve any `Board`. A node is a call of `search`.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from ..board import Board
from ..results import as_dict

__all__ = ["Result", "alphabeta", "alphabeta_table", "minimax"]


class Result(NamedTuple):
    """The `value` for the side to move, and the `nodes` that it took.

    >>> minimax(Board.from_string("XOX/OXO/OX."))
    Result(value=1, nodes=2)
    """

    value: int
    nodes: int

    def to_dict(self) -> dict[str, Any]:
        """Return the fields in plain JSON types."""
        return as_dict(self)


def minimax(board: Board) -> Result:
    """Visit the whole game tree.

    >>> minimax(Board.from_moves("b2"))
    Result(value=0, nodes=55505)
    """
    board, nodes = board.copy(), 0

    def search() -> int:
        nonlocal nodes
        nodes += 1
        if board.is_over:
            return -1 if board.winner else 0
        best = -1
        for move in board.legal_moves():
            board.push(move)
            best = max(best, -search())
            board.pop()
        return best

    return Result(search(), nodes)


def alphabeta(board: Board) -> Result:
    """Stop trying moves once one reaches `beta`: the opponent has something better than that.

    >>> alphabeta(Board.from_moves("b2")).value
    0
    """
    board, nodes = board.copy(), 0

    def search(alpha: int, beta: int) -> int:
        nonlocal nodes
        nodes += 1
        if board.is_over:
            return -1 if board.winner else 0
        for move in board.legal_moves():
            board.push(move)
            alpha = max(alpha, -search(-beta, -alpha))
            board.pop()
            if alpha >= beta:
                break
        return alpha

    return Result(search(-1, 1), nodes)


def alphabeta_table(board: Board) -> Result:
    """Keep the bounds that each position's value lies in, for when other moves lead there again.

    >>> alphabeta_table(Board()).nodes < alphabeta(Board()).nodes
    True
    """
    board, nodes = board.copy(), 0
    bounds: dict[int, tuple[int, int]] = {}

    def search(alpha: int, beta: int) -> int:
        nonlocal nodes
        nodes += 1
        if board.is_over:
            return -1 if board.winner else 0
        low, high = bounds.get(board.key(), (-1, 1))
        if low >= beta or high <= alpha or low == high:
            return low if low >= beta else high
        best = alpha
        for move in board.legal_moves():
            board.push(move)
            best = max(best, -search(-beta, -best))
            board.pop()
            if best >= beta:
                break
        bounds[board.key()] = best if best > alpha else low, best if best < beta else high
        return best

    return Result(search(-1, 1), nodes)
