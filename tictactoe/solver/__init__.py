"""Exact answers."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from .._game import base_copy
from .._kernel.base.limits import Limits
from .._kernel.exact.line_game import NEEDS
from .._run import checks
from .._run.checks import ProgressCallback, StopEvent
from .._run.threads import Resources
from ..board import Board
from ..errors import LimitReached
from ..results import Solution
from ._proof import Proof, Tables, after

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from ..variants import TerniLapilli

SOLVABLE = ("plain", "terni")
DEFAULT_MEMORY_MB = 256
EASY_PASSES = (256, 16_384)  # Nodes a move, so that one hard move does not hold up the rest.
FIRST_REMOTE_SECONDS = 2.0


class Solver:
    """Solves positions, and keeps what it learns for later calls on any board.

    `memory_mb` is a ceiling, touched only as needed. One solver serves one call at a time.

    >>> solver = Solver(memory_mb=16)
    >>> solver.solve(Board(4)).value, solver.solve(Board(4, k=3)).value
    (0, 1)
    """

    def __init__(self, *, memory_mb: int = DEFAULT_MEMORY_MB, threads: int = 1) -> None:
        self._resources = Resources(memory_mb, threads)
        self._tables = Tables(self._resources.new_table(), self._resources.threads)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._resources.memory_mb, self._resources.asked_threads)

    def clear(self) -> None:
        """Forget everything, and give the memory back."""
        with self._resources.alone("Solver"):
            self._tables = self._tables._replace(table=self._resources.new_table())

    def solve(
        self,
        board: Board | TerniLapilli,
        *,
        distance: bool = False,
        time: float | None = None,
        nodes: int | None = None,
        stop: StopEvent | None = None,
        progress: ProgressCallback | None = None,
    ) -> Solution:
        """As `tictactoe.solve`."""
        board = _solvable(board, "solve")
        distance = checks.flag(distance, "distance")
        limits = checks.limits(time, nodes, stop, progress)
        with self._resources.alone("Solver"):
            if not isinstance(board, Board):
                from . import _terni

                return _terni.solve(board, distance, limits)
            solution = _attempt(board, distance, self._tables, limits)
        if solution is None:
            raise LimitReached(limits.nodes, limits.seconds)
        return solution

    def solve_moves(
        self,
        board: Board | TerniLapilli,
        *,
        distance: bool = False,
        time: float | None = None,
        nodes: int | None = None,
        stop: StopEvent | None = None,
        progress: ProgressCallback | None = None,
        executor: Executor | None = None,
    ) -> dict[int, Solution]:
        """As `tictactoe.solve_moves`."""
        board = _solvable(board, "solve_moves")
        distance = checks.flag(distance, "distance")
        limits = checks.limits(time, nodes, stop, progress)
        checks.executor(executor)
        with self._resources.alone("Solver"):
            if not isinstance(board, Board):
                from . import _terni

                return _terni.solve_moves(board, distance, limits)
            images = _images_of_moves(board)
            if executor is None:
                replies = _solve_here(board, list(images), distance, self._tables, limits)
            else:
                replies = _solve_there(
                    board, list(images), distance, self._resources, limits, executor
                )
            found = {
                image: _seen_by_mover(reply, image)
                for move, reply in replies
                for image in images[move]
            }
        found = dict(sorted(found.items()))
        if len(found) < len(board.legal_moves()):
            raise LimitReached(limits.nodes, limits.seconds, found)
        return found


def solve(
    board: Board | TerniLapilli,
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
    board: Board | TerniLapilli,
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


def _solvable(board: Board | TerniLapilli, what: str) -> Board | TerniLapilli:
    board = base_copy(board, what)
    if not board._rules.slides:
        board._rules.require(NEEDS, what)
    return board


def _attempt(
    board: Board, distance: bool, tables: Tables, limits: Limits, nodes: int | None = None
) -> Solution | None:
    spent, started = limits.nodes, limits.seconds
    proof = Proof(board, tables)
    proof.settle(limits, nodes or math.inf)
    if proof.value is None or (distance and not proof.measure(limits, nodes)):
        return None
    winner = (None, board.turn, board.turn.opponent)[proof.value]
    plies = proof.plies if distance else None
    return Solution(
        proof.value, winner, proof.move, plies, limits.nodes - spent, limits.seconds - started
    )


def _seen_by_mover(reply: Solution, move: int) -> Solution:
    plies = None if reply.plies is None else reply.plies + 1
    return Solution(-reply.value, reply.winner, move, plies, reply.nodes, reply.seconds)


def _images_of_moves(board: Board) -> dict[int, set[int]]:
    """One move of each set that the position's symmetries make alike, with that set."""
    maps = board._own_symmetry_maps()
    images = {move: {cells[move] for cells in maps} for move in board.legal_moves()}
    return {move: alike for move, alike in images.items() if move == min(alike)}


def _solve_here(
    board: Board, moves: list[int], distance: bool, tables: Tables, limits: Limits
) -> Iterator[tuple[int, Solution]]:
    """Each finished move, with the solution of the position after it."""
    if board._empties() == board.rows * board.cols:
        whole = _attempt(board, distance, tables, limits)
        if whole is not None and whole.value == 0:
            # No move wins, and by strategy stealing none loses.
            reply = whole._replace(plies=whole.plies and whole.plies - 1)
            yield from ((move, reply) for move in moves)
            return
    for nodes in (*EASY_PASSES, None):
        unfinished = []
        for move in moves:
            if limits.reached:
                return
            solution = _attempt(after(board, move), distance, tables, limits, nodes)
            if solution is None:
                unfinished.append(move)
            else:
                yield move, solution
        moves = unfinished


def _solve_remotely(
    board: Board, distance: bool, settings: tuple[int, int], time: float, nodes: int
) -> Solution | LimitReached:
    try:
        return _restore(*settings).solve(board, distance=distance, time=time, nodes=nodes)
    except LimitReached as limit:
        return limit


def _solve_there(
    board: Board,
    moves: list[int],
    distance: bool,
    resources: Resources,
    limits: Limits,
    executor: Executor,
) -> Iterator[tuple[int, Solution]]:
    """A running task cannot be called back, so each gets a time limit that grows by rounds."""
    from .._run.executors import as_finished

    settings, seconds = (resources.memory_mb, resources.asked_threads), FIRST_REMOTE_SECONDS
    while moves and not limits.reached:
        time = max(min(seconds, limits.seconds_left), 1e-6)
        nodes = max(limits.nodes_left // len(moves), 1)
        moves, tried = [], moves[: limits.nodes_left]
        tasks = [(after(board, move), distance, settings, time, nodes) for move in tried]
        for index, result in as_finished(executor, _solve_remotely, tasks, limits):
            limits.add_nodes(result.nodes)
            if isinstance(result, Solution):
                yield tried[index], result
            else:
                moves.append(tried[index])
        seconds *= 8
