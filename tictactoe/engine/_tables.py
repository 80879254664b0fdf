"""Builds the tables that a first search would build, for players that are about to be timed."""

from __future__ import annotations

import functools

from .._run.checks import MAX_SIDE
from ..board import Board
from . import Engine


@functools.cache
def build_tables(rule: str, k: int) -> None:
    """They depend on the rule and on `k`, and serve boards of every size."""
    board = Board.from_moves([0], MAX_SIDE, k=k, rule=rule)
    if not board.is_over:
        Engine(memory_mb=1).search(board, nodes=1)
