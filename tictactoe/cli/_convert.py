"""`tictactoe convert`."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from .. import records
from .._run import checks
from ..errors import RecordError
from . import _position
from ._terminal import count, printable

SUMMARY = "convert game files between .psq, .sgf and .txt"
EXAMPLES = [
    "convert game.psq game.sgf",
    "convert match.sgf third.psq --number 3",
    "convert one.psq two.psq both.sgf --skip-bad",
]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE")
    parser.add_argument("target", metavar="TARGET", help="its suffix names the format")
    _position.add_shape(parser)
    parser.add_argument("--number", type=int, metavar="N", help="only the N-th game")
    parser.add_argument("--skip-bad", action="store_true", help="name bad games, and go on")
    parser.add_argument(
        "--drop-illegal-end",
        action="store_true",
        help="keep a game whose last move is illegal, without that move",
    )


def _report(error: RecordError) -> None:
    print(f"skipped {printable(str(error))}", file=sys.stderr)


def _source_games(args: Namespace) -> Iterator[records.Record]:
    for path in args.sources:
        for game in records.iterate(
            path,
            board=_position.shape(args),
            on_error=_report if args.skip_bad else None,
            rows_from_bottom=getattr(args, "rows_from_bottom", False),
            drop_illegal_end=args.drop_illegal_end,
        ):
            if args.drop_illegal_end and "illegal" in game.tags:
                print(printable(f"dropped {path}: {game.tags['illegal']}"), file=sys.stderr)
            yield game


def _only(games: Iterator[records.Record], number: int) -> Iterator[records.Record]:
    seen = 0
    for seen, game in enumerate(games, 1):
        if seen == number:
            yield game
            return
    checks.bounded(number, "--number", 1, seen)


def run(args: Namespace) -> int:
    written = 0

    def counted(games: Iterator[records.Record]) -> Iterator[records.Record]:
        nonlocal written
        for game in games:
            written += 1
            yield game

    games = _source_games(args)
    if args.number is not None:
        games = _only(games, args.number)
    records.write(counted(games), args.target)
    print(f"Wrote {count(written, 'game')} to {printable(args.target)}.")
    return 0
