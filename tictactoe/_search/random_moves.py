"""Random moves that keep a game in one part of the board, for openings and for teacher data."""

from __future__ import annotations

import random

from .._game import Game

REACH = 2  # Rows and columns from a stone.


def random_nearby_move(board: Game, rng: random.Random) -> int:
    """A legal move near a stone, or in the middle half of an empty board; failing that, any."""
    moves = board.legal_moves()
    if board._rules.slides:
        return rng.choice(moves)
    stones = [divmod(cell, board.cols) for cell, stone in enumerate(board._grid().stones) if stone]
    steps = range(-REACH, REACH + 1)
    near = {(row + down, col + right) for row, col in stones for down in steps for right in steps}
    if not stones:
        near = {(row, col) for row in _middle(board.rows) for col in _middle(board.cols)}
    return rng.choice([move for move in moves if divmod(move, board.cols) in near] or moves)


def _middle(side: int) -> range:
    return range(side // 4, side - side // 4)
