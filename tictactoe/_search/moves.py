"""Solves every move of a position, here or on an executor."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from .._kernel.base.limits import Limits
from .._kernel.base.threads import SearchThreads
from ..board import Board
from ..results import Solution
from . import schedule
from .provers import Workspace
from .resources import Resources
from .value import cannot_be_lost, try_solve

if TYPE_CHECKING:
    from concurrent.futures import Executor

# Solves as many of the boards as the limits allow, and yields each with its index.
BoardSolver = Callable[[list[Board]], Iterator[tuple[int, Solution]]]


def solve_each_move(board: Board, solve_boards: BoardSolver) -> dict[int, Solution]:
    """Return the moves that were solved, in ascending order, each as its mover sees it."""
    if cannot_be_lost(board):
        for _, whole in solve_boards([board]):
            if whole.value == 0:  # No move wins, and none loses.
                return {move: whole._replace(move=move) for move in board.legal_moves()}
    alike = _alike_moves(board)
    found = {}
    for index, reply in solve_boards([board._after(min(moves)) for moves in alike]):
        plies = None if reply.plies is None else reply.plies + 1
        for move in alike[index]:
            found[move] = reply._replace(value=-reply.value, move=move, plies=plies)
    return dict(sorted(found.items()))


def _alike_moves(board: Board) -> list[set[int]]:
    """Group the legal moves that are mirror images of each other."""
    maps = board._own_symmetry_maps()
    images = {move: {cells[move] for cells in maps} for move in board.legal_moves()}
    return [alike for move, alike in images.items() if move == min(alike)]


def solve_here(
    distance: bool, space: Workspace, boards: list[Board]
) -> Iterator[tuple[int, Solution]]:
    unfinished = dict(enumerate(boards))
    for nodes in (*schedule.EASY_PASSES, None) if len(boards) > 1 else (None,):
        for index, board in list(unfinished.items()):
            if space.threads.limits.reached:
                return
            solution = try_solve(board, distance, space, nodes)
            if solution is not None:
                del unfinished[index]
                yield index, solution


def solve_on_executor(
    distance: bool, resources: Resources, limits: Limits, executor: Executor, boards: list[Board]
) -> Iterator[tuple[int, Solution]]:
    """A running task cannot be called back, so the tasks get a time limit that grows by rounds."""
    from .._jobs.run import Run

    def is_over() -> bool:
        limits.add_nodes(0)  # This polls `stop` and `progress`.
        return limits.reached

    settings = resources.memory_mb, resources.asked_threads
    unfinished, seconds = list(range(len(boards))), schedule.FIRST_REMOTE_SECONDS
    while unfinished and not limits.reached:
        time = max(min(seconds, limits.seconds_left), 0)
        nodes = max(limits.nodes_left // len(unfinished), 1)
        tried, unfinished = unfinished[: limits.nodes_left], []
        tasks = ((index, (boards[index], distance, *settings, time, nodes)) for index in tried)
        run = Run(_solve_task, tasks, executor=executor, in_order=False, stop=is_over)
        for index, (solution, spent), _ in run:
            limits.add_nodes(spent)
            if solution is None:
                unfinished.append(index)
            else:
                yield index, solution
        seconds *= schedule.REMOTE_GROWTH


def _solve_task(
    board: Board, distance: bool, memory_mb: int, threads: int, time: float, nodes: int
) -> tuple[Solution | None, int]:
    """What a worker runs: the solution if there is one in time, and the nodes spent."""
    resources, limits = Resources("Solver", memory_mb, threads), Limits(time, nodes)
    with SearchThreads(resources.threads, limits) as searchers:
        return try_solve(board, distance, Workspace(searchers, resources.new_table())), limits.nodes
