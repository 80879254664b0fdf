"""What worked in positions with the same shape, wherever on the board and however turned.

A shifted position has other edges, so no lemma carries over to it. But the same moves nearly always
work, and the same replies are hard. On a board with no central cell, that is most of a proof.
"""

from __future__ import annotations

import itertools
from typing import NamedTuple

from ..board import Board
from .jobs import PASS

MAX_STONES = 24  # A larger shape hardly ever comes again in another place.

Place = tuple[int, int]


class View(NamedTuple):
    """One of the eight ways to turn the board, and then a shift."""

    is_transposed: bool
    row_sign: int
    col_sign: int
    top: int = 0
    left: int = 0

    def of(self, row: int, col: int) -> Place:
        if self.is_transposed:
            row, col = col, row
        return row * self.row_sign - self.top, col * self.col_sign - self.left

    def undone(self, row: int, col: int) -> Place:
        row, col = (row + self.top) * self.row_sign, (col + self.left) * self.col_sign
        return (col, row) if self.is_transposed else (row, col)


TURNS = [View(*turn) for turn in itertools.product((False, True), (1, -1), (1, -1))]


class Precedents:
    def __init__(self) -> None:
        self._moves: dict[bytes, list[Place | None]] = {}  # By shape. None is a pass.

    def note(self, board: Board, moves: list[int]) -> None:
        if moves and (found := _shape_of(board)):
            shape, view = found
            places = [None if move == PASS else view.of(*board.coords(move)) for move in moves]
            self._moves.setdefault(shape, places)

    def recall(self, board: Board) -> list[int]:
        """The moves that were noted for this shape, as far as they are legal here."""
        found = _shape_of(board)
        if found is None:
            return []
        shape, view = found
        moves = []
        for place in self._moves.get(shape, ()):
            if place is None:
                moves.append(PASS)
                continue
            row, col = view.undone(*place)
            if 0 <= row < board.rows and 0 <= col < board.cols and board.is_legal((row, col)):
                moves.append(board.cell((row, col)))
        return moves


def _shape_of(board: Board) -> tuple[bytes, View] | None:
    """The same bytes for all the images of the stones, and the view that shows them so."""
    cells = board.rows * board.cols
    if not 0 < cells - board._empties() <= MAX_STONES:
        return None
    taken = set(range(cells)).difference(board.legal_moves())
    stones = [(board.coords(cell), board[cell] is board.turn) for cell in taken]
    images = []
    for turn in TURNS:
        turned = sorted((*turn.of(*place), is_movers) for place, is_movers in stones)
        top, left = turned[0][0], min(col for _, col, _ in turned)
        numbers = [(row - top, col - left, is_movers) for row, col, is_movers in turned]
        images.append((bytes(itertools.chain(*numbers)), turn._replace(top=top, left=left)))
    return min(images)
