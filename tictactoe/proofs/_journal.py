"""Keeps the reports of a proof's jobs, so that it can go on after any interruption.

Its entries are of three kinds:

    {"piece": "..."}    a part of the next report's steps, which may be too long for one line
    {"goal": ...}       a report, with the number of its pieces and a digest of it all
    {"fruitless": 0.4}  `stop` ended a call after so many seconds, with no report

A short proof has no file: its reports stay in memory until `keep` is called.
"""

from __future__ import annotations

import base64
import contextlib
import json
import math
import os
import zlib
from collections.abc import Callable
from typing import Any

from .. import _checks as checks
from .._jobs.journal import Journal, digest
from .._search.jobs import Goal, JobResult, Unsolved
from ..board import Board
from ..errors import RecordError

PIECE_BYTES = 1 << 19
IN_USE = "another run is using this checkpoint"

Take = Callable[[Goal, tuple[int, ...], JobResult, int], object]

# By process and path. A file's lock keeps out other processes, but not other threads.
_in_use: dict[tuple[int, str], ProofJournal] = {}


class _VisitError(Exception):
    """Carries the error of a `visit` through the replay, which would take it for damage."""


class ProofJournal:
    """Use it in a `with`. Reports are numbered from 0."""

    def __init__(self, path: str, board: Board) -> None:
        self.path, self.count = path, 0
        self.fruitless_seconds: float | None = None  # Of the latest call that finished no job.
        self._board = board
        self._file: Journal | None = None
        self._closing = contextlib.ExitStack()
        self._unkept: list[tuple[Goal, tuple[int, ...], JobResult]] = []

    def __enter__(self) -> ProofJournal:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.close()

    def resume(self, take: Take, is_thorough: bool) -> bool:
        """Call `take` with each report of earlier calls. Returns whether there were any calls.

        A call that `is_thorough` gets only the lemmas of the guided jobs that were hasty. Their
        choices of moves would lead it astray for good.
        """
        if not os.path.lexists(self.path):
            return False
        self._file = self._open()
        self.count = self._replay(take, is_thorough)
        return True

    def keep(self) -> None:
        """From now on, write each report down."""
        if self._file is None:
            self._file = self._open()
            if self._replay(lambda *_: None):  # Our reports already have the numbers of those.
                raise RecordError(IN_USE, self.path)
            unkept, self._unkept = self._unkept, []
            for each in unkept:
                self._write(*each)

    def _open(self) -> Journal:
        """Refuses a journal that is in use, or is of another position."""
        with contextlib.ExitStack() as undo:
            name = os.getpid(), os.path.realpath(self.path)
            if _in_use.setdefault(name, self) is not self:
                raise RecordError(IN_USE, self.path)
            undo.callback(_in_use.pop, name)
            file = undo.enter_context(Journal(self.path, "proof"))
            file.begin({"position": self._board.to_string()})
            self._closing = undo.pop_all()
        return file

    def remove(self) -> None:
        """After the `with`. A journal that this call has not opened is somebody else's."""
        if self._file is not None:
            with contextlib.suppress(FileNotFoundError):
                os.remove(self.path)

    def add(
        self, goal: Goal, path: tuple[int, ...], report: JobResult, is_hasty: bool = False
    ) -> int:
        """Returns the report's number."""
        if self._file is None:
            self._unkept.append((goal, path, report))
        else:
            self._write(goal, path, report, is_hasty)
        self.count += 1
        return self.count - 1

    def note_fruitless(self, seconds: float) -> None:
        assert self._file is not None
        self._file.add({"fruitless": seconds})

    def each_report(self, visit: Callable[[int, JobResult], object]) -> None:
        """Call `visit` with each report's number and the report."""
        for number, (_, _, report) in enumerate(self._unkept):
            visit(number, report)

        def take(_goal: Goal, _path: tuple[int, ...], report: JobResult, number: int) -> None:
            try:
                visit(number, report)
            except Exception as error:
                raise _VisitError(error) from None

        if self._file is not None:
            try:
                self._replay(take)
            except _VisitError as carrier:
                raise carrier.args[0] from None

    def _write(
        self, goal: Goal, path: tuple[int, ...], report: JobResult, is_hasty: bool = False
    ) -> None:
        assert self._file is not None
        starts = range(0, len(report.steps), PIECE_BYTES)
        pieces = [_as_text(report.steps[start : start + PIECE_BYTES]) for start in starts]
        entry = {
            "goal": [goal.hero_moves, goal.wins, goal.is_guided],
            "path": path,
            "lemmas": [
                [reply, stones, zone, _as_text(zlib.compress(needs))]
                for reply, (stones, zone, needs) in report.lemmas
            ],
            "hard": [
                [reply, None if hard.cost == math.inf else hard.cost, hard.moves]
                for reply, hard in report.hard
            ],
            "move": report.move,
            "nodes": report.nodes,
            "seconds": report.seconds,
            "hasty": is_hasty,
            "pieces": len(pieces),
        }
        for piece in pieces:
            self._file.add({"piece": piece})
        self._file.add({**entry, "digest": digest([json.dumps(entry), *pieces])})

    def _replay(self, take: Take, is_thorough: bool = False) -> int:
        """Returns how many reports there are."""
        assert self._file is not None
        pieces: list[str] = []  # Those of a report that was never finished stay at the front.
        count = 0

        def restore(entry: dict[str, Any]) -> None:
            nonlocal count
            if "piece" in entry:
                pieces.append(str(entry["piece"]))
            elif "fruitless" in entry:
                self.fruitless_seconds = checks.seconds(entry["fruitless"])
            else:
                own = pieces[len(pieces) - entry["pieces"] :]
                if entry.pop("digest") != digest([json.dumps(entry), *own]):
                    raise ValueError("the entry has been changed")
                pieces.clear()
                goal, report = Goal(*entry["goal"]), _report_from(entry, own)
                if is_thorough and goal.is_guided and entry["hasty"]:
                    report.hard = []
                if report.lemmas or report.hard:
                    take(goal, tuple(entry["path"]), report, count)
                count += 1

        self._file.replay(restore)
        return count


def _as_text(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _report_from(entry: dict[str, Any], pieces: list[str]) -> JobResult:
    return JobResult(
        lemmas=[
            (reply, (stones, zone, zlib.decompress(base64.b64decode(needs))))
            for reply, stones, zone, needs in entry["lemmas"]
        ],
        hard=[
            (reply, Unsolved(math.inf if cost is None else cost, moves))
            for reply, cost, moves in entry["hard"]
        ],
        steps=b"".join(map(base64.b64decode, pieces)),
        move=entry["move"],
        nodes=entry["nodes"],
        seconds=entry["seconds"],
    )
