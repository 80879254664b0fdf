"""`tictactoe bench`."""

from __future__ import annotations

import contextlib
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from . import _arguments
from ._terminal import StatusLine, duration, print_json, print_table, printable

if TYPE_CHECKING:
    from ..suites import Answer, Report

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
    players = {name: _arguments.player(name, args) for name in args.players or ["engine"]}
    settings = [args.time, args.nodes, args.threads, args.time_limit, args.seed]
    journal = AnswerLog(args.checkpoint, settings)
    try:
        with StatusLine() as line, _arguments.executor(args) as executor:
            for name, player in players.items():
                missing = journal.missing(name, cases)
                done = iter(range(len(cases) - len(missing) + 1, len(cases) + 1))

                def note(answer: Answer, name: str = name, done: Iterator[int] = done) -> None:
                    journal.add(name, answer)
                    line.bar(next(done), len(cases), name)

                with contextlib.ExitStack() as stack:
                    stack.callback(getattr(player, "close", lambda: None))
                    suites.grade(
                        player,
                        missing,
                        time_limit=args.time_limit,
                        executor=executor,
                        progress=note,
                    )
    except KeyboardInterrupt:
        _print_reports({name: journal.report(name, cases) for name in players}, args)
        raise
    _print_reports({name: journal.report(name, cases) for name in players}, args)
    return 0


def _print_reports(reports: dict[str, Report], args: Namespace) -> None:
    if args.json:
        print_json({"suite": args.suite, "players": [_fields(*item) for item in reports.items()]})
        return
    rows = [["player", "cases", "optimal", "mistakes", "share", "a move"]]
    for name, report in reports.items():
        counts = [f"{number:,}" for number in (report.total, report.optimal, len(report.mistakes))]
        share = f"{report.optimal / report.total:.1%}" if report.total else "-"
        rows.append([name, *counts, share, duration(report.seconds_per_move)])
    print_table(rows)
    for name, report in reports.items() if args.mistakes else ():
        for mistake in report.mistakes:
            print(f"{name}: {mistake.board.to_string()}: {printable(mistake.reason)}")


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
