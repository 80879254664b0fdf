"""Grades a player or a solver on solved positions."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from .. import _checks as checks
from .._jobs import grading
from .._jobs.checkpoint import Checkpoint, digest
from .._jobs.grading import Claim
from .._jobs.judge import Judge
from .._jobs.players import AnyPlayer, check_player, name_of
from .._jobs.run import partial_on_error
from ._answers import Answer, SolverAnswer
from ._case import JUDGE_NODES, Case, checked_and_unfinished
from ._conditions import Conditions
from ._reports import Report, ReportT, SolverReport

if TYPE_CHECKING:
    from concurrent.futures import Executor


def grade(
    player: AnyPlayer,
    cases: Iterable[Case],
    *,
    time_limit: float | None = None,
    executor: Executor | None = None,
    progress: Callable[[Answer], object] | None = None,
    checkpoint: checks.Path | None = None,
    trust_checkpoint: bool = False,
    retry_failed: bool = False,
    name: str | None = None,
    judge_nodes: int = JUDGE_NODES,
) -> Report:
    """Ask `player` for a move in each unfinished case. `progress` is called with each answer.

    To raise, to move illegally or to take over `time_limit` seconds is a mistake like any other.
    Only a `ServiceError` ends the work instead. Where a case has only its value, the move is judged
    by solving, within `judge_nodes`. `name` is the report's, in place of the function's.

    `checkpoint` is a file that keeps each answer; the same call then goes on from there. It is
    refused if the player has changed, unless `trust_checkpoint` is true. With `retry_failed`, its
    cases without a legal move are asked again. Ctrl-C or an error carries the report so far as
    `partial`.

    >>> from tictactoe import best_move
    >>> grade(best_move, generate(Board(), 20, seed=1))
    Report(total=20, optimal=20)
    """
    options = executor, progress, checkpoint, trust_checkpoint, retry_failed, name, judge_nodes
    return _grade(Report, player, cases, time_limit, *options)


def grade_solver(
    solver: Callable[[Any], Any],
    cases: Iterable[Case],
    *,
    time_limit: float | None = None,
    executor: Executor | None = None,
    progress: Callable[[SolverAnswer], object] | None = None,
    checkpoint: checks.Path | None = None,
    trust_checkpoint: bool = False,
    retry_failed: bool = False,
    name: str | None = None,
    judge_nodes: int = JUDGE_NODES,
) -> SolverReport:
    """Ask `solver` for the value of each unfinished case. `progress` is called with each answer.

    A solver takes a board. It returns +1, 0 or -1 for the side to move, or anything with `value`
    and perhaps `move`, `plies` and `nodes`. To raise, to answer nonsense or to take over
    `time_limit` seconds fails that case only. The other arguments are those of `grade`.

    >>> grade_solver(solve, generate(Board(4), 20, seed=1, difficulty="easy"))
    SolverReport(total=20, correct=20)
    """
    options = executor, progress, checkpoint, trust_checkpoint, retry_failed, name, judge_nodes
    return _grade(SolverReport, solver, cases, time_limit, *options)


def _grade(
    report_type: type[ReportT],
    function: Callable[[Any], Any],
    cases: Iterable[Case],
    time_limit: float | None,
    executor: Executor | None,
    progress: Callable[[Any], object] | None,
    checkpoint: checks.Path | None,
    trust_checkpoint: bool,
    retry_failed: bool,
    name: str | None,
    judge_nodes: int,
) -> ReportT:
    is_solver = report_type is SolverReport
    role, kind = ("solver", "grade_solver") if is_solver else ("player", "grade")
    check_player(function, role)
    checks.long_work(executor, progress, trust_checkpoint, retry_failed)
    if name is not None and not isinstance(name, str):
        raise TypeError(f"name must be a string, not {checks.show(name)}")
    limit, cases = checks.time_limit(time_limit), checked_and_unfinished(cases)
    boards = [case.board for case in cases]
    entrant = grading.Entrant(f"the {role}", function, is_solver, limit, boards, range(len(cases)))
    claims: dict[int, Claim] = {}

    store = Checkpoint(checkpoint, kind)
    judge = Judge(judge_nodes, store)
    conditions = Conditions(limit, judge.nodes)

    def answer(index: int) -> Any:
        case, claim = cases[index], claims[index]
        if is_solver:
            return SolverAnswer(case, *claim, judge.verdict(case, claim))
        return Answer(case, claim.move, claim.fault, claim.seconds, judge.verdict(case, claim))

    def report() -> ReportT:
        answers = tuple(map(answer, sorted(claims)))
        return report_type(answers, name or name_of(function), conditions)

    def on_new_claim(index: int) -> None:
        if progress is not None:
            judge.solve([(cases[index], claims[index])])
            progress(answer(index))

    with store:
        if checkpoint is not None:
            job = {"cases": digest(board.to_string() for board in boards), "time limit": limit}
            grading.load_claims(store, job, [entrant], trust_checkpoint, retry_failed)
        with partial_on_error(report):
            grading.ask_all(entrant, claims, executor, store, on_new_claim)
            judge.solve(((cases[index], claim) for index, claim in claims.items()), executor)
    return report()
