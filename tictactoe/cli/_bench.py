"""`tictactoe bench`."""

from __future__ import annotations

import contextlib
import itertools
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from .._run import stray_output
from .._run.players import AnyPlayer, Reply
from .._text.journal import Journal
from . import _arguments
from ._streams import print_json
from ._terminal import StatusLine, duration, print_table, printable

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from ..suites import Case, Report
    from ..suites._answer_log import AnswerLog

SUMMARY = "grade players on a suite of solved positions"
EXAMPLES = [
    "bench suite.tsv",
    "bench suite.tsv engine level:3 mybot:choose --mistakes",
    "bench suite.tsv brain:./pbrain-other --checkpoint answers.jsonl --json",
]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("suite", metavar="SUITE", help="a table of solved positions")
    parser.add_argument("players", nargs="*", metavar="PLAYER", help=_arguments.PLAYER_HELP)
    _arguments.add_limits(parser, "a move", 0.1)
    _arguments.add_workers(parser)
    parser.add_argument(
        "--time-limit", type=float, metavar="SECONDS", help="a longer move is wrong"
    )
    parser.add_argument("--checkpoint", metavar="FILE", help="keep answers here, and go on from it")
    parser.add_argument("--mistakes", action="store_true", help="list them under the table")
    parser.add_argument("--json", action="store_true")


def run(args: Namespace) -> int:
    from .. import suites
    from ..suites._answer_log import AnswerLog

    cases = [case for case in suites.read(args.suite) if case.moves]
    names = list(dict.fromkeys(args.players or ["engine"]))
    settings = [args.time, args.nodes, args.threads, args.time_limit, args.seed]
    limit = _arguments.time_limit(args)
    with Journal(args.checkpoint, "bench") as journal:
        log = AnswerLog(journal, settings)
        has_started = False
        try:
            with stray_output.sent_to_stderr():
                players = {name: _arguments.player(name, args) for name in names}
                workers = _arguments.executor(args)
                has_started = True
                with workers as executor:
                    for name, player in players.items():
                        _grade(name, player, cases, limit, executor, log)
        finally:
            if has_started:
                _print_reports({name: _report(name, cases, log) for name in names}, args)
    return 0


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


def _print_reports(reports: dict[str, Report], args: Namespace) -> None:
    if args.json:
        print_json({"suite": args.suite, "players": [_fields(*item) for item in reports.items()]})
        return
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
