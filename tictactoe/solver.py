"""Exact answers. This is the API; `_search` has the provers."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any, cast

from . import _checks as checks
from ._checks import ProgressCallback, StopEvent
from ._game import Game, base_copy
from ._kernel.base.threads import SearchThreads
from ._search.moves import solve_each_move, solve_here, solve_on_executor
from ._search.provers import Workspace
from ._search.resources import Resources
from ._search.value import require_provable, try_solve
from .board import Board
from .errors import LimitReached
from .results import Solution

if TYPE_CHECKING:
    from concurrent.futures import Executor

__all__ = ["Solver", "solve", "solve_moves"]

DEFAULT_MEMORY_MB = 256


class Solver:
    """Solves positions, and keeps what it learns for later calls on any board.

    `memory_mb` is a ceiling, touched only as needed. One solver serves one call at a time.

    >>> solver = Solver(memory_mb=16)
    >>> solver.solve(Board(4)).value, solver.solve(Board(4, k=3)).value
    (0, 1)
    """

    def __init__(self, *, memory_mb: int = DEFAULT_MEMORY_MB, threads: int = 1) -> None:
        self._resources = Resources("Solver", memory_mb, threads)
        self._table = self._resources.new_table()

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._resources.memory_mb, self._resources.asked_threads)

    def clear(self) -> None:
        """Forget everything, and give the memory back.

        >>> solver = Solver()
        >>> first = solver.solve(Board(5, k=4)).nodes
        >>> solver.clear()
        >>> solver.solve(Board(5, k=4)).nodes == first
        True
        """
        with self._resources:
            self._table = self._resources.new_table()

    def solve(
        self,
        board: Game,
        *,
        distance: bool = False,
        time: float | None = None,
        nodes: int | None = None,
        stop: StopEvent | None = None,
        progress: ProgressCallback | None = None,
    ) -> Solution:
        """As `tictactoe.solve`, with this solver's table and threads.

        >>> Solver().solve(Board.from_moves("b2 b1")).winner
        Player.X
        """
        board = _solvable_copy(board, "solve")
        distance = checks.flag(distance, "distance")
        limits = checks.limits(time, nodes, stop, progress)
        with self._resources, SearchThreads(self._resources.threads, limits) as threads:
            if board._rules.slides:
                from ._search import tiny_games

                return tiny_games.solve(board, distance, limits)
            solution = try_solve(cast(Board, board), distance, Workspace(threads, self._table))
        if solution is None:
            raise LimitReached(limits.nodes, limits.seconds)
        return solution

    def solve_moves(
        self,
        board: Game,
        *,
        distance: bool = False,
        time: float | None = None,
        nodes: int | None = None,
        stop: StopEvent | None = None,
        progress: ProgressCallback | None = None,
        executor: Executor | None = None,
    ) -> dict[int, Solution]:
        """As `tictactoe.solve_moves`, with this solver's table and threads.

        >>> {result.value for result in Solver().solve_moves(Board()).values()}
        {0}
        """
        board = _solvable_copy(board, "solve_moves")
        distance = checks.flag(distance, "distance")
        limits = checks.limits(time, nodes, stop, progress)
        checks.executor(executor)
        with self._resources, SearchThreads(self._resources.threads, limits) as threads:
            if board._rules.slides:
                from ._search import tiny_games

                return tiny_games.solve_moves(board, distance, limits)
            if executor is None:
                solver = functools.partial(solve_here, distance, Workspace(threads, self._table))
            else:
                solver = functools.partial(
                    solve_on_executor, distance, self._resources, limits, executor
                )
            found = solve_each_move(cast(Board, board), solver)
        if len(found) < len(board.legal_moves()):
            raise LimitReached(limits.nodes, limits.seconds, found)
        return found


def solve(
    board: Game,
    *,
    distance: bool = False,
    time: float | None = None,
    nodes: int | None = None,
    stop: StopEvent | None = None,
    progress: ProgressCallback | None = None,
) -> Solution:
    """Return the result of perfect play, as the side to move sees it.

    With `distance`, the move wins soonest or loses latest, and `plies` counts to the end.
    Raises `LimitReached` if `time` (in seconds), `nodes` or `stop` ends the proof first.

    >>> board = Board.from_string("XX./OO./...")
    >>> solution = solve(board, distance=True)
    >>> solution.value, board.name(solution.move), solution.plies
    (1, 'c1', 1)
    """
    return Solver().solve(
        board, distance=distance, time=time, nodes=nodes, stop=stop, progress=progress
    )


def solve_moves(
    board: Game,
    *,
    distance: bool = False,
    time: float | None = None,
    nodes: int | None = None,
    stop: StopEvent | None = None,
    progress: ProgressCallback | None = None,
    executor: Executor | None = None,
) -> dict[int, Solution]:
    """Return each legal move's result as the mover sees it; `plies` includes the move.

    The limits cover the whole call, and `LimitReached.partial` has the moves that were finished.
    With an `executor`, the moves are solved by its workers.

    >>> results = solve_moves(Board.from_string(".X./..X/OOX"), distance=True)
    >>> {move: result.plies for move, result in results.items()}
    {0: 2, 2: 4, 3: 2, 4: 2}
    """
    return Solver().solve_moves(
        board,
        distance=distance,
        time=time,
        nodes=nodes,
        stop=stop,
        progress=progress,
        executor=executor,
    )


def _restore(memory_mb: int, threads: int) -> Solver:
    """Stored pickles name this function."""
    return Solver(memory_mb=memory_mb, threads=threads)


def _solvable_copy(board: Game, what: str) -> Game:
    board = base_copy(board, what)
    if not board._rules.slides:
        require_provable(board, what)
    return board
