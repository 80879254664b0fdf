"""`tictactoe bench`."""

from __future__ import annotations

import contextlib
import itertools
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from .. import _checks as checks
from .._jobs import stray_output
from .._jobs.journal import Journal
from .._jobs.players import AnyPlayer, Reply
from . import _arguments, _bench_solvers
from ._bench_solvers import Entrant
from ._streams import print_json
from ._terminal import StatusLine, duration, print_table, printable

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from ..suites import Case, Report
    from ..suites._answer_log import AnswerLog

SUMMARY = "grade solvers or players on a suite of solved positions"
EXAMPLES = [
    "bench suite.tsv",
    "bench suite.tsv solver program:./mine mine:solve --plot solved.png",
    "bench suite.tsv engine level:3 mybot:choose --mistakes",
    "bench mixed.tsv solver --rule renju",
    "bench suite.tsv brain:./pbrain-other --checkpoint answers.jsonl --json",
]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("suite", metavar="SUITE", help="a table of solved positions")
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
    parser.add_argument("--distance", action="store_true", help="our solver finds the plies too")
    _arguments.add_limits(parser, "a move", 0.1)
    _arguments.add_workers(parser)
    parser.add_argument(
        "--time-limit",
        type=float,
        metavar="SECONDS",
        help=f"a later answer fails (default: {_bench_solvers.TIME_LIMIT:g} for a solver)",
    )
    parser.add_argument("--checkpoint", metavar="FILE", help="keep answers here, and go on from it")
    parser.add_argument("--mistakes", action="store_true", help="list them under the table")
    parser.add_argument(
        "--plot", metavar="FILE", help="draw cases solved against time, as .png, .svg or .pdf"
    )
    parser.add_argument("--json", action="store_true")


def run(args: Namespace) -> int:
    from .._pictures import cactus_plot as _plot
    from ..suites._answer_log import AnswerLog

    if args.plot is not None:
        _plot.check_can_plot(args.plot)
    cases = _read_cases(args)
    names = list(dict.fromkeys(args.players or ["solver" if args.solvers else "engine"]))
    solver_names = _bench_solvers.solvers_among(names, args)
    names = [name for name in names if name not in solver_names]
    settings = [args.time, args.nodes, args.threads, args.time_limit, args.seed]
    limit = _arguments.time_limit(args)
    with Journal(args.checkpoint, "bench") as journal:
        log = AnswerLog(journal, settings)
        has_started = False
        try:
            with stray_output.sent_to_stderr():
                players = {name: _arguments.player(name, args) for name in names}
                solvers = [Entrant(name, cases, log, args) for name in solver_names]
                workers = _arguments.executor(args)
                has_started = True
                with workers as executor:
                    for solver in solvers:
                        solver.grade(executor)
                    for name, player in players.items():
                        _grade(name, player, cases, limit, executor, log)
        finally:
            if has_started:
                reports = {name: _report(name, cases, log) for name in names}
                _print_all(reports, solvers, args)
                if args.plot is not None:
                    title = _plot_title(args.suite, cases)
                    _plot.plot(_times(reports, solvers), len(cases), title, args.plot)
    for solver in solvers:
        if solver.report.never_ran:
            raise ValueError(f"{solver.name} never ran: {solver.why_it_never_ran}")
    return 0


def _read_cases(args: Namespace) -> list[Case]:
    """`--rule` only selects: a case's answers hold under no rule but its own."""
    from .. import suites

    cases = [case for case in suites.read(args.suite) if case.moves]
    chosen = [case for case in cases if args.rule in (None, case.board.rule)]
    if cases and not chosen:
        raise ValueError(
            f"{args.suite} has no case under --rule {args.rule}, only {_rules_of(cases)}; "
            "a case is freestyle unless its grid or a column rule says otherwise"
        )
    return chosen


def _rules_of(cases: list[Case]) -> str:
    found = {case.board.rule for case in cases}
    return ", ".join(rule for rule in checks.RULES if rule in found)


def _plot_title(suite: str, cases: list[Case]) -> str:
    rules = _rules_of(cases)
    return printable(suite if rules in ("", "freestyle") else f"{suite} ({rules})")


def _grade(
    name: str,
    player: AnyPlayer,
    cases: list[Case],
    limit: float | None,
    executor: Executor | None,
    log: AnswerLog,
) -> None:
    from ..suites._grade import ask_each

    known = log.known(name, cases)
    done = itertools.count(len(known) + 1)
    with StatusLine() as line, contextlib.ExitStack() as stack:
        stack.callback(getattr(player, "close", lambda: None))

        def keep(index: int, reply: Reply) -> None:
            log.add(name, cases[index], reply)
            line.bar(next(done), len(cases), printable(name))

        ask_each(player, cases, limit, executor, known=known, keep=keep)


def _report(name: str, cases: list[Case], log: AnswerLog) -> Report:
    from ..suites._grade import Report, answer_to

    replies = log.known(name, cases)
    return Report(tuple(answer_to(cases[index], reply) for index, reply in replies.items()))


def _times(reports: dict[str, Report], solvers: list[Entrant]) -> dict[str, list[float] | None]:
    """By name, the seconds of each right answer."""
    times = {printable(solver.name): solver.times() for solver in solvers}
    for name, report in reports.items():
        times[printable(name)] = [each.seconds for each in report.answers if each.is_optimal]
    return times


def _print_all(reports: dict[str, Report], solvers: list[Entrant], args: Namespace) -> None:
    if args.json:
        fields = {"suite": args.suite, "players": [_fields(*item) for item in reports.items()]}
        if solvers:
            fields["solvers"] = [solver.fields() for solver in solvers]
        print_json(fields)
        return
    if solvers:
        _bench_solvers.print_reports(solvers, args.mistakes)
    if solvers and reports:
        print()
    if reports:
        _print_reports(reports, args)


def _print_reports(reports: dict[str, Report], args: Namespace) -> None:
    rows = [["player", "cases", "optimal", "mistakes", "share", "a move"]]
    for name, report in reports.items():
        counts = [f"{number:,}" for number in (report.total, report.optimal, len(report.mistakes))]
        share = f"{report.optimal / report.total:.1%}" if report.total else "-"
        rows.append([printable(name), *counts, share, duration(report.seconds_per_move)])
    print_table(rows)
    for name, report in reports.items() if args.mistakes else ():
        for mistake in report.mistakes:
            print(printable(f"{name}: {mistake.board.to_string()}: {mistake.reason}"))


def _fields(name: str, report: Report) -> dict[str, Any]:
    return {
        "player": name,
        "total": report.total,
        "optimal": report.optimal,
        "seconds_per_move": report.seconds_per_move,
        "mistakes": [
            {"position": each.board.to_string(), "move": each.move, "reason": each.reason}
            for each in report.mistakes
        ],
    }
