"""What a player or a solver answered, and how much of it was right."""

from __future__ import annotations

import collections
import functools
import statistics
from dataclasses import dataclass

from .._checks import printable
from .._notation.tables import duration, format_table
from ..board import Board
from ..results import sign
from ._case import Case
from ._difficulty import LEVELS

VERBS = ("draws", "wins", "loses")  # By value.
NOUNS = ("a draw", "a win", "a loss")
HEADINGS = [
    "level",
    "cases",
    "correct",
    "wrong",
    "failed",
    "share",
    "moves",
    "plies",
    "time",
    "nodes",
]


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
        played = f"{self.board.name(self.move)} {VERBS[sign(self.case.moves[self.move])]}"
        better = f"; {self.board.name(self.case.best_moves[0])} {VERBS[self.case.value]}"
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


@dataclass(frozen=True)
class SolverAnswer:
    """What a solver said of one case. What it did not say is `None`.

    Without a `value`, `failure` is "late", "gave up", "crashed" or "nonsense", and `fault` says
    more. `str` shows the board and the reason.

    >>> from tictactoe.suites import grade_solver
    >>> case = Case(Board.from_string("XX./OO./XO."), 1, 1, {2: 1, 5: 0, 8: -2})
    >>> print(grade_solver(lambda board: 0, [case]).answers[0])
      a b c
    1 X X .
    2 O O .
    3 X O .
    X to move, k=3: said a draw, but c1 wins in 1
    """

    case: Case
    value: int | None
    move: int | None
    plies: int | None
    nodes: int | None
    seconds: float
    failure: str | None
    fault: str | None

    def __str__(self) -> str:
        board = self.board
        grid = "\n".join(str(board).splitlines()[: board.rows + 1])
        facts = [f"{board.turn} to move", f"k={board.k}"]
        if board.rule != "freestyle":
            facts.append(f"rule={board.rule}")
        if forbidden := board.forbidden_moves():
            facts.append(f"{' '.join(map(board.name, forbidden))} forbidden")
        return f"{grid}\n{', '.join(facts)}: {self.reason}"

    @property
    def board(self) -> Board:
        """The case's position."""
        return self.case.board

    @property
    def wrong(self) -> tuple[str, ...]:
        """Which of "value", "move" and "plies" were given and are wrong.

        A move must keep the value. The plies of a draw are not judged, nor those of a wrong value.
        """
        case, wrong = self.case, []
        if self.value not in (None, case.value):
            wrong.append("value")
        if self.move is not None and sign(case.moves[self.move]) != case.value:
            wrong.append("move")
        if self.value == case.value != 0 and self.plies not in (None, case.plies):
            wrong.append("plies")
        return tuple(wrong)

    @property
    def is_correct(self) -> bool:
        """Whether there is a value, and all that was given is right."""
        return self.value is not None and not self.wrong

    @property
    def reason(self) -> str:
        """What was said beside what is true, or the fault."""
        if self.value is None:
            return str(self.fault)
        case, name, wrong = self.case, self.board.name, self.wrong
        best = next(
            move
            for move in case.best_moves
            if not case.value or abs(case.moves[move]) == case.plies
        )
        truths = (
            f"{name(best)} draws",
            f"{name(best)} wins in {case.plies}",
            f"it is lost in {case.plies}",
        )
        truth, said = truths[case.value], f"said {NOUNS[self.value]}"
        if "plies" in wrong:
            said += f" in {self.plies}"
        if self.move is not None and "move" in wrong:
            said += f" and played {name(self.move)}, which {VERBS[sign(case.moves[self.move])]}"
        return f"{said}, {'but' if wrong else 'and'} {truth}"


@dataclass(frozen=True)
class SolverReport:
    """Of the `total` answers, some are `correct`, some `mistakes`, and the rest `failures`.

    `str` gives a table by difficulty, and each mistake as a board.

    >>> from tictactoe.suites import grade_solver
    >>> report = grade_solver(lambda board: 0, generate(Board(4), 6, seed=1, difficulty="easy"))
    >>> report.total, report.correct, len(report.mistakes), len(report.failures)
    (6, 2, 4, 0)
    """

    answers: tuple[SolverAnswer, ...]

    def __repr__(self) -> str:
        outcome = "never_ran=True" if self.never_ran else f"correct={self.correct}"
        return f"SolverReport(total={self.total}, {outcome})"

    def __str__(self) -> str:
        parts = self.notes() if self.never_ran else [format_table(self.table()), *self.notes()]
        summary = "The solver " + parts[0] if self.never_ran else "\n".join(parts)
        return "\n\n".join([summary, *map(str, self.mistakes)])

    @property
    def total(self) -> int:
        """How many cases were asked."""
        return len(self.answers)

    @property
    def correct(self) -> int:
        """How many answers have the right value, and the right move and plies where given."""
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
    def never_ran(self) -> bool:
        """Whether the solver crashed on every case, or was asked none."""
        return all(answer.failure == "crashed" for answer in self.answers)

    @property
    def share(self) -> float | None:
        """The share of the cases that are correct, or `None` if the solver never ran."""
        return None if self.never_ran else self.correct / self.total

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
        groups: dict[str, list[SolverAnswer]] = {name: [] for name in LEVELS}
        for answer in self.answers:
            groups[answer.case.difficulty].append(answer)
        return {name: SolverReport(tuple(group)) for name, group in groups.items() if group}

    def table(self) -> list[list[str]]:
        """Return the cells of the table that `str` shows: the headings, and a row for each level.

        >>> SolverReport(()).table()[0][:4]
        ['level', 'cases', 'correct', 'wrong']
        """
        if self.never_ran:
            return [[*HEADINGS], ["never ran" if each == "share" else "-" for each in HEADINGS]]
        parts = dict(self.by_difficulty)
        if len(parts) > 1:
            parts["all"] = self
        return [[*HEADINGS], *([level, *part._cells()] for level, part in parts.items())]

    def notes(self) -> list[str]:
        """Return a line for each kind of failure, with its count and its first cause.

        >>> SolverReport(()).notes()
        ['never ran: it was asked nothing']
        """
        if self.never_ran:
            cause = self.answers[0].fault if self.answers else "it was asked nothing"
            return [printable(f"never ran: {cause}")]
        notes = []
        for failure, count in collections.Counter(each.failure for each in self.failures).items():
            fault = next(each.fault for each in self.failures if each.failure == failure)
            cause = f" (first: {fault})" if count > 1 else f" ({fault})"
            notes.append(printable(f"{count:,} {failure}{'' if fault == failure else cause}"))
        return notes

    def _cells(self) -> list[str]:
        counts = (self.total, self.correct, len(self.mistakes), len(self.failures))
        seconds, nodes = self.seconds_per_case, self.nodes_per_case
        with_move = [each for each in self.answers if each.move is not None]
        with_plies = [
            each
            for each in self.answers
            if each.plies is not None and each.value == each.case.value != 0
        ]
        return [
            *(f"{number:,}" for number in counts),
            f"{1000 * self.correct // self.total / 10:.1f}%",  # Rounded down: 100.0% means all.
            _right_of_given(with_move, "move"),
            _right_of_given(with_plies, "plies"),
            "-" if seconds is None else duration(seconds),
            "-" if nodes is None else f"{nodes:,.0f}",
        ]


def _right_of_given(answers: list[SolverAnswer], field: str) -> str:
    right = sum(field not in answer.wrong for answer in answers)
    return f"{right:,}/{len(answers):,}" if answers else "-"
