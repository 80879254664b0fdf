import functools

from ..board import Board
from . import warm_up


@functools.cache
def build_tables(rule: str, k: int) -> None:  # HANDOVER: use tictactoe.engine.warm_up(board)
    warm_up(Board(20, k=k, rule=rule))
