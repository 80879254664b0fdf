"""The part of `tictactoe bench` that grades solvers."""

from __future__ import annotations

import functools
import itertools
from argparse import Namespace
from typing import TYPE_CHECKING, Any

from .. import _checks as checks
from .._jobs.players import ImportedPlayer
from ..board import Board
from ..results import Solution
from ..solver import Solver
from . import _arguments
from ._terminal import StatusLine, print_table, printable

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from ..suites import Case, SolverAnswer, SolverReport
    from ..suites._answer_log import AnswerLog
    from .._jobs.grading import AnySolver, Claim

TIME_LIMIT = 10.0  # For a case, unless --time-limit says otherwise.
MISTAKES_SHOWN = 3  # Of each solver, without --mistakes.


def solvers_among(names: list[str], args: Namespace) -> list[str]:
    """A function might be either. It counts as a solver beside another solver, or on request."""
    sure = {name for name in names if name == "solver" or name.startswith("program:")}
    has_solvers = bool(sure) or args.solvers
    return [name for name in names if name in sure or (has_solvers and _is_function(name))]


def _is_function(name: str) -> bool:
    kind, _, rest = name.partition(":")
    parts = [*kind.split("."), *rest.split(".")]
    return kind not in ("brain", "level") and all(map(str.isidentifier, parts))


class Entrant:
    """One solver on one suite. One that cannot be loaded is reported, and the others go on."""

    def __init__(self, name: str, cases: list[Case], log: AnswerLog, args: Namespace) -> None:
        self.name, self._cases, self._log = name, cases, log
        self._key = f"{name} --distance" if name == "solver" and args.distance else name
        self._limit = _arguments.time_limit(args) or TIME_LIMIT
        self._solver: AnySolver | None = None
        self._load_error: str | None = None
        if name == "solver":
            self._solver = _our_solver(args, self._limit)
            return
        from ..suites import Program

        kind, _, command = name.partition(":")
        try:
            self._solver = Program(command) if kind == "program" else ImportedPlayer(name)
        except (OSError, ValueError, TypeError) as error:
            self._load_error = str(error)

    def grade(self, executor: Executor | None) -> None:
        from ..suites._grade_solver import ask_each, worth_keeping

        if self._solver is None:
            return
        cases = self._cases
        known = worth_keeping(self._log.known_claims(self._key, cases))
        done = itertools.count(len(known) + 1)
        with StatusLine() as line:

            def keep(index: int, claim: Claim) -> None:
                self._log.add_claim(self._key, cases[index], claim)
                line.bar(next(done), len(cases), printable(self.name))

            ask_each(self._solver, cases, self._limit, executor, known=known, keep=keep)

    @functools.cached_property
    def report(self) -> SolverReport:
        """Of the answers so far."""
        from ..suites import SolverAnswer, SolverReport

        claims = self._log.known_claims(self._key, self._cases) if self._solver else {}
        return SolverReport(tuple(SolverAnswer(self._cases[at], *claims[at]) for at in claims))

    @property
    def why_it_never_ran(self) -> str | None:
        from ..suites._solver_table import why_it_never_ran

        return self._load_error or why_it_never_ran(self.report)

    def times(self) -> list[float] | None:
        seconds = [answer.seconds for answer in self.report.answers if answer.is_correct]
        return None if self.report.never_ran else seconds

    def fields(self) -> dict[str, Any]:
        levels = self.report.by_difficulty.items()
        return {
            "solver": self.name,
            "never_ran": self.why_it_never_ran,
            **_totals(self.report),
            "by_difficulty": {level: _totals(report) for level, report in levels},
            "answers": [_answer_fields(answer) for answer in self.report.answers],
        }


def _our_solver(args: Namespace, limit: float) -> AnySolver:
    checks.limits(args.time, args.nodes, None, None)
    Solver(threads=args.threads)
    time = min(args.time or limit, limit)
    return functools.partial(_solve, args.threads, args.distance, time, args.nodes)


def _solve(threads: int, distance: bool, time: float, nodes: int | None, board: Board) -> Solution:
    return Solver(threads=threads).solve(board, distance=distance, time=time, nodes=nodes)


def _totals(report: SolverReport) -> dict[str, Any]:
    return {
        "total": report.total,
        "correct": report.correct,
        "wrong": len(report.mistakes),
        "failed": len(report.failures),
        "share": report.share,
        "seconds_per_case": report.seconds_per_case,
        "nodes_per_case": report.nodes_per_case,
    }


def _answer_fields(answer: SolverAnswer) -> dict[str, Any]:
    names = ("value", "move", "plies", "nodes", "seconds", "failure", "reason")
    return {
        "position": answer.board.to_string(),
        "correct": answer.is_correct,
        **{name: getattr(answer, name) for name in names},
    }


def print_reports(entrants: list[Entrant], shows_all: bool) -> None:
    from ..suites._solver_table import HEADINGS, NEVER_RAN, failures_in_short, rows

    table = [["solver", *HEADINGS]]
    for entrant in entrants:
        table += [[printable(entrant.name), *row] for row in rows(entrant.report)]
    print_table(table)
    for entrant in entrants:
        cause = entrant.why_it_never_ran
        for note in [f"{NEVER_RAN}: {cause}"] if cause else failures_in_short(entrant.report):
            print(printable(f"{entrant.name}: {note}"))
    for entrant in (entrant for entrant in entrants if not entrant.report.never_ran):
        mistakes = entrant.report.mistakes
        shown = mistakes + entrant.report.failures if shows_all else mistakes[:MISTAKES_SHOWN]
        for answer in shown:
            print("", *map(printable, [f"{entrant.name}:", *str(answer).split("\n")]), sep="\n")
        if (more := len(mistakes) - len(shown)) > 0:
            print(printable(f"{entrant.name}: --mistakes shows {more:,} more."))
