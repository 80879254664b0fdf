"""A position as the lines that a manager sends."""

from __future__ import annotations

from itertools import zip_longest

from ..board import Board
from ..errors import InvalidBoardError
from ..player import O, X


def require_evident_colours(board: Board) -> None:
    """An engine hears only of own stones and the opponent's, and must work out who is X."""
    stones = board._grid().stones
    if stones.count(X) - stones.count(O) != (board.turn is O):
        raise InvalidBoardError(
            "under renju, a Gomocup engine needs a position in which X began and nobody passed"
        )


def for_move(board: Board) -> list[str]:
    """The stones in an order that they could have been played in."""
    played = set(board.moves)
    cells = [cell for cell in range(board.rows * board.cols) if cell not in played]
    cells = [*cells, *board.moves][::-1]
    theirs = [cell for cell in cells if board[cell] is board.turn.opponent]
    own = [cell for cell in cells if board[cell] is board.turn]
    latest_first = [cell for pair in zip_longest(theirs, own) for cell in pair if cell is not None]
    stones = [_stone(board, cell, owner=True) for cell in reversed(latest_first)]
    return ["BOARD", *stones, "DONE"] if stones else ["BEGIN"]


def for_swap2(board: Board, owners: bool = False) -> list[str]:
    return ["SWAP2BOARD", *(_stone(board, cell, owners) for cell in board.moves), "DONE"]


def _stone(board: Board, cell: int, owner: bool) -> str:
    point = f"{cell % board.cols},{cell // board.cols}"
    return f"{point},{1 if board[cell] is board.turn else 2}" if owner else point
