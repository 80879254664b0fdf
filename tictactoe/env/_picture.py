"""A board as an array of pixels: blue crosses and red rings on a grid, and forbidden cells."""

from __future__ import annotations

import functools

import numpy as np
from numpy.typing import NDArray

from ..board import Board
from ..player import O, Player, X

Picture = NDArray[np.uint8]

PAPER = (250, 248, 242)
FORBIDDEN_PAPER = (190, 185, 180)
GRID = (150, 150, 150)
INK = {X: (30, 90, 190), O: (205, 60, 45)}
LONGEST_SIDE_PIXELS = 480
# These are shares of a cell's width.
MARK_RADIUS = 0.3
STROKE_WIDTH = 0.11


def draw(board: Board) -> Picture:
    """Return the board in the shape (height, width, 3), with its first row at the top."""
    # Video encoders want an even height and width.
    cell_pixels = 2 * (LONGEST_SIDE_PIXELS // (2 * max(board.rows, board.cols)))
    picture = np.empty((board.rows * cell_pixels, board.cols * cell_pixels, 3), np.uint8)
    forbidden = board.forbidden_moves()
    for cell in range(board.rows * board.cols):
        top, left = (cell_pixels * index for index in board.coords(cell))
        tile = _tile(board[cell], cell in forbidden, cell_pixels)
        picture[top : top + cell_pixels, left : left + cell_pixels] = tile
    return picture


@functools.cache
def _tile(owner: Player | None, is_forbidden: bool, pixels: int) -> Picture:
    """One cell with its frame, and with its owner's mark if it has one."""
    tile = np.full((pixels, pixels, 3), GRID, np.float64)
    tile[1:-1, 1:-1] = FORBIDDEN_PAPER if is_forbidden else PAPER
    if owner is not None:
        # A pixel on the edge of the stroke gets a part of the ink, which makes the edge smooth.
        pixels_inside = (STROKE_WIDTH / 2 - _distance_to_mark(owner, pixels)) * pixels
        coverage = np.clip(pixels_inside + 0.5, 0, 1)[..., np.newaxis]
        tile += coverage * (np.array(INK[owner]) - tile)
    picture: Picture = tile.round().astype(np.uint8)
    return picture


def _distance_to_mark(owner: Player, pixels: int) -> NDArray[np.float64]:
    """How far each pixel of a cell is from the middle of the mark's stroke, in cell widths."""
    from_centre = np.abs((np.arange(pixels) + 0.5) / pixels - 0.5)
    across, down = np.meshgrid(from_centre, from_centre)
    if owner is O:
        return np.asarray(np.abs(np.hypot(across, down) - MARK_RADIUS))
    nearest_on_diagonal = np.minimum((across + down) / 2, MARK_RADIUS)
    return np.asarray(np.hypot(across - nearest_on_diagonal, down - nearest_on_diagonal))
