"""How much of a player's or a solver's answers was right, and under what conditions."""

from __future__ import annotations

import collections
import functools
import statistics
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from .._checks import printable
from .._notation.tables import count, format_table
from ..results import as_dict
from . import _tables, _tsv
from ._answers import Answer, SolverAnswer
from ._conditions import Conditions
from ._difficulty import LEVELS

ReportT = TypeVar("ReportT", "Report", "SolverReport")

PAR_FACTOR = 2


class Answers:
    """What all reports have."""

    answers: tuple[Any, ...]

    @property
    def total(self) -> int:
        """How many cases were asked."""
        return len(self.answers)

    @property
    def checksum(self) -> str:
        """The `checksum` of the cases that were asked."""
        return _tsv.checksum(answer.case for answer in self.answers)

    @property
    def _has_parts(self) -> bool:
        return any(answer.case.part is not None for answer in self.answers)


def _split(
    report: ReportT, group_of: Callable[[Any], str], order: Iterable[str] = ()
) -> dict[str, ReportT]:
    groups: dict[str, list[Any]] = {name: [] for name in order}
    for answer in report.answers:
        groups.setdefault(group_of(answer.case), []).append(answer)
    return {name: replace(report, answers=tuple(group)) for name, group in groups.items() if group}


def _by_part(report: ReportT) -> dict[str, ReportT]:
    return _split(report, lambda case: case.part or "") if report._has_parts else {}


@dataclass(frozen=True)
class Report(Answers):
    """`optimal` of the `total` answers kept the value; the others are `mistakes`, or `unjudged`.

    >>> report = grade(lambda board: "z9", generate(Board(), 3, seed=1))
    >>> report.total, report.optimal, len(report.mistakes)
    (3, 0, 3)
    """

    answers: tuple[Answer, ...]
    name: str = field(default="player", compare=False)
    conditions: Conditions | None = field(default=None, compare=False)

    def __repr__(self) -> str:
        return f"Report(total={self.total}, optimal={self.optimal})"

    @property
    def optimal(self) -> int:
        """How many answers kept the value."""
        return sum(answer.is_optimal for answer in self.answers)

    @property
    def mistakes(self) -> list[Answer]:
        """The answers that did not keep the value, or gave no legal move."""
        return [each for each in self.answers if not each.is_optimal and not each.is_unjudged]

    @property
    def unjudged(self) -> list[Answer]:
        """The answers whose move could not be solved within `judge_nodes`."""
        return [answer for answer in self.answers if answer.is_unjudged]

    @property
    def share(self) -> float | None:
        """The share of the answers that are optimal, if there are any."""
        return self.optimal / self.total if self.answers else None

    @property
    def chance(self) -> float | None:
        """The share that random legal moves would score, on average.

        A won or drawn case that does not list its moves is taken to have one that is optimal.
        """
        cases = [answer.case for answer in self.answers]
        shares = [
            1
            if case.value == -1
            else len(case.best_moves or [None]) / len(case.board.legal_moves())
            for case in cases
        ]
        return statistics.fmean(shares) if shares else None

    @property
    def is_chance_exact(self) -> bool:
        """Whether each case tells which of its moves are optimal. If not, `chance` is a floor."""
        return all(each.case.moves is not None or each.case.value == -1 for each in self.answers)

    @property
    def seconds_per_move(self) -> float:
        """The mean time of an answer."""
        return statistics.fmean([answer.seconds for answer in self.answers] or [0])

    @functools.cached_property
    def by_part(self) -> dict[str, Report]:
        """A report for each part, if the suite has any. Cases outside them are under ""."""
        return _by_part(self)

    def to_dict(self, *, answers: bool = True) -> dict[str, Any]:
        """Return the figures, also `by_part`, and perhaps every answer, in plain JSON types."""
        return {
            **as_dict(self, "checksum", without=[] if answers else ["answers"]),
            **self._figures(),
            "by_part": {name: part._figures() for name, part in self.by_part.items()},
        }

    def _figures(self) -> dict[str, Any]:
        return {
            "total": self.total,
            "optimal": self.optimal,
            "mistakes": len(self.mistakes),
            "unjudged": len(self.unjudged),
            "share": self.share,
            "chance": self.chance,
            "is_chance_exact": self.is_chance_exact,
            "seconds_per_move": self.seconds_per_move,
        }


