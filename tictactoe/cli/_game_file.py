"""The `--output` of the commands that play games."""

from __future__ import annotations

import contextlib
import math
import os
import stat
import sys
import time
from argparse import Namespace
from collections.abc import Iterator, Sequence

from .. import records
from .._files import writing
from .._game import Game
from .._jobs import journal
from ..arena import SPRT, MatchResult, TournamentResult
from ..records._formats import serialise
from . import _arguments
from ._terminal import printable

SAVE_SECONDS = 1.0
PLAY_PER_SAVE = 20  # A long file is saved less often, so that saving takes a twentieth of the time.


class GameFile:
    """`--output`. Without `--checkpoint`, a spare one beside it keeps the games until the end."""

    def __init__(
        self,
        args: Namespace,
        players: Sequence[object],
        total: int,
        board: Game,
        openings: list[records.Record] | None,
        test: SPRT | None = None,
    ) -> None:
        self.total = total
        # A player may change the working folder.
        self.path: str | None = os.path.join(os.getcwd(), args.output) if args.output else None
        self.checkpoint: str | None = args.checkpoint
        self._spare: str | None = None
        self._next_save = math.inf
        if self.path is None:
            return
        serialise([records.Record(board)] * min(max(total, 1), 2), self.path)
        writing.check_writable(self.path)
        if self.checkpoint is not None and _arguments.is_same_file(self.checkpoint, self.path):
            raise ValueError("--output and --checkpoint must be different files")
        if writing.is_stream(self.path):
            return
        self._next_save = time.monotonic()
        if self.checkpoint is None:
            self.checkpoint = self._spare = _arguments.spare_beside(
                self.path, _job(args, players, board, openings, test)
            )

    @contextlib.contextmanager
    def private_spare(self) -> Iterator[None]:
        """Make the spare checkpoint. The output may be private, so this is too."""
        if self._spare is None:
            yield
            return
        os.close(os.open(self._spare, os.O_CREAT | os.O_WRONLY, stat.S_IRUSR | stat.S_IWUSR))
        if os.path.getsize(self._spare):
            print(f"Going on from {printable(self._spare)}.", file=sys.stderr)
        try:
            yield
        finally:
            with contextlib.suppress(OSError):
                if os.path.getsize(self._spare) == 0:  # The match was refused.
                    os.remove(self._spare)

    def save_if_due(self, so_far: MatchResult | TournamentResult) -> None:
        started = time.monotonic()
        if started >= self._next_save:
            self.save(so_far)
            pause = max(SAVE_SECONDS, PLAY_PER_SAVE * (time.monotonic() - started))
            self._next_save = started + pause

    def save(self, result: MatchResult | TournamentResult) -> None:
        if self.path is not None:
            records.write(result.records, self.path)

    def drop_spare_checkpoint(self, saved: int) -> None:
        """It stays if an earlier run, which asked for more games, has left further ones in it."""
        if self._spare is None:
            return
        with contextlib.suppress(FileNotFoundError):
            with open(self._spare, "rb") as spare:
                kept = sum(1 for _ in spare) - 1  # The first line is the header.
            if kept > saved:
                print(f"{printable(self._spare)} has further games, and stays.", file=sys.stderr)
            else:
                os.remove(self._spare)


def _job(
    args: Namespace,
    players: Sequence[object],
    board: Game,
    openings: list[records.Record] | None,
    test: SPRT | None,
) -> str:
    """Names the spare checkpoint, so that one left by another match is never in the way."""
    settings = [*players, args.time, args.nodes, args.threads, args.time_limit, args.seed]
    # Left out where not given, so that a checkpoint of an earlier release keeps its name.
    settings += [option for option in (args.balanced, test) if option is not None]
    boards = [board, *(opening.board for opening in openings or ())]
    return journal.digest([repr(settings), *(each.to_string(moves=True) for each in boards)])
