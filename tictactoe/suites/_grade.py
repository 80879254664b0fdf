"""Grades a player on solved positions."""

from __future__ import annotations

import statistics
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .._run import checks, players
from .._run.executors import in_order
from .._run.players import AnyPlayer
from ..board import Board
from ..results import sign
from ._case import Case, check

if TYPE_CHECKING:
    from concurrent.futures import Executor


@dataclass(frozen=True)
class Answer:
    """What a player did on one case. Without a legal `move`, `fault` says why.

    >>> case = Case(Board.from_string("XX./OO./XO."), 1, 1, {2: 1, 5: 0, 8: -2})
    >>> Answer(case, move=5, fault=None, seconds=0.1).reason
    'c2 draws; c1 wins'
    """

    case: Case
    move: int | None
    fault: str | None
    seconds: float

    @property
    def board(self) -> Board:
        """The case's position."""
        return self.case.board

    @property
    def is_optimal(self) -> bool:
        """Whether the move keeps the value."""
        return self.move is not None and sign(self.case.moves[self.move]) == self.case.value

    @property
    def reason(self) -> str:
        """What the move did to the position, or the fault."""
        if self.move is None:
            return str(self.fault)
        verbs = ("draws", "wins", "loses")
        played = f"{self.board.name(self.move)} {verbs[sign(self.case.moves[self.move])]}"
        better = f"; {self.board.name(self.case.best_moves[0])} {verbs[self.case.value]}"
        return played if self.is_optimal else played + better


@dataclass(frozen=True)
class Report:
    """`optimal` of the `total` answers kept the value; the others are `mistakes`.

    >>> report = grade(lambda board: "z9", generate(Board(), 3, seed=1))
    >>> report.total, report.optimal, len(report.mistakes)
    (3, 0, 3)
    """

    answers: tuple[Answer, ...]

    def __repr__(self) -> str:
        return f"Report(total={self.total}, optimal={self.optimal})"

    @property
    def total(self) -> int:
        """How many cases were asked."""
        return len(self.answers)

    @property
    def optimal(self) -> int:
        """How many answers kept the value."""
        return sum(answer.is_optimal for answer in self.answers)

    @property
    def mistakes(self) -> list[Answer]:
        """The answers that did not keep the value, or gave no legal move."""
        return [answer for answer in self.answers if not answer.is_optimal]

    @property
    def seconds_per_move(self) -> float:
        """The mean time of an answer."""
        return statistics.fmean([answer.seconds for answer in self.answers] or [0])


def grade(
    player: AnyPlayer,
    cases: Iterable[Case],
    *,
    time_limit: float | None = None,
    executor: Executor | None = None,
    progress: Callable[[Answer], object] | None = None,
) -> Report:
    """Ask `player` for a move in each unfinished case. `progress` is called with each answer.

    To raise, to move illegally or to take over `time_limit` seconds is a mistake like any other.

    >>> from tictactoe import best_move
    >>> grade(best_move, generate(Board(), 20, seed=1))
    Report(total=20, optimal=20)
    """
    players.check_player(player, "player")
    checks.executor(executor)
    checks.callback(progress)
    limit = None if time_limit is None else checks.seconds(time_limit, "time_limit")
    cases = list(cases)
    for case in cases:
        check(case)
    cases = [case for case in cases if case.moves]
    answers = []
    replies = in_order(executor, players.ask, ((player, case.board, limit) for case in cases))
    try:
        for case, reply in zip(cases, replies, strict=True):
            answers.append(Answer(case, reply.move, reply.fault, reply.seconds))
            if progress is not None:
                progress(answers[-1])
    except KeyboardInterrupt as interrupt:
        interrupt.partial = Report(tuple(answers))  # type: ignore[attr-defined]
        raise
    return Report(tuple(answers))
