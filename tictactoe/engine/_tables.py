"""Builds and loads what the first searches would, for players that are about to be timed."""

from __future__ import annotations

import functools
import importlib

from .._checks import MAX_SIDE
from ..board import Board
from . import Engine

# Importing the package leaves these out. Each takes milliseconds, in whichever move first needs it.
LATE_MODULES = (
    "._kernel.exact.wide",
    "._kernel.threats.dfpn",
    ".engine._book",
    "._search.full_width",
    "._search.general_draws",
    "._search.guided",
    "._search.scout",
)


@functools.cache
def build_tables(rule: str, k: int) -> None:
    """They depend on the rule and on `k`, and serve boards of every size."""
    for name in LATE_MODULES:
        importlib.import_module(name, "tictactoe")
    board = Board.from_moves([0], MAX_SIDE, k=k, rule=rule)
    if not board.is_over:
        Engine(memory_mb=1).search(board, nodes=1)
