"""`tictactoe bench`."""

from __future__ import annotations

import contextlib
import functools
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .. import _checks as checks
from .. import suites
from .._checks import printable
from .._jobs import grading
from .._jobs.checkpoint import Checkpoint
from .._jobs.environment import variables_named
from .._jobs.players import ImportedPlayer
from .._notation.tables import duration, format_table
from .._pictures import cactus_plot
from ..board import Board
from ..results import Solution
from ..solver import Solver
from . import _arguments
from ._files import InputPath, OutputPath
from ._streams import print_json, print_result
from ._terminal import StatusLine

if TYPE_CHECKING:
    from concurrent.futures import Executor

EXAMPLES = [
    "bench suite.tsv",
    "bench suite.tsv solver program:./mine mine:solve --plot solved.png",
    "bench suite.tsv engine level:3 mybot:choose --mistakes",
    "bench mixed.tsv solver --rule renju",
    "bench suite.tsv brain:./pbrain-other --checkpoint answers.db --json",
]
SOLVER_TIME_LIMIT = 10.0  # For a case, unless --time-limit says otherwise.
MISTAKES_SHOWN = 3  # Of each solver, without --mistakes.


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "suite", type=InputPath, metavar="SUITE", help="a table of solved positions"
    )
    parser.add_argument(
        "players",
        nargs="*",
        metavar="NAME",
        help="a solver: solver for ours, program:COMMAND, or module:function; "
        f"or a player: {_arguments.PLAYER_HELP}",
    )
    parser.add_argument(
        "--solvers",
        action="store_true",
        help="take each module:function for a solver, as it is beside any other solver",
    )
    parser.add_argument(
        "--rule",
        type=str.lower,
        choices=checks.RULES,
        help="take only the cases of this rule (default: all, each under its own)",
    )
    _arguments.add_encoding(parser)
    parser.add_argument("--distance", action="store_true", help="our solver finds the plies too")
    _arguments.add_limits(parser, "a move", 0.1)
    _arguments.add_workers(parser)
    parser.add_argument(
        "--time-limit",
        type=float,
        metavar="SECONDS",
        help=f"a later answer fails (default: {SOLVER_TIME_LIMIT:g} for a solver)",
    )
    _arguments.add_player_options(parser, "answers")
    parser.add_argument("--mistakes", action="store_true", help="list them under the table")
    parser.add_argument(
        "--plot",
        type=OutputPath,
        metavar="FILE",
        help="draw cases solved against time, as .png, .svg or .pdf",
    )
    parser.add_argument("--json", action="store_true")


def run(args: Namespace) -> int:
    if args.plot is not None:
        cactus_plot.check_can_plot(args.plot)
    cases = _read_cases(args)
    names = list(dict.fromkeys(args.players or ["solver" if args.solvers else "engine"]))
    solver_names = _solvers_among(names, args)
    solvers = [SolverRow(name, cases, args) for name in solver_names]
    players = [PlayerRow(name, cases, args) for name in names if name not in solver_names]
    rows: list[Row] = [*solvers, *players]
    with Checkpoint(args.checkpoint, "bench") as store:
        entrants = [row.entrant for row in rows if row.entrant is not None]
        grading.load_claims(store, {}, entrants, args.trust_checkpoint, args.retry_failed)
        workers = _arguments.executor(args)
        try:
            with workers as executor:
                for row in rows:
                    row.grade(executor, store)
        finally:
            _print_all(solvers, players, args)
            if args.plot is not None:
                times = {printable(row.name): row.times() for row in rows}
                title = _plot_title(args.suite, cases)
                args.outputs["plot"].write(cactus_plot.plot(times, len(cases), title, args.plot))
    for solver in solvers:
        if solver.report.never_ran:
            raise ValueError(f"{solver.name} never ran: {solver.why_it_never_ran}")
    return 0