@dataclass(frozen=True)
class SolverReport(Answers):
    """Of the `total` answers, some are `correct`, some `mistakes`, and the rest `failures`.

    `str` gives a table by part or else by difficulty, and each mistake as a board.

    >>> from tictactoe.suites import grade_solver
    >>> report = grade_solver(lambda board: 0, generate(Board(4), 6, seed=1, difficulty="easy"))
    >>> report.total, report.correct, len(report.mistakes), len(report.failures)
    (6, 2, 4, 0)
    """

    answers: tuple[SolverAnswer, ...]
    name: str = field(default="solver", compare=False)
    conditions: Conditions | None = field(default=None, compare=False)

    def __repr__(self) -> str:
        outcome = "never_ran=True" if self.never_ran else f"correct={self.correct}"
        return f"SolverReport(total={self.total}, {outcome})"

    def __str__(self) -> str:
        parts = self.notes() if self.never_ran else [format_table(self.table()), *self.notes()]
        summary = "The solver " + parts[0] if self.never_ran else "\n".join(parts)
        return "\n\n".join([summary, *map(str, self.mistakes)])

    @property
    def correct(self) -> int:
        """How many answers have the right value, and no wrong move or plies."""
        return sum(answer.is_correct for answer in self.answers)

    @property
    def mistakes(self) -> list[SolverAnswer]:
        """The answers with a wrong value, move or distance."""
        return [answer for answer in self.answers if answer.wrong]

    @property
    def failures(self) -> list[SolverAnswer]:
        """The cases on which the solver was late, gave up, crashed or answered nonsense."""
        return [answer for answer in self.answers if answer.value is None]

    @property
    def unjudged(self) -> list[SolverAnswer]:
        """The correct answers whose move could not be solved within `judge_nodes`."""
        return [answer for answer in self.answers if answer.is_unjudged and answer.is_correct]

    @property
    def never_ran(self) -> bool:
        """Whether the solver crashed on every case, or was asked none."""
        return all(answer.failure == "crashed" for answer in self.answers)

    @property
    def share(self) -> float | None:
        """The share of the cases that are correct, or `None` if the solver never ran."""
        return None if self.never_ran else self.correct / self.total

    @property
    def par2(self) -> float | None:
        """The mean time, with each failed or wrong case counted as twice the time limit.

        It is `None` without a limit.
        """
        limit = None if self.conditions is None else self.conditions.time_limit
        if limit is None or not self.answers:
            return None
        return statistics.fmean(
            answer.seconds if answer.is_correct else PAR_FACTOR * limit for answer in self.answers
        )

    @property
    def seconds_per_case(self) -> float | None:
        """The mean time of the answers that have a value, if any has."""
        seconds = [answer.seconds for answer in self.answers if answer.value is not None]
        return statistics.fmean(seconds) if seconds else None

    @property
    def nodes_per_case(self) -> float | None:
        """The mean nodes of the answers that name them, if any does."""
        nodes = [answer.nodes for answer in self.answers if answer.nodes is not None]
        return statistics.fmean(nodes) if nodes else None

    @functools.cached_property
    def by_difficulty(self) -> dict[str, SolverReport]:
        """A report for each difficulty that has cases, from the easiest."""
        return _split(self, lambda case: case.difficulty, LEVELS)

    @functools.cached_property
    def by_part(self) -> dict[str, SolverReport]:
        """A report for each part, if the suite has any. Cases outside them are under ""."""
        return _by_part(self)

    def table(self) -> list[list[str]]:
        """Return the cells of the table that `str` shows: the headings, and a row for each group.

        >>> SolverReport(()).table()[0][:3]
        ['level', 'cases', 'correct']
        """
        return [row[1:] for row in _tables.cells(_tables.solver_rows([self]))]

    def notes(self) -> list[str]:
        """Return a line for each kind of failure, with its count and its first cause.

        >>> SolverReport(()).notes()
        ['never ran: it was asked nothing']
        """
        if self.never_ran:
            cause = self.answers[0].fault if self.answers else "it was asked nothing"
            return [printable(f"never ran: {cause}")]
        notes = []
        for failure, number in collections.Counter(each.failure for each in self.failures).items():
            fault = next(each.fault for each in self.failures if each.failure == failure)
            cause = f" (first: {fault})" if number > 1 else f" ({fault})"
            notes.append(printable(f"{number:,} {failure}{'' if fault == failure else cause}"))
        if unjudged := len(self.unjudged):
            notes.append(f"{count(unjudged, 'move')} took too long to judge")
        return notes

    def to_dict(self, *, answers: bool = True) -> dict[str, Any]:
        """Return the figures, and perhaps every answer, in plain JSON types.

        It has them `by_part` too, or else `by_difficulty`; the other of these is empty.
        """
        levels = {} if self._has_parts else self.by_difficulty
        return {
            **as_dict(self, "checksum", "never_ran", without=[] if answers else ["answers"]),
            **self._figures(),
            "by_part": {name: part._figures() for name, part in self.by_part.items()},
            "by_difficulty": {name: level._figures() for name, level in levels.items()},
        }

    def _figures(self) -> dict[str, Any]:
        return {
            "total": self.total,
            "correct": self.correct,
            "par2": self.par2,
            "wrong": len(self.mistakes),
            "failed": len(self.failures),
            "unjudged": len(self.unjudged),
            "share": self.share,
            "seconds_per_case": self.seconds_per_case,
            "nodes_per_case": self.nodes_per_case,
        }
