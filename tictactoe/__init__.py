"""Tic-tac-toe and its larger relatives: rules, an exact solver and an engine.

>>> board = Board()
>>> board.push("b2")
>>> board.push((0, 1))
>>> solve(board).winner
Player.X
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

try:
    from .board import Board
except ModuleNotFoundError as error:
    if not (error.name or "").startswith(__name__):
        raise
    raise ImportError(
        "tictactoe's kernel is not compiled for this Python. In the checkout, run: "
        "python -m pip install -e ."
    ) from None

from ._version import __version__
from .errors import (
    IllegalMoveError,
    InvalidBoardError,
    LimitReached,
    ProofError,
    RecordError,
    ServiceError,
    TicTacToeError,
)
from .player import O, Player, X
from .results import Progress, SearchResult, Solution, Tally

# These load on first use, which keeps the import small.
_LATER = {
    "Batch": ".batch",
    "Engine": ".engine",
    "Solver": ".solver",
    "best_move": ".engine",
    "perft": ".counting",
    "playouts": ".counting",
    "solve": ".solver",
    "solve_moves": ".solver",
}

if TYPE_CHECKING:
    from .batch import Batch
    from .counting import perft, playouts
    from .engine import Engine, best_move
    from .solver import Solver, solve, solve_moves
else:

    def __getattr__(name):
        if name not in _LATER:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(_import_module(_LATER[name], __name__), name)
        return globals()[name]

    def __dir__():
        return sorted({*globals(), *_LATER})


__all__ = [
    "Batch",
    "Board",
    "Engine",
    "IllegalMoveError",
    "InvalidBoardError",
    "LimitReached",
    "O",
    "Player",
    "Progress",
    "ProofError",
    "RecordError",
    "SearchResult",
    "ServiceError",
    "Solution",
    "Solver",
    "Tally",
    "TicTacToeError",
    "X",
    "__version__",
    "best_move",
    "perft",
    "playouts",
    "solve",
    "solve_moves",
]
