"""Judges moves by proof.

A whole `solve` before and after a move would ask up to four questions, each of a portfolio of
provers. A reward needs two or three, and on a small board the exact search alone answers them.
"""

from __future__ import annotations

from typing import cast

from .. import _checks as checks
from .._checks import ProgressCallback, StopEvent
from .._game import Game, unfinished_copy
from .._kernel.base.limits import Limits
from .._kernel.base.outcome import Outcome
from .._kernel.base.table import TableMemory
from .._kernel.base.threads import SearchThreads
from .._search import tiny_games
from .._search.provers import ExactProver, Workspace, is_positional
from .._search.value import require_provable, try_solve
from ..board import Board
from ..errors import IllegalMoveError, LimitReached
from ._answers import read

SMALL = 25  # Empty cells.
OPENING = 21  # With so many, mirror images are worth finding, so that they share the table.
TABLE_BYTES = 64 << 20

# Training asks about like positions again and again, so the tables stay. A call borrows one.
_idle_tables: list[TableMemory] = []


def reward(
    board: Game,
    answer: str,
    *,
    time: float | None = None,
    nodes: int | None = None,
    stop: StopEvent | None = None,
    progress: ProgressCallback | None = None,
) -> float:
    """Return 1 for a move that keeps the proven value, 0 for another legal move, and else -1.

    In a lost position every legal move keeps the value. A reward is never a guess: if a limit ends
    the proof, this raises `LimitReached`. Any number of threads may call it.

    >>> board = Board.from_moves("a1 b2 a2")
    >>> [reward(board, answer) for answer in ("Move: a3", "Move: c1", "Move: b2", "I pass")]
    [1.0, 0.0, -1.0, -1.0]
    """
    board, limits = unfinished_copy(board, "reward"), checks.limits(time, nodes, stop, progress)
    if not board._rules.slides:
        require_provable(board, "reward")
    try:
        move = read(board, answer)
    except IllegalMoveError:
        return -1.0
    with Oracle(limits) as oracle:
        return float(oracle.keeps_value(board, move))


class Oracle:
    """Answers questions about unfinished positions, within limits. Use it in a `with`."""

    def __init__(self, limits: Limits) -> None:
        try:
            table = _idle_tables.pop()
        except IndexError:
            table = TableMemory(TABLE_BYTES)
        self._limits, self._space = limits, Workspace(SearchThreads(1, limits), table)

    def __enter__(self) -> Oracle:
        return self

    def __exit__(self, *_: object) -> None:
        _idle_tables.append(self._space.table)

    def keeps_value(self, board: Game, move: int) -> bool:
        if board._rules.slides:
            values = tiny_games.solve_moves(board, False, self._limits)
            return values[move].value == max(each.value for each in values.values())
        after = board._after(move)
        if self._wins(board, by_mover=True):
            return self._wins(after, by_mover=False)
        return not self._wins(after, by_mover=True) or self._wins(board, by_mover=False)

    def best_moves(self, board: Board) -> tuple[int, list[int]]:
        """The position's value, and the moves that keep it."""
        moves = board.legal_moves()
        if self._wins(board, by_mover=True):
            return 1, [move for move in moves if self._wins(board._after(move), by_mover=False)]
        safe = [move for move in moves if not self._wins(board._after(move), by_mover=True)]
        return (0, safe) if safe else (-1, moves)

    def _wins(self, game: Game, by_mover: bool) -> bool:
        """Whether the side to move can force a win, or else whether its opponent can."""
        board = cast(Board, game)
        if board.is_over:
            return board.winner is not None and not by_mover
        if board.winning_moves():
            return by_mover
        if board._empties() <= SMALL and is_positional(board):
            if board._empties() >= OPENING:
                board = min(board.symmetries(), key=Board.key)
            outcome = ExactProver(board, by_mover, self._space).run(None)
            if outcome is not Outcome.PAUSED:
                return outcome is Outcome.PROVEN
        elif (solution := try_solve(board, False, self._space)) is not None:
            return solution.value == (1 if by_mover else -1)
        raise LimitReached(self._limits.nodes, self._limits.seconds)
