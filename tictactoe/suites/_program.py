"""An outside solver, which reads one position per line and answers each with a line."""

from __future__ import annotations

import contextlib
import math
import os
import re
import shlex
import time
from collections.abc import Mapping
from typing import Any

from .. import _checks as checks
from .._checks import show
from .._game import base_copy
from .._jobs.environment import checked_env, hide_values
from .._jobs.grading import Claim, OutsideSolver, failed, late, read_answer
from .._jobs.process import Command, Line, LineProcess, split_command
from ..board import Board
from ..errors import InvalidBoardError, TicTacToeError
from ..results import Solution, winner_of

START_SECONDS = 10.0
START_POLL_SECONDS = 0.0001  # Between checks on whether a new process has read its first line.
SECOND_LINE_SECONDS = 0.02  # How long a new process is watched for a line after its answer.
FIELDS = ("value", "plies", "nodes", "move")

# A whole number, perhaps written as 1.0. Three zeros are refused, since 1.000 may be a thousand.
_NUMBER = re.compile(r"([-+]?[0-9]{1,19})(\.0{1,2}|\.0{4,})?")


class ProgramError(TicTacToeError):
    """An outside solver did not start, died, gave up or answered nonsense.

    >>> import sys
    >>> try:
    ...     Program([sys.executable, "-c", "input(); print('?')"])(Board())
    ... except ProgramError as error:
    ...     print(str(error).endswith("gave up"))
    True
    """


class Program(OutsideSolver):
    """A solver in any language. It reads `K GRID TURN`, and answers `VALUE [PLIES NODES MOVE]`.

    Under the exact rule or renju the line that it reads has a fourth word, `exact` or `renju`.

    `command` is a list of arguments, or a string that is split as a shell would; no shell is run.
    The program gets only the environment variables that programs need to start, and those in `env`.
    It starts on first use, and again after a failure. On Linux it is not timed until it reads its
    first line, for which it has `start_timeout` seconds. It and its descendants are ended by
    `close`, and at the end of a `with` block, of `grade_solver` or of this process.

    >>> import sys
    >>> with Program([sys.executable, "-c", "input(); print('0 - 12 b2')"]) as program:
    ...     solution = program(Board())
    >>> solution.value, solution.move, solution.nodes
    (0, 4, 12)
    """

    def __init__(
        self,
        command: Command,
        *,
        start_timeout: float = START_SECONDS,
        cwd: str | os.PathLike[str] | None = None,
        env: Mapping[str, str] | None = None,
    ) -> None:
        self.command = split_command(command)
        self.start_timeout = checks.seconds(start_timeout, "start_timeout")
        self.cwd = None if cwd is None else os.fspath(cwd)
        self.env = checked_env(env)
        self._forget_processes()

    def _forget_processes(self) -> None:
        self._owner = os.getpid()
        self._processes: set[LineProcess] = set()  # One for each thread that asks at once.
        self._idle: list[LineProcess] = []  # Those of them that have answered their last question.
        self._has_started = self._never_starts = False

    def __repr__(self) -> str:
        return f"Program({shlex.join(self.command)!r})"

    def __str__(self) -> str:
        return os.path.basename(self.command[0])

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.env = {}  # The pickles of release 0.2 do not have it.
        vars(self).update(state)
        self._forget_processes()

    def __enter__(self) -> Program:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the program, and everything that it started."""
        processes = list(self._processes) if self._owner == os.getpid() else []
        self._forget_processes()
        with contextlib.ExitStack() as stack:
            for process in processes:
                stack.callback(process.close)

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
        """Return the program's answer, or its failure to give one within `limit` seconds."""
        if self._owner != os.getpid():
            self._forget_processes()  # This is a fork, and the processes are its parent's.
        processes = self._processes  # `close` replaces the set.
        while processes is self._processes:
            try:
                process, is_new = self._idle.pop(), False
            except IndexError:
                if self._never_starts:  # Waiting again for each case could take hours.
                    return self._not_started()
                try:
                    process = LineProcess(self.command, kind_of=_kind, cwd=self.cwd, env=self.env)
                except OSError as error:
                    return failed("crashed", f"could not be started: {error.strerror}")
                processes.add(process)
                is_new = True
            claim = None
            try:
                claim = (self._ask_new if is_new else self._ask_again)(process, board, limit)
            finally:
                # After an exception or a failure, the process might still answer this question.
                has_answered = claim is not None and claim.failure in (None, "gave up")
                if has_answered and processes is self._processes:
                    self._idle.append(process)
                else:
                    processes.discard(process)
                    process.kill()
            if claim is not None:
                return claim
        return failed("crashed", "was closed by another thread")

    def _ask_new(self, process: LineProcess, board: Board, limit: float | None) -> Claim:
        """Ask a process its first question. Its start-up is not timed."""
        try:
            started = _send_first(process, board, time.perf_counter() + self.start_timeout)
        except TimeoutError:
            self._never_starts = not self._has_started
            return self._not_started()
        self._has_started = True
        try:
            line = process.read_line(started + (limit or math.inf))
        except TimeoutError:
            return late(limit or 0)
        except EOFError:
            return _ended(process, started)
        if _has_unread_question(process):
            fault = f"wrote {show(process.quote(line.text))} before it had read a position"
            return failed("nonsense", fault)
        return _claim_from(process, line, board, started, limit, SECOND_LINE_SECONDS)

    def _ask_again(self, process: LineProcess, board: Board, limit: float | None) -> Claim | None:
        """Ask a process that has answered before.

        Return `None` if it has ended or written more since then, which is no fault of this case.
        """
        if process.has_output():
            return None
        try:
            started = process.send(f"{question(board)}\n", time.perf_counter() + self.start_timeout)
        except (BrokenPipeError, TimeoutError):
            return None
        try:
            line = process.read_line(started + (limit or math.inf))
        except TimeoutError:
            return late(limit or 0)
        except EOFError:
            return None if _has_unread_question(process) else _ended(process, started)
        if _has_unread_question(process):
            return None
        return _claim_from(process, line, board, started, limit, 0)

    def _not_started(self) -> Claim:
        return failed("crashed", f"did not read a position within {self.start_timeout:g} s")


