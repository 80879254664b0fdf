"""An outside engine, as a player."""

from __future__ import annotations

import contextlib
import copy
import os
import queue
import re
import shlex
import shutil
import threading
import time as clock
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from .._game import base_copy
from .._run import checks
from .._run.checks import show
from ..board import Board
from ..errors import IllegalMoveError, InvalidBoardError, TicTacToeError
from ._process import Process

START_SECONDS = 10.0
MAX_SECONDS = 86_400.0
UNLIMITED_MS = 2**31 - 1
SETTLE_SECONDS = 0.02  # Some engines drop a command that comes just after their move.

_MOVE = re.compile(r"(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})\Z")
_ANSWER = re.compile(rf"OK\b|ERROR\b|UNKNOWN\b|{_MOVE.pattern}", re.IGNORECASE)


class BrainError(TicTacToeError):
    """An outside engine did not start, died, refused, or gave no move in time.

    >>> import sys
    >>> try:
    ...     Brain([sys.executable, "-c", "pass"], timeout=30)(Board(15))
    ... except BrainError as error:
    ...     print("ended" in str(error))
    True
    """


class Brain:
    """A Gomocup engine, called with a board to get its move. It plays five in a row only.

    `command` is a list of arguments, or a text that is split as a shell would, though none is run.
    `time` is the engine's allowance for a move, and after `timeout` (by default 2 s more) it is
    killed. `info` is sent as INFO lines. The engine starts on first use, and again after a failure;
    `close`, or the end of a `with` block or of the program, ends it.

    >>> import sys
    >>> with Brain([sys.executable, "-m", "tictactoe.gomocup"], time=0.1, timeout=30) as brain:
    ...     brain(Board(15))
    112
    """

    def __init__(
        self,
        command: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
        *,
        time: float = 1.0,
        timeout: float | None = None,
        info: Mapping[str, int | str] | None = None,
        cwd: str | os.PathLike[str] | None = None,
    ) -> None:
        self._process: Process | None = None
        self.command = _arguments(command)
        self.time = min(checks.seconds(time), MAX_SECONDS)
        self.timeout = self.time + 2 if timeout is None else checks.seconds(timeout, "timeout")
        self.info = dict(info or {})
        for key, value in self.info.items():
            if not re.fullmatch(r"\w+ [^\r\n]+", f"{key} {value}"):
                raise ValueError(f"info must be a word and one line, not {show((key, value))}")
        self.cwd = None if cwd is None else os.fspath(cwd)
        self._expected: Board | None = None  # The board as the engine has it.
        self._answered = 0.0
        self._busy = threading.Lock()

    def __repr__(self) -> str:
        return f"Brain({shlex.join(self.command)!r})"

    def __str__(self) -> str:
        return os.path.basename(self.command[0])

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_process": None, "_expected": None, "_busy": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _busy=threading.Lock(), _answered=0.0)

    def __enter__(self) -> Brain:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the engine, and everything that it started."""
        process, self._process = self._process, None
        if process is not None:
            process.close()

    @contextlib.contextmanager
    def for_game(self, board: Board, seed: int) -> Iterator[Brain]:
        """A process of its own for one game, started before the clock runs."""
        with copy.copy(self) as brain:
            brain._set_up(_five_in_a_row(board))
            yield brain

    def __call__(self, board: Board) -> int:
        """Return the engine's move. Raises `BrainError` if there is no legal one in time."""
        board = _five_in_a_row(board)
        if board.is_over:
            raise IllegalMoveError("there is no move to choose: the game is over")
        with self._busy:
            try:
                return self._move(board)
            except BaseException:
                process, self._process = self._process, None
                if process is not None:
                    process.kill()
                raise

    def _move(self, board: Board) -> int:
        clock.sleep(max(0, self._answered + SETTLE_SECONDS - clock.monotonic()))
        lines = self._continuation(board)
        if lines is None:
            self._set_up(board)
            lines = _describe(board)
        answer = self._ask([f"INFO time_left {UNLIMITED_MS}", *lines], self.timeout, _MOVE)
        self._answered = clock.monotonic()
        x, y = map(int, answer.split(","))
        if not board.is_legal((y, x)):
            raise BrainError(f"{self} played {x},{y}, which is taken or off the board")
        board.push((y, x))
        self._expected = board
        return board.moves[-1]

    def _continuation(self, board: Board) -> list[str] | None:
        if self._process is None or not board.moves:
            return None
        before = board.copy()
        row, col = board.coords(before.pop())
        return [f"TURN {col},{row}"] if before == self._expected else None

    def _set_up(self, board: Board) -> None:
        """Leave the engine with an empty board of this shape."""
        empty, known, done = Board(board.rows, board.cols, 5), self._expected, re.compile("(?i)OK")
        if self._process and known and (known.rows, known.cols) == (board.rows, board.cols):
            with contextlib.suppress(BrainError):  # RESTART is optional.
                if known != empty:
                    self._ask(["RESTART"], min(self.timeout, 1), done)
                self._expected = empty
                return
        self.close()
        try:
            self._process = Process(self.command, _ANSWER, self.cwd)
        except OSError as error:
            raise BrainError(f"{self} cannot be started: {error.strerror}") from None
        square = board.rows == board.cols
        start = f"START {board.cols}" if square else f"RECTSTART {board.cols},{board.rows}"
        self._ask([start], min(START_SECONDS, 2 * self.timeout + 1), done)
        info = {"timeout_turn": round(1000 * self.time), "timeout_match": 0, "rule": 0, **self.info}
        self._process.send(*(f"INFO {key} {value}" for key, value in info.items()))
        self._expected = empty

    def _ask(self, lines: list[str], seconds: float, wanted: re.Pattern[str]) -> str:
        process = self._process
        if process is None:
            raise BrainError(f"{self} was closed")
        deadline, stale = clock.monotonic() + min(seconds, MAX_SECONDS), process.lines.qsize()
        if any(process.lines.get() is None for _ in range(stale)):
            raise BrainError(f"{self} has ended")
        process.send(*lines)
        while (left := deadline - clock.monotonic()) > 0:
            try:
                line = process.lines.get(timeout=left)
            except queue.Empty:
                break
            if line is None:
                raise BrainError(f"{self} ended without an answer")
            if wanted.match(line):
                return line
            # UNKNOWN to a request for a move may be about an INFO line, so the move may yet come.
            if line.upper().startswith("ERROR" if wanted is _MOVE else ("ERROR", "UNKNOWN")):
                raise BrainError(f"{self} answered {line[:200]!r}")
        raise BrainError(f"{self} gave no answer within {seconds:g} s")


