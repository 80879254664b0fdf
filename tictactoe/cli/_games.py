"""What `tictactoe match` and `tictactoe tournament` share: options, openings and saving games."""

from __future__ import annotations

import contextlib
import os
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from .. import _checks as checks
from .. import arena, records
from .._files import writing
from .._game import Game
from .._legacy import checkpoints as legacy
from .._notation.game_files import suffix_of
from .._notation.tables import count
from .._swap2 import rules as swap2_rules
from ..errors import InvalidBoardError
from . import _arguments, _position
from ._files import GamesPath, InputPath
from ._terminal import StatusLine

if TYPE_CHECKING:
    from concurrent.futures import Executor

Result = TypeVar("Result", arena.MatchResult, arena.TournamentResult)

SAVE_SECONDS = 1.0
PLAY_PER_SAVE = 20  # A long file is saved less often, so that saving takes a twentieth of the time.


def add_arguments(parser: ArgumentParser, games_help: str) -> None:
    _position.add_position(parser, "15")
    _arguments.add_limits(parser, "a move", 0.1)
    _arguments.add_book(parser)
    _arguments.add_workers(parser)
    parser.add_argument(
        "--games", type=int, default=10, metavar="N", help=f"{games_help} (default: 10)"
    )
    starts = parser.add_mutually_exclusive_group()
    starts.add_argument(
        "--openings", type=InputPath, metavar="FILE", help="a game file; each is played twice"
    )
    starts.add_argument(
        "--balanced", type=int, metavar="N", help="find N balanced openings, and play those"
    )
    parser.add_argument(
        "--swap2", action="store_true", help="the players take turns to open, by Swap2"
    )
    parser.add_argument("--time-limit", type=float, metavar="SECONDS", help="a longer move loses")
    parser.add_argument(
        "--output", type=GamesPath, metavar="FILE", help="save the games, as .sgf or .txt"
    )
    _arguments.add_player_options(parser, "games")
    parser.add_argument("--json", action="store_true")


class Games(Generic[Result]):
    """The games of one command, of which there are to be `total`."""

    def __init__(self, args: Namespace, board: Game, total: int) -> None:
        self._args, self._board, self.total = args, board, total
        self._output: writing.Output | None = args.outputs.get("output")
        self._next_save = time.monotonic()
        self._checkpoint: str | None = args.checkpoint
        # The checks of `arena` would come only after `--balanced` has searched, which can be long.
        checks.bounded(args.games, "--games", 1, checks.MAX_GAMES)
        _arguments.time_limit(args)
        if args.checkpoint is not None:
            with writing.guard(args.checkpoint):
                pass
        if args.swap2:
            if args.openings or args.balanced is not None:
                raise ValueError(
                    "--swap2 takes no --openings or --balanced: the players make their own"
                )
            swap2_rules.check_start(board)
        if self._output is not None:  # This raises if the format cannot hold such games.
            records.to_bytes([board] * (2 if total > 1 else 1), suffix_of(self._output.name))
        self._openings = self._openings_in_file()

    def adopt_old_checkpoint(self, players: Sequence[object], test: object = None) -> None:
        """Go on from the checkpoint that release 0.2 kept beside `--output`, if there is one."""
        args = self._args
        if self._checkpoint is None and args.output:
            boards = [self._board, *(opening.board for opening in self._openings or ())]
            path = legacy.checkpoint_beside_output(args, players, test, boards)
            self._checkpoint = os.path.abspath(path) if os.path.exists(path) else None

    def play(
        self,
        function: Callable[..., Result],
        describe: Callable[[Result], str],
        print_result: Callable[[Any], object],
    ) -> None:
        """Call `arena.match` or the like. Whatever ends it, its games are saved and printed."""
        result: Any = None
        try:
            with StatusLine() as line, _arguments.executor(self._args) as executor:

                def progress(so_far: Result) -> None:
                    line.bar(so_far.games, self.total, describe(so_far) if line.live else "")
                    self._save_if_due(so_far)

                options = self._options(executor)
                line.bar(0, self.total)
                result = function(**options, progress=progress)
        except BaseException as error:
            result = getattr(error, "partial", None)
            raise
        finally:
            if isinstance(result, (arena.MatchResult, arena.TournamentResult)) and result.games:
                with contextlib.ExitStack() as then:
                    then.callback(print_result, result)  # It can fail or block, so it comes last.
                    self._save(result)

    def _options(self, executor: Executor | None) -> dict[str, Any]:
        same_names = ("games", "seed", "time_limit", "trust_checkpoint", "retry_failed", "swap2")
        return {
            "board": self._board,
            "openings": self._balanced_openings(executor) or self._openings,
            "executor": executor,
            "checkpoint": self._checkpoint,
            **{name: getattr(self._args, name) for name in same_names},
        }

    def _openings_in_file(self) -> list[records.Record] | None:
        args, board = self._args, self._board
        if not args.openings:
            return None
        openings = records.read(
            args.openings,
            board=board,
            encoding=args.encoding,
            rows_from_bottom=args.rows_from_bottom,
        )
        for number, opening in enumerate(openings, 1):
            # The reader drops a last move that is forbidden, and says so in this tag.
            if board._rules.has_forbidden and "illegal" in opening.tags:
                raise InvalidBoardError(f"opening {number}: {opening.tags['illegal']}")
        return openings

    def _balanced_openings(self, executor: Executor | None) -> list[Game] | None:
        """The seed decides them, so a run that is resumed finds the same ones."""
        if self._args.balanced is None:
            return None
        wanted = checks.bounded(self._args.balanced, "--balanced", 1, checks.MAX_OPENINGS)
        with StatusLine() as line:
            return arena.openings(
                self._board,
                wanted,
                seed=self._args.seed,
                executor=executor,
                progress=lambda found: line.bar(found, wanted, "openings"),
            )

    def _save_if_due(self, so_far: Result) -> None:
        started = time.monotonic()
        if started >= self._next_save and self._output and not writing.is_stream(self._output.name):
            self._save(so_far)
            pause = max(SAVE_SECONDS, PLAY_PER_SAVE * (time.monotonic() - started))
            self._next_save = started + pause

    def _save(self, result: arena.MatchResult | arena.TournamentResult) -> None:
        if self._output is not None:
            data = records.to_bytes(result.records, suffix_of(self._output.name))
            self._output.write(data, amount=result.games)


def warn_of_duplicates(games: int, distinct_games: int) -> None:
    if duplicates := games - distinct_games:
        print(
            f"{count(duplicates, 'game')} of {games:,} duplicated another. "
            "Use --balanced N for more varied openings.",
            file=sys.stderr,
        )
