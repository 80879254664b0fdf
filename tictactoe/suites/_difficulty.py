"""How difficult a position is: the nodes that one plain alpha-beta takes to find its value."""

from __future__ import annotations

from dataclasses import dataclass

from .._checks import RULES, show
from .._game import base_copy
from .._kernel.enumerate.difficulty import measure
from ..board import Board
from ..player import O


@dataclass(frozen=True)
class Difficulty:
    """A position has the last level whose `min_nodes` it reaches, or else the first.

    The other fields narrow down what `generate` makes, so that a level means the same to other
    solvers as to the reference search.
    """

    min_nodes: int
    max_nodes: int | None  # A tenth of the next level's `min_nodes`.
    sharp_nodes: int  # The least for `measure(sharp=True)`, if the board has such positions.
    min_plies: int  # Of a win or a loss.
    empties: range


# A seed's suite depends on every number here.
LEVELS = {
    "easy": Difficulty(4, 50, 10, 3, range(4, 11)),
    "medium": Difficulty(500, 2_000, 250, 5, range(8, 17)),
    "hard": Difficulty(20_000, None, 25_000, 7, range(17, 31)),
}
MIXED = "mixed"


def levels_in(difficulty: object) -> list[str]:
    """The levels that `generate`'s argument stands for."""
    if not isinstance(difficulty, str):
        raise TypeError(f"difficulty must be a string or None, not {show(difficulty)}")
    if difficulty not in (*LEVELS, MIXED):
        raise ValueError(f"difficulty must be easy, medium, hard or mixed, not {show(difficulty)}")
    return list(LEVELS) if difficulty == MIXED else [difficulty]


def reference_search(board: Board, max_nodes: int) -> tuple[int | None, int]:
    """The value of an unfinished game, or `None` past `max_nodes`, and the nodes that it took."""
    cells = board.to_numpy() * int(board.turn)
    return measure(
        cells.tobytes(), board.cols, board.k, max_nodes, rules=board._rules, o_moves=board.turn is O
    )


def difficulty_of(board: Board) -> str:
    board = base_copy(board, "a difficulty", RULES)
    nodes = 1 if board.is_over else reference_search(board, LEVELS["hard"].min_nodes)[1]
    return next((name for name in reversed(LEVELS) if nodes >= LEVELS[name].min_nodes), "easy")