def _kind(line: str) -> str | None:
    return None if line.startswith("#") else "answer"


def _has_unread_question(process: LineProcess) -> bool:
    # A program that reads word by word may leave the line feed for later.
    return process.unread_input() > 1


def _send_first(process: LineProcess, board: Board, deadline: float) -> float:
    """Send a new process its question, and wait until it reads, writes or ends.

    Return the last time at which the question was known to be unread. The program cannot have
    begun to solve before then, so a time measured from there is never too short.
    """
    unread_at = time.perf_counter()
    with contextlib.suppress(BrokenPipeError):  # It has ended, as `read_line` will report.
        unread_at = process.send(f"{question(board)}\n", deadline)
    while True:
        now = time.perf_counter()  # Before the check, since the program may read just after it.
        if not _has_unread_question(process) or process.has_output():
            return unread_at
        if now > deadline:
            raise TimeoutError
        unread_at = now
        time.sleep(START_POLL_SECONDS)


def _ended(process: LineProcess, started: float) -> Claim:
    seconds = time.perf_counter() - started
    cause = process.stderr_tail()
    fault = f"ended without an answer: {cause}" if cause else "ended without an answer"
    return failed("crashed", fault, seconds)


def _claim_from(
    process: LineProcess,
    line: Line,
    board: Board,
    started: float,
    limit: float | None,
    watch_seconds: float,
) -> Claim:
    """Read an answer. It is nonsense if a second line follows within `watch_seconds`."""
    seconds = max(line.arrived_at - started, 0)
    if limit is not None and seconds > limit:
        return late(limit)
    claim = parse_answer(line.text, board, seconds)
    if claim.failure == "nonsense":
        if hide_values(line.text, process.env) != line.text:  # The fault might show that value.
            fault = f"answered nonsense: {show(process.quote(line.text))}"
            return failed("nonsense", fault, seconds)
        return claim
    try:
        second = process.read_line(time.perf_counter() + watch_seconds)
    except (TimeoutError, EOFError):  # A program may end after an answer, and is then restarted.
        return claim
    fault = f"answered with a second line, {show(process.quote(second.text))}"
    return failed("nonsense", fault, seconds)


def question(board: Board) -> str:
    """Return the line for a position. It names no rule for freestyle, and so has three words."""
    line = f"{board.k} {board.to_string().split()[0].rstrip('/')} {board.turn}"
    return line if board.rule == "freestyle" else f"{line} {board.rule}"


def parse_answer(line: str, board: Board, seconds: float) -> Claim:
    words = line.split() or [line]  # It may be all white space, such as a form feed.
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
