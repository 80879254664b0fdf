"""Every position of a small board."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .. import _checks as checks
from .._game import base_copy
from .._kernel.enumerate.census import Census
from ..board import Board
from ..results import as_dict

if TYPE_CHECKING:  # NumPy takes longer to load than most work on suites.
    import numpy as np
    from numpy.typing import NDArray

MAX_TOTAL_CELLS = 500_000_000


class Positions:
    """What all arrays of positions have."""

    grids: NDArray[np.int8]
    turn: NDArray[np.int8]

    def __len__(self) -> int:
        return len(self.grids)

    def observe(self) -> NDArray[np.int8]:
        """Return (count, 2, rows, cols), the plane of the side to move first, as `Batch` does."""
        import numpy as np

        owners = np.stack([self.turn, -self.turn], axis=1)[:, :, None, None]
        planes: NDArray[np.bool_] = self.grids[:, None] == owners
        return planes.view(np.int8)

    def to_dict(self) -> dict[str, Any]:
        """Return the arrays as lists. A stone or a turn stays a number: X = 1, and O = -1."""
        return as_dict(self)


@dataclass(frozen=True, eq=False)
class TrainingArrays(Positions):
    """One row for each position, the finished ones too.

    `grids` is (count, rows, cols), with X = 1 and O = -1. `value` is for the side in `turn`, and
    `plies` counts to the end under best play. `best_moves` is a (count, cells) mask of the moves
    that keep the value.

    >>> arrays = training_arrays(Board.from_string("XOX/OXO/OX."))
    >>> arrays.turn.tolist(), arrays.value.tolist(), arrays.plies.tolist()
    ([1, -1], [1, -1], [1, 0])
    """

    grids: NDArray[np.int8]
    turn: NDArray[np.int8]
    value: NDArray[np.int8]
    plies: NDArray[np.int8]
    best_moves: NDArray[np.bool_]


def training_arrays(board: Board, *, symmetric: bool = False) -> TrainingArrays:
    """Solve every position that play can reach from `board`, which has at most 16 empty cells.

    With `symmetric`, one position stands for all that the symmetries of `board` make alike.

    >>> len(training_arrays(Board())), len(training_arrays(Board(), symmetric=True))
    (5478, 765)
    """
    board = base_copy(board, "a list of positions", checks.RULES)
    census = Census(board._snapshot(), checks.flag(symmetric, "symmetric"))
    if census.count * board.rows * board.cols > MAX_TOTAL_CELLS:
        raise ValueError(
            f"{census.count:,} positions of this size pass the limit of {MAX_TOTAL_CELLS:,} cells"
        )
    import numpy as np

    grids = np.tile(board.to_numpy().ravel(), (census.count, 1))
    facts, best = np.zeros((census.count, 3), np.int8), np.zeros(grids.shape, np.uint8)
    census.write(grids, facts, best)
    turn, value, plies = np.ascontiguousarray(facts.T)
    return TrainingArrays(
        grids.reshape(-1, board.rows, board.cols), turn, value, plies, best.view(bool)
    )


def positions(board: Board, *, symmetric: bool = False) -> Iterator[Board]:
    """Return the positions of `training_arrays`, in its order, as boards without `moves`.

    >>> [board.to_string() for board in positions(Board(1, 2, 2))]
    ['../ k=2', 'X./ k=2', '.X/ k=2', 'OX/ k=2', 'XO/ k=2']
    """
    arrays, k, rule = training_arrays(board, symmetric=symmetric), board.k, board.rule
    return (
        Board.from_array(grid, k, turn, rule=rule)
        for grid, turn in zip(arrays.grids, arrays.turn, strict=True)
    )
