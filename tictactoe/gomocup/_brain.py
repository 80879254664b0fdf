"""An outside engine, as a player."""

from __future__ import annotations

import contextlib
import copy
import os
import re
import shlex
import shutil
import threading
import time as clock
from collections.abc import Iterator, Mapping, Sequence
from types import NotImplementedType
from typing import Any

from .. import _checks as checks
from .._checks import show
from .._game import base_copy
from .._swap2 import rules as _swap2
from ..board import Board
from ..errors import IllegalMoveError, InvalidBoardError, TicTacToeError
from ..player import O, Player, X
from . import _commands
from ._answers import Answer, Kind
from ._game_clock import GameClock
from ._process import Process
from ._rule_numbers import NUMBERS

START_SECONDS = 30.0
RESTART_SECONDS = 1.0  # Some engines ignore RESTART, so after this a new process is started.
MAX_SECONDS = 86_400.0
SETTLE_SECONDS = 0.02  # Some engines drop a command that comes just after their move.

# The attributes that belong to one running engine, and so are left out of copies and pickles.
_RUNNING_STATE = ("_process", "_expected", "_opening", "_clock", "_answered", "_busy", "_owner")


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
    """A Gomocup engine, called with a board to get its move. It plays five in a row, by any rule.

    `command` is a list of arguments, or a text that is split as a shell would, though none is run.
    `time` is the engine's allowance for a move, and after `timeout` (by default 2 s more) it is
    killed. Its start is no part of a move, and may take `start_timeout`: by default 30 s, or
    `timeout` if that is more. `info` is sent as INFO lines, and a `timeout_match` among them is
    kept as each game's clock. The engine starts on first use, and again after a failure; `close`,
    or the end of a `with` block or of the program, ends it.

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
        start_timeout: float | None = None,
        info: Mapping[str, int | str] | None = None,
        cwd: str | os.PathLike[str] | None = None,
    ) -> None:
        self.command = _arguments(command)
        self.time = min(checks.seconds(time), MAX_SECONDS)
        self.timeout = self.time + 2 if timeout is None else checks.seconds(timeout, "timeout")
        self.start_timeout = start_timeout
        if start_timeout is not None:
            self.start_timeout = checks.seconds(start_timeout, "start_timeout")
        self.info = dict(info or {})
        for key, value in self.info.items():
            if not re.fullmatch(r"\w+ [^\r\n]+", f"{key} {value}"):
                raise ValueError(f"info must be a word and one line, not {show((key, value))}")
        self.cwd = None if cwd is None else os.fspath(cwd)
        self._begin_without_engine()

    def _begin_without_engine(self) -> None:
        self._owner = os.getpid()
        self._process: Process | None = None
        self._expected: Board | None = None  # The board as the engine has it.
        # Until BOARD follows SWAP2BOARD: the stones so far, and any move that came with taking O.
        self._opening: tuple[Board, int | None] | None = None
        self._clock: GameClock | None = None
        self._answered = 0.0
        self._busy = threading.Lock()

    def __repr__(self) -> str:
        return f"Brain({shlex.join(self.command)!r})"

    def __str__(self) -> str:
        return os.path.basename(self.command[0])

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in _RUNNING_STATE}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.start_timeout = None  # The pickles of release 0.1 do not have it.
        vars(self).update(state)
        self._begin_without_engine()

    def __enter__(self) -> Brain:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the engine, and everything that it started."""
        process, self._process, self._clock = self._process, None, None
        self._opening = None
        if process is not None:
            process.close()

    @contextlib.contextmanager
    def for_game(self, board: Board, seed: int) -> Iterator[Brain]:
        """A process and a clock of its own for one game, started before the first move is timed."""
        with copy.copy(self) as brain:
            board = _five_in_a_row(board)
            brain._set_up(board, brain._clock_for(board))
            yield brain

    def __call__(self, board: Board) -> int:
        """Return the engine's move. Raises `BrainError` if there is no legal one in time."""
        board = _five_in_a_row(board)
        if board.is_over:
            raise IllegalMoveError("there is no move to choose: the game is over")
        if board.rule == "renju":
            _commands.require_evident_colours(board)
        with self._in_use():
            return self._move(board)

    def swap2(self, board: Board) -> Player | list[int] | NotImplementedType:
        """Return the engine's decision in Swap2, or `NotImplemented` if it does not know Swap2.

        That is three cells for an empty board, a side or two cells after three moves, and a side
        after five. The move that an engine sends to take O is the answer to the next call.
        """
        board = _five_in_a_row(board)
        _swap2.check_due(board)
        with self._in_use():
            return self._decide(board)

    @contextlib.contextmanager
    def _in_use(self) -> Iterator[None]:
        """For one question. An engine that fails at it is killed."""
        if self._owner != os.getpid():
            self._begin_without_engine()  # This is a fork, and the engine is its parent's.
        with self._busy:
            try:
                clock.sleep(max(0, self._answered + SETTLE_SECONDS - clock.monotonic()))
                yield
            except BaseException:
                if (process := self._process) is not None:
                    process.kill()
                self.close()
                raise

    def _move(self, board: Board) -> int:
        if self._opening is not None and self._opening[0] == board:
            stones, move = self._opening
            if move is not None:
                self._opening = stones, None
                return move
        game_clock = self._clock_for(board)
        lines = None if self._opening else self._continuation(board)
        if lines is None:
            if not self._continues_opening(board):
                self._set_up(board, game_clock)
            lines = _commands.for_move(board)
        self._opening = None
        (move,) = self._push(board, self._ask(board, lines, game_clock, ["move", "suggestion"]))
        self._expected = game_clock.position = board
        return move

    def _decide(self, board: Board) -> Player | list[int] | NotImplementedType:
        game_clock = self._clock_for(board)
        if not self._continues_opening(board):
            self._set_up(board, game_clock)
        kinds: list[Kind] = ["move", "moves", "swap", "suggestion", "unknown"]
        answer = self._ask(board, _commands.for_swap2(board), game_clock, [*kinds, "error"])
        if answer.kind == "error":  # Rapfi wants each stone's owner, unlike the protocol.
            self._start_afresh(board, game_clock)
            answer = self._ask(board, _commands.for_swap2(board, owners=True), game_clock, kinds)
        if answer.kind == "unknown":
            self._start_afresh(board, game_clock)
            return NotImplemented  # type: ignore[no-any-return]
        before, may_choose = board.copy(), _swap2.may_choose(board)
        counts = [0, 1] * may_choose + [_swap2.stones_to_place(board)]
        if len(answer.points) not in counts:
            raise BrainError(f"{self} answered {answer.line[:200]!r}, which is no option in Swap2")
        cells = self._push(board, answer)
        self._opening = (before, cells[0]) if len(cells) == 1 else (board, None)
        self._expected, game_clock.position = board, None
        return cells if len(cells) > 1 else O if cells else X

    def _continues_opening(self, board: Board) -> bool:
        if self._opening is None:
            return False
        stones = self._opening[0]
        return board._rules is stones._rules and board.moves[: len(stones.moves)] == stones.moves

    def _clock_for(self, board: Board) -> GameClock:
        has_left_opening = self._opening is not None and not self._continues_opening(board)
        if self._clock is None or has_left_opening or not self._clock.covers(board):
            self._clock = GameClock(self.info)
        return self._clock

    def _continuation(self, board: Board) -> list[str] | None:
        if self._process is None or not board.moves:
            return None
        before = board.copy()
        row, col = board.coords(before.pop())
        return [f"TURN {col},{row}"] if before == self._expected else None

    def _set_up(self, board: Board, game_clock: GameClock) -> None:
        """Leave the engine with an empty board of this shape and rule."""
        empty, self._opening = board._empty(), None
        if not self._restart(empty):
            if (process := self._process) is not None:
                process.close()
            with game_clock.running():  # The protocol counts a start towards the game's time.
                self._start(empty)
        self._expected = empty

    def _start_afresh(self, board: Board, game_clock: GameClock) -> None:
        """After a refused SWAP2BOARD. Each of its lines may get an answer, which must all pass."""
        process = self._running_process()
        clock.sleep(SETTLE_SECONDS)
        process.answers.forget()
        process.send("RESTART")
        if process.answers.wait(["ok"], clock.monotonic() + RESTART_SECONDS):
            self._expected = board._empty()
        else:
            self._expected = None
        self._set_up(board, game_clock)

    def _restart(self, empty: Board) -> bool:
        """Whether a running engine could be given this empty board. RESTART is optional."""
        known = self._expected
        if not self._process or not known or known._rules is not empty._rules:
            return False
        try:
            if known != empty:
                self._running_process().answers.forget()
                self._ask_for_ok("RESTART", RESTART_SECONDS)
        except BrainError:
            return False
        return True

    def _start(self, empty: Board) -> None:
        try:
            process = self._process = Process(self.command, self.cwd)
        except OSError as error:
            raise BrainError(f"{self} cannot be started: {error.strerror}") from None
        is_square = empty.rows == empty.cols
        command = f"START {empty.cols}" if is_square else f"RECTSTART {empty.cols},{empty.rows}"
        self._ask_for_ok(command, self.start_timeout or max(START_SECONDS, self.timeout))
        usual = {"timeout_turn": round(1000 * self.time), "timeout_match": 0}
        info = {**usual, "rule": NUMBERS[empty.rule], **self.info}
        process.send(*(f"INFO {key} {value}" for key, value in info.items()))

    def _ask_for_ok(self, command: str, seconds: float) -> None:
        process = self._running_process()
        process.send(command)
        deadline = clock.monotonic() + min(seconds, MAX_SECONDS)
        lateness = f"gave no answer within {seconds:g} s to {command}"
        answer = self._await(process, ["ok", "unknown"], deadline, lateness)
        if answer.kind == "unknown":
            raise BrainError(f"{self} answered {answer.line[:200]!r}")

    def _ask(
        self, board: Board, lines: list[str], game_clock: GameClock, kinds: list[Kind]
    ) -> Answer:
        """Unless it is among `kinds`, UNKNOWN is passed over: it may be about an INFO line."""
        seconds, lateness = self.timeout, f"gave no answer within {self.timeout:g} s"
        if game_clock.seconds_until_loss < seconds:
            seconds = game_clock.seconds_until_loss
            lateness = f"ran out of its {game_clock.allowance:g} s for the game"
        if seconds <= 0:
            raise BrainError(f"{self} {lateness}")
        deadline = clock.monotonic() + min(seconds, MAX_SECONDS)
        process = self._running_process()
        process.answers.forget()
        with game_clock.running():
            process.send(f"INFO time_left {game_clock.time_left_ms}", *lines)
            answer = self._await(process, kinds, deadline, lateness)
            if answer.kind == "suggestion":
                self._push(board.copy(), answer)
                process.send("PLAY {},{}".format(*answer.points[0]))
                answer = self._await(process, ["move"], deadline, lateness)
        self._answered = clock.monotonic()
        return answer

    def _running_process(self) -> Process:
        process = self._process
        if process is None:
            raise BrainError(f"{self} was closed")
        return process

    def _await(self, process: Process, kinds: list[Kind], deadline: float, lateness: str) -> Answer:
        """The first answer of these kinds. Else ERROR, the engine's end or the deadline raises."""
        answer = process.answers.wait([*kinds, "error", "end of output"], deadline)
        if answer is None:
            raise BrainError(f"{self} {lateness}")
        if answer.kind == "end of output":
            raise BrainError(f"{self} ended without an answer")
        if answer.kind not in kinds:
            raise BrainError(f"{self} answered {answer.line[:200]!r}")
        return answer

    def _push(self, board: Board, answer: Answer) -> list[int]:
        """Play the answer's moves, and return their cells."""
        cells = []
        for x, y in answer.points:
            if not (0 <= x < board.cols and 0 <= y < board.rows) or board[y, x] is not None:
                raise BrainError(f"{self} played {x},{y}, which is taken or off the board")
            try:
                board.push((y, x))
            except IllegalMoveError as error:
                raise BrainError(f"{self} played {x},{y}: {error}") from None
            cells.append(board.moves[-1])
        return cells


def _arguments(command: Any) -> list[str]:
    if isinstance(command, os.PathLike) or (isinstance(command, str) and os.path.isfile(command)):
        command = [command]
    elif isinstance(command, str):
        command = _words_of(command)
    if not isinstance(command, (list, tuple)):
        raise TypeError(f"command must be a string or a list of arguments, not {show(command)}")
    arguments = [os.fsdecode(argument) for argument in command]
    if not arguments:
        raise ValueError("command is empty: expected an engine's program")
    program = shutil.which(arguments[0]) or shutil.which(os.path.abspath(arguments[0]))
    if program is None:
        raise FileNotFoundError(f"{arguments[0]!r} is not a program that can be run")
    return [os.path.abspath(program), *arguments[1:]]


def _words_of(command: str) -> list[str]:
    """As a POSIX shell splits them, except that on Windows a backslash is part of a path."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if os.name == "nt":
        words.escape = ""
    return list(words)


def _five_in_a_row(board: Board) -> Board:
    board = base_copy(board, "a Gomocup engine", checks.RULES)
    if board.k != 5:
        raise InvalidBoardError(f"a Gomocup engine plays five in a row, not k={board.k}")
    return board
