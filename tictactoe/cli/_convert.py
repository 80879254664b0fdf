"""`tictactoe convert`."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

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


def _report(error: RecordError) -> None:
    print(f"skipped {printable(str(error))}", file=sys.stderr)


def run(args: Namespace) -> int:
    shape, on_error = _position.shape(args), _report if args.skip_bad else None
    games = [
        game for path in args.sources for game in records.read(path, board=shape, on_error=on_error)
    ]
    if args.number is not None:
        games = [games[checks.bounded(args.number, "--number", 1, len(games)) - 1]]
    records.write(games, args.target)
    print(f"Wrote {count(len(games), 'game')} to {args.target}.")
    return 0
