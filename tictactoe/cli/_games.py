"""What `tictactoe match` and `tictactoe tournament` share: their options and their openings."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from .. import _checks as checks
from .. import arena, records
from .._files import writing
from .._game import Game
from ..arena._openings import MAX_COUNT
from ..errors import InvalidBoardError
from . import _arguments, _position
from ._terminal import StatusLine, count

if TYPE_CHECKING:
    from concurrent.futures import Executor


def add_arguments(parser: ArgumentParser, games_help: str) -> None:
    _position.add_position(parser, "15")
    _arguments.add_limits(parser, "a move", 0.1)
    _arguments.add_book(parser)
    _arguments.add_workers(parser)
    parser.add_argument(
        "--games", type=int, default=10, metavar="N", help=f"{games_help} (default: 10)"
    )
    starts = parser.add_mutually_exclusive_group()
    starts.add_argument("--openings", metavar="FILE", help="a game file; each is played twice")
    starts.add_argument(
        "--balanced", type=int, metavar="N", help="find N balanced openings, and play those"
    )
    parser.add_argument("--time-limit", type=float, metavar="SECONDS", help="a longer move loses")
    parser.add_argument("--output", metavar="FILE", help="save the games, as .sgf or .txt")
    parser.add_argument("--checkpoint", metavar="FILE", help="keep games here, and go on from it")
    parser.add_argument("--json", action="store_true")


def openings_in_file(args: Namespace, board: Game) -> list[records.Record] | None:
    if not args.openings:
        return None
    openings = records.read(args.openings, board=board, rows_from_bottom=args.rows_from_bottom)
    for number, opening in enumerate(openings, 1):
        if board._rules.has_fouls and "illegal" in opening.tags:  # The reader dropped a foul.
            raise InvalidBoardError(f"opening {number}: {opening.tags['illegal']}")
    return openings


def balanced_openings(args: Namespace, board: Game, executor: Executor | None) -> list[Game] | None:
    """The seed decides them, so a run that is resumed finds the same ones."""
    if args.balanced is None:
        return None
    wanted = checks.bounded(args.balanced, "--balanced", 1, MAX_COUNT)
    # The games' own checks would come only after this search, which can be long.
    checks.bounded(args.games, "--games", 1, arena.MAX_GAMES)
    _arguments.time_limit(args)
    if args.checkpoint:
        writing.check_writable(args.checkpoint)
    with StatusLine() as line:
        return arena.openings(
            board,
            wanted,
            seed=args.seed,
            executor=executor,
            progress=lambda found: line.bar(found, wanted, "openings"),
        )


def warn_of_repeats(games: int, distinct_games: int) -> None:
    if repeats := games - distinct_games:
        print(
            f"{count(repeats, 'game')} of {games:,} repeated another, and added no certainty. "
            "More openings would, as from --balanced N.",
            file=sys.stderr,
        )