class Row:
    """A solver or a player, with its answers so far."""

    def __init__(self, name: str, cases: list[suites.Case]) -> None:
        self.name, self._cases = name, cases
        self.entrant: grading.Entrant | None = None  # None if it could not be loaded.
        self._claims: dict[int, grading.Claim] = {}

    def _enter(self, function: Callable[[Any], Any], limit: float | None, args: Namespace) -> None:
        """Each stored answer names its entrant, limits and position, so runs can share a file."""
        name = f"{self.name} --distance" if self.name == "solver" and args.distance else self.name
        name += f" {[args.time, args.nodes, args.threads, args.time_limit, args.seed]}"
        boards = [case.board for case in self._cases]
        keys = [f"{name} {board.to_string()}" for board in boards]
        is_solver = isinstance(self, SolverRow)
        self.entrant = grading.Entrant(name, function, is_solver, limit, boards, keys)

    def grade(self, executor: Executor | None, store: Checkpoint) -> None:
        if self.entrant is None:
            return
        with StatusLine() as line, contextlib.ExitStack() as stack:
            stack.callback(getattr(self.entrant.function, "close", lambda: None))

            def show_progress(index: int) -> None:
                line.bar(index + 1, len(self._cases), self.name)

            grading.ask_all(self.entrant, self._claims, executor, store, show_progress)

    def _answered(self) -> list[tuple[suites.Case, grading.Claim]]:
        return [(self._cases[index], self._claims[index]) for index in sorted(self._claims)]

    def times(self) -> list[float] | None:
        """Return the seconds of each right answer, or `None` if it never ran."""
        raise NotImplementedError


class PlayerRow(Row):
    def __init__(self, name: str, cases: list[suites.Case], args: Namespace) -> None:
        super().__init__(name, cases)
        self._enter(_arguments.player(name, args), _arguments.time_limit(args), args)

    @functools.cached_property
    def report(self) -> suites.Report:
        answers = (
            suites.Answer(case, claim.move, claim.fault, claim.seconds)
            for case, claim in self._answered()
        )
        return suites.Report(tuple(answers))

    def times(self) -> list[float]:
        return [answer.seconds for answer in self.report.answers if answer.is_optimal]

    def cells(self) -> list[str]:
        report = self.report
        counts = [f"{number:,}" for number in (report.total, report.optimal, len(report.mistakes))]
        share = f"{report.optimal / report.total:.1%}" if report.total else "-"
        return [printable(self.name), *counts, share, duration(report.seconds_per_move)]

    def fields(self) -> dict[str, Any]:
        return {
            "player": self.name,
            "total": self.report.total,
            "optimal": self.report.optimal,
            "seconds_per_move": self.report.seconds_per_move,
            "mistakes": [
                {"position": each.board.to_string(), "move": each.move, "reason": each.reason}
                for each in self.report.mistakes
            ],
        }


class SolverRow(Row):
    """A solver's row of the table. If the solver cannot be loaded, the row says why."""

    def __init__(self, name: str, cases: list[suites.Case], args: Namespace) -> None:
        super().__init__(name, cases)
        self._load_error: str | None = None
        limit = _arguments.time_limit(args) or SOLVER_TIME_LIMIT
        if name == "solver":
            self._enter(_our_solver(args), limit, args)
            return
        kind, _, command = name.partition(":")
        env = variables_named(args.env)
        try:
            solver = suites.Program(command, env=env) if kind == "program" else ImportedPlayer(name)
        except (OSError, ValueError, TypeError) as error:
            self._load_error = str(error)
        else:
            self._enter(solver, limit, args)

    @functools.cached_property
    def report(self) -> suites.SolverReport:
        answers = (suites.SolverAnswer(case, *claim) for case, claim in self._answered())
        return suites.SolverReport(tuple(answers))

    @property
    def why_it_never_ran(self) -> str | None:
        if not self.report.never_ran:
            return None
        return self._load_error or self.report.notes()[0].removeprefix("never ran: ")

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


def _read_cases(args: Namespace) -> list[suites.Case]:
    """`--rule` only selects: a case's answers hold under no rule but its own."""
    cases = [case for case in suites.read(args.suite, encoding=args.encoding) if case.moves]
    chosen = [case for case in cases if args.rule in (None, case.board.rule)]
    if cases and not chosen:
        raise ValueError(
            f"{args.suite} has no case under --rule {args.rule}, only {_rules_of(cases)}; "
            "a case is freestyle unless its grid or a column rule says otherwise"
        )
    return chosen