def _arguments(command: Any) -> list[str]:
    if isinstance(command, os.PathLike) or (isinstance(command, str) and os.path.isfile(command)):
        command = [command]
    elif isinstance(command, str):
        command = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    if not isinstance(command, (list, tuple)):
        raise TypeError(f"command must be a string or a list of arguments, not {show(command)}")
    arguments = [os.fsdecode(argument) for argument in command]
    if not arguments:
        raise ValueError("command is empty: expected an engine's program")
    program = shutil.which(arguments[0]) or shutil.which(os.path.abspath(arguments[0]))
    if program is None:
        raise FileNotFoundError(f"{arguments[0]!r} is not a program that can be run")
    return [os.path.abspath(program), *arguments[1:]]


def _five_in_a_row(board: Board) -> Board:
    board = base_copy(board, "a Gomocup engine", "freestyle")
    if board.k != 5:
        raise InvalidBoardError(f"a Gomocup engine plays five in a row, not k={board.k}")
    return board


def _describe(board: Board) -> list[str]:
    """The stones in an order that they could have been played in."""
    played = set(board.moves)
    cells = [cell for cell in range(board.rows * board.cols) if cell not in played]
    cells = [*cells, *board.moves][::-1]
    theirs = [cell for cell in cells if board[cell] is board.turn.opponent]
    own = [cell for cell in cells if board[cell] is board.turn]
    latest_first = [cell for pair in zip_longest(theirs, own) for cell in pair if cell is not None]
    stones = [
        f"{cell % board.cols},{cell // board.cols},{1 if board[cell] is board.turn else 2}"
        for cell in reversed(latest_first)
    ]
    return ["BOARD", *stones, "DONE"] if stones else ["BEGIN"]
