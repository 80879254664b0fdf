"""`tictactoe bench`."""

from __future__ import annotations

import contextlib
import json
import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from .._text import files
from ..errors import RecordError
from . import _arguments
from ._terminal import StatusLine, duration, print_json, print_table, printable

if TYPE_CHECKING:
    from ..suites import Answer, Case, Report

SUMMARY = "grade players on a suite of solved positions"
EXAMPLES = [
    "bench suite.tsv",
    "bench suite.tsv engine level:3 mybot:choose --mistakes",
    "bench suite.tsv brain:./pbrain-other --checkpoint answers.jsonl --json",
]
JOURNAL_HEADER = '{"tictactoe bench": 1}\n'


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


class Journal:
    """Answers by player, limits and position: one line of JSON each, added as they come."""

    def __init__(self, args: Namespace) -> None:
        self.path = args.checkpoint
        self.settings = [args.time, args.nodes, args.threads, args.time_limit, args.seed]
        self.answers: dict[str, list[Any]] = {}
        if self.path is None:
            return
        text = files.read_text(self.path) if os.path.exists(self.path) else ""
        if text and not text.startswith(JOURNAL_HEADER):
            raise RecordError("this is no checkpoint of tictactoe bench", self.path, 1)
        whole = (
            text[: text.rfind("\n") + 1] or JOURNAL_HEADER
        )  # A killed run can leave half a line.
        for number, line in enumerate(whole.split("\n")[1:-1], 2):
            try:
                key, move, fault, seconds = json.loads(line)
                self.answers[key] = [move, fault, float(seconds)]
            except (ValueError, TypeError):
                raise RecordError("the checkpoint is damaged", self.path, number) from None
        files.write_whole(self.path, whole.encode())

    def key(self, name: str, case: Case) -> str:
        return f"{name} {self.settings} {case.board.to_string()}"

    def add(self, name: str, answer: Answer) -> None:
        key = self.key(name, answer.case)
        self.answers[key] = [answer.move, answer.fault, answer.seconds]
        if self.path is not None:
            with open(self.path, "a", encoding="utf-8") as file:
                file.write(json.dumps([key, *self.answers[key]]) + "\n")

    def missing(self, name: str, cases: list[Case]) -> list[Case]:
        return [case for case in cases if self._known(name, case) is None]

    def _known(self, name: str, case: Case) -> list[Any] | None:
        known = self.answers.get(self.key(name, case))
        return known if known and known[0] in (None, *case.moves) else None

    def report(self, name: str, cases: list[Case]) -> Report:
        from ..suites import Answer, Report

        known = [(case, self._known(name, case)) for case in cases]
        return Report(tuple(Answer(case, *fields) for case, fields in known if fields))


def run(args: Namespace) -> int:
    from .. import suites

    cases = [case for case in suites.read(args.suite) if case.moves]
    players = {name: _arguments.player(name, args) for name in args.players or ["engine"]}
    journal = Journal(args)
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
