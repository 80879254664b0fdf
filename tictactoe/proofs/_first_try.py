"""Most proofs need no jobs: the search of `solve` finds the result, and then derives its lemmas."""

from __future__ import annotations

import math
from collections.abc import Iterator

from .._kernel.base.limits import Limits
from .._kernel.base.outcome import Outcome
from .._kernel.base.table import TableMemory
from .._kernel.base.threads import SearchThreads
from .._kernel.lemmas.lemma import Lemma, LemmaCache
from .._kernel.lemmas.steps import StepLog
from .._search import schedule
from .._search.jobs import HERE, Goal, JobLimits, JobResult, Unsolved, compressed
from .._search.provers import Workspace
from .._search.resources import nested
from .._search.value import Portfolio, ValueSearch
from ..board import Board
from ..results import sign
from ._memory import MemoryShares

OPEN_BOARD_NODES = 4 * schedule.FIRST_GUIDED_ROUND  # After this many, jobs do better there.
EASY_NODES = 1000  # Enough for a position that `ValueSearch` settles without a search.
LOST = Unsolved(math.inf)


def first_try(
    board: Board, table: TableMemory, shares: MemoryShares, most: JobLimits, limits: Limits
) -> Iterator[tuple[Goal, JobResult]]:
    """Yield a result for each goal that is reached within `most`."""
    if board.winner is not None:
        goal = Goal(hero_to_move=False, wins=True, is_guided=False)
        yield _from_lines(board, goal, [_line_step(board)], None)
        return
    log = StepLog(shares.first_log_bytes)
    cache = LemmaCache(board._snapshot(), shares.cache_bytes, log)
    with (
        nested(limits, most.seconds, most.nodes) as own,
        SearchThreads(shares.threads, own) as threads,
    ):
        space = Workspace(threads, table, None, cache, TableMemory(shares.cache_bytes))
        search = ValueSearch(board, space, may_tile=True)
        is_within_reach = search.is_solvable or schedule.is_drawish(board.k, board._empties())
        while not search.settle(OPEN_BOARD_NODES):
            if not is_within_reach or own.reached or log.is_full:
                break
        is_evident = search.value is not None and not search.portfolios and not search.general_draws
        if is_evident or search.wins_by_fours:
            # The value was read off the board, or the search of fours has left its win in the
            # table. Only a portfolio can derive a lemma.
            for by_mover in (True, False) if search.value == 0 else (True,):
                search.portfolios[by_mover] = Portfolio(board, by_mover, search.space)
                search.portfolios[by_mover].run(EASY_NODES)
        if log.is_full:
            yield from _verdict(board, Workspace(threads, table))
    for by_mover, draw in search.general_draws.items():
        goal = Goal(hero_to_move=not by_mover, wins=False, is_guided=False)
        yield _from_lines(board, goal, draw.lines, draw.move)
    for by_mover, portfolio in search.portfolios.items():
        wins = portfolio.outcome is Outcome.PROVEN
        # That one side cannot win is needed only while the game may be a draw.
        if wins or (portfolio.outcome is Outcome.DISPROVEN and search.value in (0, None)):
            with nested(limits, most.seconds, 2 * most.nodes) as own:
                derived = portfolio.derive(own)
            if derived is not None:
                steps = compressed(log.write([derived.step], board.cols))
                result = JobResult([(HERE, derived.lemma.parts)], steps=steps, move=derived.move)
                yield Goal(hero_to_move=by_mover == wins, wins=wins, is_guided=False), result


def _verdict(board: Board, space: Workspace) -> Iterator[tuple[Goal, JobResult]]:
    """Solve with no log, and if a side wins, tell the forest which trees are worth growing.

    The steps of failed attacks can fill a log long before a win is found. With a short k only the
    exact search finds long wins, so the jobs would spend most of their time on the loser's tree.
    """
    from .._search.networks import TRAINED_K  # A short proof never loads it.

    if board.k >= TRAINED_K:  # The threat search has a network there, and finds the long wins.
        return
    search = ValueSearch(board, space)
    if search.settle() and search.value == -1:
        yield Goal(True, wins=False, is_guided=False), JobResult(unsolved=[(HERE, LOST)])
    elif search.value == 1 and (move := search.move) is not None:
        yield Goal(False, wins=False, is_guided=False), JobResult(unsolved=[(move, LOST)])
        choice = Unsolved(1.0, [(move, 1.0)])
        yield Goal(True, wins=True, is_guided=False), JobResult(unsolved=[(HERE, choice)])


def general_draw(board: Board, hero_to_move: bool) -> Iterator[tuple[Goal, JobResult]]:
    """Yield a result if pairs or tiles show that the hero holds. No job looks for those."""
    if board.k >= schedule.MIN_TILED_K and not board.is_over:
        from .._search.general_draws import find_general_draw

        if found := find_general_draw(board, board.turn if hero_to_move else board.turn.opponent):
            goal = Goal(hero_to_move, wins=False, is_guided=False)
            yield _from_lines(board, goal, found.lines, found.move)


def _line_step(board: Board) -> str:
    """Return the step that proves a game that is won already."""
    first, last = board._winning_runs()[0]
    (row, col), (last_row, last_col) = board.coords(first), board.coords(last)
    down, right = sign(last_row - row), sign(last_col - col)
    names = [board.name((row + i * down, col + i * right)) for i in range(board.k)]
    return " ".join(["line", *names])


def _from_lines(
    board: Board, goal: Goal, lines: list[str], move: int | None
) -> tuple[Goal, JobResult]:
    """Nothing is derived from a lemma at the root, so it may as well ask for every empty cell."""
    empty = [cell for cell in range(board.rows * board.cols) if board[cell] is None]
    lemma = Lemma.within(board._snapshot(), goal.hero_to_move, empty)
    steps = compressed("".join(f"{line}\n" for line in lines).encode())
    return goal, JobResult([(HERE, lemma.parts)], steps=steps, move=move)
