"""From the protocol's own and opponent's stones to a board of X and O."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence

from ..board import Board
from ..errors import TicTacToeError
from ..player import O, Player, X
from ._refusal import Refusal

Stones = dict[int, bool]  # Cells in the order played; True for our own.


def side_to_move(stones: Stones) -> Player:
    """Our side, if it is our turn. The counts decide, since not every manager keeps the order.

    Where no game leads to these counts, the first stone is X's.
    """
    lead = sum(-1 if own else 1 for own in stones.values())  # The opponent's.
    if lead in (0, 1):
        return O if lead else X
    return X if next(iter(stones.values())) else O


def position(empty: Board, stones: Stones, side: Player, rule: str) -> Board:
    """The board on which we are to move as `side`.

    The last stones are pushed as far as they alternate, for the search and the book. The manager
    is the judge, so a forbidden move that it has let stand becomes a set-up stone.
    """
    played, first = list(stones), len(stones)
    while first >= 2 and stones[played[first - 2]] and not stones[played[first - 1]]:
        first -= 2

    def set_up(cells: Sequence[int]) -> Board:
        grid = [[0] * empty.cols for _ in range(empty.rows)]
        for cell in cells:
            grid[cell // empty.cols][cell % empty.cols] = side if stones[cell] else side.opponent
        return Board.from_array(grid, empty.k, side, rule=rule)

    for start in (first, len(played)):
        with contextlib.suppress(TicTacToeError):
            board = set_up(played[:start])
            for cell in played[start:]:
                board.push(cell)
            if not board.is_over:
                return board
            if board.winner is None and board.forbidden_moves():
                raise Refusal("the game is drawn: only forbidden points are left")
    raise Refusal("the game is over")
