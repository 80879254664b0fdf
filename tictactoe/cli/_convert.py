"""`tictactoe convert`."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator

from .. import _checks as checks
from .. import records
from .._checks import printable
from .._game import Game
from .._notation.game_files import suffix_of
from .._notation.tables import count
from ..errors import RecordError
from . import _position, _position_files
from ._files import GamesPath, InputPath, as_regular_file

EXAMPLES = [
    "convert game.psq game.sgf",
    "convert match.sgf third.psq --number 3",
    "convert piskvork.psq game.sgf --rule renju",
    "convert one.psq two.psq both.sgf --skip-bad",
]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        type=InputPath,
        nargs="+",
        metavar="SOURCE",
        help="games, a folder of them, a grid, or - for standard input",
    )
    parser.add_argument(
        "target", type=GamesPath, metavar="TARGET", help="its suffix names the format"
    )
    _position.add_shape(parser)
    parser.add_argument(
        "--rule", action="append", default=[], choices=checks.RULES, help=_position.RULE_HELP
    )
    parser.add_argument("--number", type=int, metavar="N", help="only the N-th game")
    parser.add_argument("--skip-bad", action="store_true", help="name bad games, and go on")
    parser.add_argument(
        "--drop-illegal-end",
        action="store_true",
        help="keep a game whose last move is illegal, without that move",
    )
    parser.set_defaults(turn=None, game="plain")  # A file says these itself.


class LeftOut(Counter[str]):
    """What the readers and the writer had no room for, by noun."""

    def add(self, noun: str, number: int) -> None:
        self[noun] += number

    def __str__(self) -> str:
        return ", ".join(
            count(number, noun, f"{noun}es" if noun.endswith("s") else "")
            for noun, number in self.items()
        )


def _report(error: RecordError, path: str, name: str) -> None:
    """`path` may be the copy of a pipe, whose name is `name`."""
    named = RecordError(error.cause, name, error.line) if path != name else error
    print(printable(f"skipped {named}"), file=sys.stderr)


def _position_in(path: str, name: str, args: Namespace) -> Game | None:
    """With `--skip-bad`, a file that is no grid either is left to the reader of games to report."""
    try:
        return _position_files.position_in(path, name, args)
    except RecordError:
        if args.skip_bad:
            return None
        raise


def _games_in(path: str, name: str, args: Namespace, left_out: LeftOut) -> Iterator[records.Record]:
    if (board := _position_in(path, name, args)) is not None:
        yield records.Record(board)
        return
    for game in records.iterate(
        path,
        board=_position.shape(args),
        rule=_position.rule(args),
        on_error=(lambda error: _report(error, path, name)) if args.skip_bad else None,
        encoding=args.encoding,
        rows_from_bottom=args.rows_from_bottom,
        drop_illegal_end=args.drop_illegal_end,
        on_left_out=left_out.add,
    ):
        may_drop = args.drop_illegal_end or game.board._rules.game == "renju"
        if may_drop and "illegal" in game.tags:
            print(printable(f"dropped {name}: {game.tags['illegal']}"), file=sys.stderr)
        yield game


def _source_games(args: Namespace, left_out: LeftOut) -> Iterator[records.Record]:
    for source in args.sources:
        with as_regular_file(source) as (path, name):
            yield from _games_in(path, name, args, left_out)


def _only(
    games: Iterator[records.Record], number: int, left_out: LeftOut
) -> Iterator[records.Record]:
    seen = 0
    for seen, game in enumerate(games, 1):
        if seen == number:
            yield game
            return
        left_out.clear()
    checks.bounded(number, "--number", 1, seen)


def run(args: Namespace) -> int:
    written, left_out = 0, LeftOut()

    def counted(games: Iterator[records.Record]) -> Iterator[records.Record]:
        nonlocal written
        for game in games:
            written += 1
            yield game

    games = _source_games(args, left_out)
    if args.number is not None:
        games = _only(games, args.number, left_out)
    data = records.to_bytes(counted(games), suffix_of(args.target), on_left_out=left_out.add)
    args.outputs["target"].write(data, amount=written)
    print(f"Wrote {count(written, 'game')} to {printable(args.target)}.")
    if left_out:
        print(f"Left out: {left_out}.", file=sys.stderr)
    return 0