def _rules_of(cases: list[suites.Case]) -> str:
    found = {case.board.rule for case in cases}
    return ", ".join(rule for rule in checks.RULES if rule in found)


def _plot_title(suite: str, cases: list[suites.Case]) -> str:
    rules = _rules_of(cases)
    return printable(suite if rules in ("", "freestyle") else f"{suite} ({rules})")


def _solvers_among(names: list[str], args: Namespace) -> list[str]:
    """A function might be either. It counts as a solver beside another solver, or on request."""
    sure = {name for name in names if name == "solver" or name.startswith("program:")}
    has_solvers = bool(sure) or args.solvers
    return [name for name in names if name in sure or (has_solvers and _is_function(name))]


def _is_function(name: str) -> bool:
    kind, _, rest = name.partition(":")
    parts = [*kind.split("."), *rest.split(".")]
    return kind not in ("brain", "level") and all(map(str.isidentifier, parts))


def _our_solver(args: Namespace) -> Callable[[Board], Solution]:
    checks.limits(args.time, args.nodes, None, None)
    checks.bounded(args.threads, "threads", 1, checks.MAX_THREADS)
    return functools.partial(_solve, args.threads, args.distance, args.time, args.nodes)


def _solve(
    threads: int, distance: bool, time: float | None, nodes: int | None, board: Board
) -> Solution:
    return Solver(threads=threads).solve(board, distance=distance, time=time, nodes=nodes)


def _totals(report: suites.SolverReport) -> dict[str, Any]:
    return {
        "total": report.total,
        "correct": report.correct,
        "wrong": len(report.mistakes),
        "failed": len(report.failures),
        "share": report.share,
        "seconds_per_case": report.seconds_per_case,
        "nodes_per_case": report.nodes_per_case,
    }


def _answer_fields(answer: suites.SolverAnswer) -> dict[str, Any]:
    names = ("value", "move", "plies", "nodes", "seconds", "failure", "reason")
    return {
        "position": answer.board.to_string(),
        "correct": answer.is_correct,
        **{name: getattr(answer, name) for name in names},
    }


def _print_all(solvers: list[SolverRow], players: list[PlayerRow], args: Namespace) -> None:
    if args.json:
        fields = {"suite": args.suite, "players": [player.fields() for player in players]}
        if solvers:
            fields["solvers"] = [solver.fields() for solver in solvers]
        print_json(fields)
        return
    parts = []
    if solvers:
        parts.append(_solvers_as_text(solvers, args.mistakes))
    if players:
        parts.append(_players_as_text(players, args.mistakes))
    print_result("\n\n".join(parts))


def _solvers_as_text(solvers: list[SolverRow], shows_all: bool) -> str:
    table = [["solver", *solvers[0].report.table()[0]]]
    notes, boards = [], []
    for solver in solvers:
        name, report = printable(solver.name), solver.report
        table += [[name, *row] for row in report.table()[1:]]
        if report.never_ran:
            notes.append(printable(f"{name}: never ran: {solver.why_it_never_ran}"))
            continue
        notes += [f"{name}: {note}" for note in report.notes()]
        shown = report.mistakes + report.failures if shows_all else report.mistakes[:MISTAKES_SHOWN]
        boards += [f"\n{name}:\n{answer}" for answer in shown]
        if (more := len(report.mistakes) - len(shown)) > 0:
            boards.append(f"{name}: --mistakes shows {more:,} more.")
    return "\n".join([format_table(table, left={0}), *notes, *boards])


def _players_as_text(players: list[PlayerRow], shows_mistakes: bool) -> str:
    headings = ["player", "cases", "optimal", "mistakes", "share", "a move"]
    lines = [format_table([headings, *(player.cells() for player in players)], left={0})]
    for player in players if shows_mistakes else ():
        for mistake in player.report.mistakes:
            lines.append(printable(f"{player.name}: {mistake.board.to_string()}: {mistake.reason}"))
    return "\n".join(lines)
