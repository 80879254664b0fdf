"""An outside solver, which reads a position a line and answers a line."""

from __future__ import annotations

import contextlib
import os
import queue
import re
import shlex
import threading
import time
from collections.abc import Sequence
from typing import Any

from .. import _checks as checks
from .._checks import show
from .._game import base_copy
from .._jobs import players
from ..board import Board
from ..errors import InvalidBoardError, TicTacToeError
from ..gomocup._brain import _arguments
from ..results import Solution, winner_of
from ._child import Child
from ._claim import Claim, failed, late, read_answer

START_SECONDS = 10.0
SETTLE_SECONDS = 0.02  # After a first answer, to see whether the program says more than it should.
FIELDS = ("value", "plies", "nodes", "move")

_NUMBER = re.compile(r"([-+]?[0-9]{1,19})(\.0{1,2}|\.0{4,})?")  # But 1.000 may be a thousand.


class ProgramError(TicTacToeError):
    """An outside solver did not start, died, gave up or answered nonsense.

    >>> import sys
    >>> try:
    ...     Program([sys.executable, "-c", "input(); print('?')"])(Board())
    ... except ProgramError as error:
    ...     print(str(error).endswith("gave up"))
    True
    """


class Program:
    """A solver in any language. It reads `K GRID TURN`, and answers `VALUE [PLIES NODES MOVE]`.

    Under the exact rule or renju the line that it reads has a fourth word, `exact` or `renju`.

    `command` is a list of arguments, or a text that is split as a shell would, though none is run.
    The program starts on first use, and again after a failure. Until it reads its first line it is
    not timed, and for that it has `start_timeout` seconds. `close`, or the end of a `with` block,
    of `grade_solver` or of this process, ends it and all that it has started.

    >>> import sys
    >>> with Program([sys.executable, "-c", "input(); print('0 - 12 b2')"]) as program:
    ...     solution = program(Board())
    >>> solution.value, solution.move, solution.nodes
    (0, 4, 12)
    """

    def __init__(
        self,
        command: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
        *,
        start_timeout: float = START_SECONDS,
        cwd: str | os.PathLike[str] | None = None,
    ) -> None:
        self.command = _arguments(command)
        self.start_timeout = checks.seconds(start_timeout, "start_timeout")
        self.cwd = None if cwd is None else os.fspath(cwd)
        self._begin_without_children()

    def _begin_without_children(self) -> None:
        self._owner = os.getpid()
        self._children: set[Child] = set()  # One for each thread that asks at the same time.
        self._idle: list[Child] = []
        self._has_started = self._never_starts = False

    def __repr__(self) -> str:
        return f"Program({shlex.join(self.command)!r})"

    def __str__(self) -> str:
        return os.path.basename(self.command[0])

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._begin_without_children()

    def __enter__(self) -> Program:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the program, and everything that it started."""
        children = list(self._children) if self._owner == os.getpid() else []
        self._begin_without_children()
        with contextlib.ExitStack() as stack:
            for child in children:
                stack.callback(child.close)

    def __call__(self, board: Board) -> Solution:
        """Return the program's answer, with 0 nodes if it names none. Raises `ProgramError`."""
        board = base_copy(board, "an outside solver", checks.RULES)
        if board.is_over:
            raise InvalidBoardError("the game is over: there is nothing to solve")
        claim = self._ask(board, None)
        if claim.value is None:
            raise ProgramError(f"{self} {claim.fault}")
        winner = winner_of(claim.value, board.turn)
        nodes = claim.nodes or 0
        return Solution(claim.value, winner, claim.move, claim.plies, nodes, claim.seconds)

    def _ask(self, board: Board, limit: float | None) -> Claim:
        if self._owner != os.getpid():
            self._begin_without_children()  # This is a fork, and the children are its parent's.
        children = self._children
        while children is self._children:
            try:
                child = self._idle.pop()
            except IndexError:
                if self._never_starts:  # To wait again for each case would take hours.
                    return self._not_started()
                try:
                    child = Child(self.command, self.cwd)
                except OSError as error:
                    return failed("crashed", f"could not be started: {error.strerror}")
                children.add(child)
            claim = None
            try:
                claim = self._converse(child, board, limit)
            finally:
                is_sound = claim is not None and claim.failure in (None, "gave up")
                if is_sound and children is self._children:
                    self._idle.append(child)
                else:
                    children.discard(child)
                    child.kill()
            if claim is not None:
                return claim
        return failed("crashed", "was closed by another thread")

    def _converse(self, child: Child, board: Board, limit: float | None) -> Claim | None:
        """`None` if the child has ended or babbled since its last answer: a new one must try."""
        is_fresh, child.is_fresh = child.is_fresh, False
        if not is_fresh and not child.lines.empty():
            return None
        started = time.perf_counter()
        if not child.send(question(board)) and not is_fresh:
            return None
        if is_fresh:
            if not child.wait_until_it_reads(self.start_timeout):
                self._never_starts = not self._has_started
                return self._not_started()
            self._has_started, started = True, time.perf_counter()
        try:
            line, came = child.lines.get(timeout=limit and min(limit, threading.TIMEOUT_MAX))
        except queue.Empty:
            return late(limit or 0)
        seconds, is_unread = max(came - started, 0), child.has_unread_line()
        if is_unread and not is_fresh:
            return None
        if line is None:
            words = child.last_words()[: players.LONGEST_MESSAGE]
            return failed("crashed", f"ended without an answer{words and ': '}{words}", seconds)
        if is_unread:
            return failed("nonsense", f"wrote {show(line)} before it had read a position", seconds)
        if limit is not None and seconds > limit:
            return late(limit)
        claim = read_line(line, board, seconds)
        with contextlib.suppress(queue.Empty):
            more, _ = child.lines.get(is_fresh, SETTLE_SECONDS)
            if more is None:
                child.lines.put((None, came))  # It may end after an answer, and is then restarted.
            elif claim.failure != "nonsense":
                return failed("nonsense", f"answered with a second line, {show(more)}", seconds)
        return claim

    def _not_started(self) -> Claim:
        return failed("crashed", f"did not read a position within {self.start_timeout:g} s")


def question(board: Board) -> str:
    """Freestyle is not named, so a solver that knows no other rule reads three words."""
    line = f"{board.k} {board.to_string().split()[0].rstrip('/')} {board.turn}"
    return line if board.rule == "freestyle" else f"{line} {board.rule}"


def read_line(line: str, board: Board, seconds: float) -> Claim:
    words = line.split()
    if words[0] == "?":
        return failed("gave up", "gave up", seconds)
    if len(words) > len(FIELDS) or words[0] == "-":
        fault = f"answered nonsense: expected VALUE [PLIES NODES MOVE], not {show(line)}"
        return failed("nonsense", fault, seconds)
    answer = {
        field: int(number[1]) if (number := _NUMBER.fullmatch(word)) else word
        for field, word in zip(FIELDS, words, strict=False)
        if word != "-"
    }
    return read_answer(answer, board, seconds)
