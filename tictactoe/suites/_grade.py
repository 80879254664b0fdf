"""Grades a player on solved positions."""

from __future__ import annotations

import statistics
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .. import _checks as checks
from .._jobs import long_work, players, pool
from .._jobs.journal import Journal, digest
from .._jobs.players import AnyPlayer, Reply
from .._jobs.time_limit import TimeLimit
from ..board import Board
from ..results import sign
from . import _answer_log
from ._case import Case, checked_and_unfinished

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
    checkpoint: checks.Path | None = None,
) -> Report:
    """Ask `player` for a move in each unfinished case. `progress` is called with each answer.

    To raise, to move illegally or to take over `time_limit` seconds is a mistake like any other.
    `checkpoint` is a file that keeps each answer; the same call then goes on from there. Ctrl-C or
    an error carries the report so far as `partial`.

    >>> from tictactoe import best_move
    >>> grade(best_move, generate(Board(), 20, seed=1))
    Report(total=20, optimal=20)
    """
    players.check_player(player, "player")
    checks.executor(executor)
    checks.callback(progress)
    limit = None if time_limit is None else checks.seconds(time_limit, "time_limit")
    cases = checked_and_unfinished(cases)
    with Journal(checkpoint, "grade") as journal:
        positions = digest(case.board.to_string() for case in cases)
        identity = players.identity_of(player)
        journal.begin({"player": identity, "cases": positions, "time limit": limit})
        return ask_each(
            player,
            cases,
            limit,
            executor,
            known=_kept_replies(journal, cases),
            keep=lambda index, reply: journal.add(_answer_log.to_entry(index, reply)),
            progress=progress,
        )


def ask_each(
    player: AnyPlayer,
    cases: list[Case],
    limit: float | None,
    executor: Executor | None,
    *,
    known: dict[int, Reply],
    keep: Callable[[int, Reply], object],
    progress: Callable[[Answer], object] | None = None,
) -> Report:
    """`grade`, once its arguments are checked and its checkpoint is read."""
    answers: list[Answer] = []
    with long_work.handing_back(lambda: Report(tuple(answers))):
        long_work.finish(
            executor,
            _ask,
            ((player, case.board, limit) for case in cases),
            known=known,
            keep=keep,
            collect=lambda index, reply: answers.append(answer_to(cases[index], reply)),
            progress=lambda: None if progress is None else progress(answers[-1]),
        )
    return Report(tuple(answers))


def answer_to(case: Case, reply: Reply) -> Answer:
    return Answer(case, reply.move, reply.fault, reply.seconds)


def _ask(player: AnyPlayer, board: Board, limit: float | None) -> Reply:
    pool.if_killed(lambda: Reply(None, players.KILLED_ITS_PROCESS, 0.0))
    with TimeLimit(limit) as timer:
        return players.ask_within(timer, player, board)


def _kept_replies(journal: Journal, cases: list[Case]) -> dict[int, Reply]:
    known = {}

    def restore(entry: object) -> None:
        index, reply = _answer_log.from_entry(entry)
        if not _answer_log.fits(reply, cases[checks.bounded(index, "index", 0, len(cases) - 1)]):
            raise ValueError("the move is not legal")
        known[index] = reply

    journal.replay(restore)
    return known
