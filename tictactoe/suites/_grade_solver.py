"""Grades a solver on solved positions."""

from __future__ import annotations

import contextlib
import functools
import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from .. import _checks as checks
from .._jobs import long_work, players, pool
from .._jobs.journal import Journal, digest
from ..board import Board
from ._answer_log import claim_fits, claim_from_entry
from ._case import Case, checked_and_unfinished
from .._jobs.grading import AnySolver, Claim, failed
from ._program import Program
from ._reports import SolverAnswer, SolverReport
from ._time_limit import claims_of

if TYPE_CHECKING:
    from concurrent.futures import Executor


def grade_solver(
    solver: AnySolver,
    cases: Iterable[Case],
    *,
    time_limit: float | None = None,
    executor: Executor | None = None,
    progress: Callable[[SolverAnswer], object] | None = None,
    checkpoint: checks.Path | None = None,
) -> SolverReport:
    """Ask `solver` for the value of each unfinished case. `progress` is called with each answer.

    A solver takes a board. It returns +1, 0 or -1 for the side to move, or anything with `value`
    and perhaps `move`, `plies` and `nodes`. To raise, to answer nonsense or to take over
    `time_limit` seconds fails that case only. `checkpoint` is a file that keeps each answer; the
    same call then goes on from there. Ctrl-C or an error carries the report so far as `partial`.

    >>> grade_solver(solve, generate(Board(4), 20, seed=1, difficulty="easy"))
    SolverReport(total=20, correct=20)
    """
    players.check_player(solver, "solver")
    checks.executor(executor)
    checks.callback(progress)
    limit = None if time_limit is None else checks.seconds(time_limit, "time_limit")
    cases = checked_and_unfinished(cases)
    with Journal(checkpoint, "grade_solver") as journal:
        known: dict[int, Claim] = {}

        def restore(entry: Any) -> None:
            index, claim = claim_from_entry(entry)
            if not claim_fits(claim, cases[checks.bounded(index, "index", 0, len(cases) - 1)]):
                raise ValueError("this is no answer to that case")
            known[index] = claim

        if checkpoint is not None:
            positions = digest(case.board.to_string() for case in cases)
            identity = players.identity_of(solver)
            journal.begin({"solver": identity, "cases": positions, "time limit": limit})
            journal.replay(restore)
        return ask_each(
            solver,
            cases,
            limit,
            executor,
            known=worth_keeping(known),
            keep=lambda index, claim: journal.add([index, *claim]),
            progress=progress,
        )


def worth_keeping(known: dict[int, Claim]) -> dict[int, Claim]:
    """A solver that never ran is asked again, since it may have been mended."""
    return known if any(claim.failure != "crashed" for claim in known.values()) else {}


def ask_each(
    solver: AnySolver,
    cases: list[Case],
    limit: float | None,
    executor: Executor | None,
    *,
    known: dict[int, Claim],
    keep: Callable[[int, Claim], object],
    progress: Callable[[SolverAnswer], object] | None = None,
) -> SolverReport:
    """`grade_solver`, once its arguments are checked and its checkpoint is read."""
    answers: list[SolverAnswer] = []
    with (
        long_work.handing_back(lambda: SolverReport(tuple(answers))),
        contextlib.ExitStack() as end,
    ):
        ask: Callable[[Board], Claim] = functools.partial(_ask_in_worker, solver, limit)
        if isinstance(solver, Program):
            ask = functools.partial(_ask_program, solver, (os.getpid(), id(solver)), limit)
            end.callback(solver.close)
        elif executor is None:
            boards = (case.board for index, case in enumerate(cases) if index not in known)
            claims = end.enter_context(contextlib.closing(claims_of(solver, boards, limit)))
            # Without an executor, the tasks run in the order of `boards`.
            ask = lambda _: next(claims)  # noqa: E731
        long_work.finish(
            executor,
            ask,
            ((case.board,) for case in cases),
            known=known,
            keep=keep,
            collect=lambda index, claim: answers.append(SolverAnswer(cases[index], *claim)),
            progress=lambda: None if progress is None else progress(answers[-1]),
        )
    return SolverReport(tuple(answers))


def _ask_program(
    program: Program, original: tuple[int, int], limit: float | None, board: Board
) -> Claim:
    """A task in another process has a copy of the program, which nobody else would close."""
    is_original = (os.getpid(), id(program)) == original
    with contextlib.nullcontext() if is_original else program:
        return program._ask(board, limit)


def _ask_in_worker(solver: AnySolver, limit: float | None, board: Board) -> Claim:
    pool.if_killed(lambda: failed("crashed", players.KILLED_ITS_PROCESS))
    (claim,) = claims_of(solver, [board], limit)
    return claim
