"""An outside engine, as a player."""

from __future__ import annotations

import contextlib
import copy
import math
import os
import re
import shlex
import threading
import time as clock
from collections.abc import Callable, Iterator, Mapping
from types import NotImplementedType
from typing import Any, TypeVar

from .. import _checks as checks
from .._checks import show
from .._game import base_copy, unfinished_copy
from .._jobs.environment import checked_env
from .._jobs.process import Command, Line, LineProcess, split_command
from .._jobs.process_group import WAIT_SLICE_SECONDS
from .._swap2 import rules as _swap2
from ..board import Board
from ..errors import IllegalMoveError, InvalidBoardError, TicTacToeError
from ..player import O, Player, X
from ._protocol import (
    RULE_NUMBERS,
    kind_of_answer,
    points_in,
    position_lines,
    require_evident_colours,
    swap2_lines,
)

_WHAT = "a Gomocup engine"  # In messages.

Result = TypeVar("Result")

START_SECONDS = 30.0
RESTART_SECONDS = 1.0  # Some engines ignore RESTART, so after this a new process is started.
MAX_SECONDS = 86_400.0
SETTLE_SECONDS = 0.02  # Some engines drop a command that comes just after their move.
UNLIMITED_MS = 2**31 - 1
GRACE_SECONDS = 1.0  # An engine may overrun by this much, as Gomocup's own judge allows.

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

    `command` is a list of arguments, or a string that is split as a shell would; no shell is run.
    The engine gets only the environment variables that programs need to start, and those in `env`.

    `time` is the engine's allowance for a move, and after `timeout` (by default 2 s more) it is
    killed. Its start is no part of a move, and may take `start_timeout`: by default 30 s, or
    `timeout` if that is more. `info` is sent as INFO lines, and a `timeout_match` among them is
    enforced as each game's clock. The engine starts on first use, and again after a failure. It is
    ended by `close`, and at the end of a `with` block or of this process.

    >>> import sys
    >>> with Brain([sys.executable, "-m", "tictactoe.gomocup"], time=0.1, timeout=30) as brain:
    ...     brain(Board(15))
    112
    """

    def __init__(
        self,
        command: Command,
        *,
        time: float = 1.0,
        timeout: float | None = None,
        start_timeout: float | None = None,
        info: Mapping[str, int | str] | None = None,
        cwd: str | os.PathLike[str] | None = None,
        env: Mapping[str, str] | None = None,
    ) -> None:
        self.command = split_command(command)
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
        self.env = checked_env(env)
        self._begin_without_engine()

    def _begin_without_engine(self) -> None:
        self._owner = os.getpid()
        self._process: LineProcess | None = None
        self._expected: Board | None = None  # The board as the engine has it.
        # Until BOARD follows SWAP2BOARD: the stones so far, and any move that came with taking O.
        self._opening: tuple[Board, int | None] | None = None
        self._clock: GameClock | None = None
        self._answered = 0.0
        self._busy = threading.RLock()  # Unlike a plain lock, only its holder can release it.

    def __repr__(self) -> str:
        return f"Brain({shlex.join(self.command)!r})"

    def __str__(self) -> str:
        return os.path.basename(self.command[0])

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in _RUNNING_STATE}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.start_timeout, self.env = None, {}  # Older pickles lack these.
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
            board = _five_in_a_row(base_copy(board, _WHAT, checks.RULES))
            brain._set_up(board, brain._clock_for(board))
            yield brain

    def __call__(self, board: Board) -> int:
        """Return the engine's move. Raises `BrainError` if there is no legal one in time."""
        board = _five_in_a_row(unfinished_copy(board, _WHAT, checks.RULES))
        if board.rule == "renju":
            require_evident_colours(board)
        return self._exclusively(self._move, board)

    def swap2(self, board: Board) -> Player | list[int] | NotImplementedType:
        """Return the engine's decision in Swap2, or `NotImplemented` if it does not know Swap2.

        That is three cells for an empty board, a side or two cells after three moves, and a side
        after five. The move that an engine sends to take O is the answer to the next call.
        """
        board = _five_in_a_row(base_copy(board, _WHAT, checks.RULES))
        _swap2.check_due(board)
        return self._exclusively(self._decide, board)

    def _exclusively(self, ask: Callable[[Board], Result], board: Board) -> Result:
        """Return `ask(board)`, while any other thread waits for its turn."""
        if self._owner != os.getpid():
            self._begin_without_engine()  # This is a fork, and the engine is its parent's.
        try:
            while not self._busy.acquire(timeout=WAIT_SLICE_SECONDS):
                pass
            return self._ask_or_kill(ask, board)
        finally:
            # A time limit's exception can arrive at any call: just before or after `acquire`, and
            # also within `contextlib.suppress`, where it would leave the lock held.
            try:  # noqa: SIM105
                self._busy.release()
            except RuntimeError:
                pass

    def _ask_or_kill(self, ask: Callable[[Board], Result], board: Board) -> Result:
        """Return `ask(board)`. On any exception kill the engine, whose answer might still come."""
        try:
            clock.sleep(max(0, self._answered + SETTLE_SECONDS - clock.perf_counter()))
            return ask(board)
        except BaseException:
            process, self._process, self._clock, self._opening = self._process, None, None, None
            if process is not None:
                process.kill()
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
            lines = position_lines(board)
        self._opening = None
        (move,) = self._push(board, self._ask(board, lines, game_clock, ["move", "suggestion"]))
        self._expected = game_clock.position = board
        return move

    def _decide(self, board: Board) -> Player | list[int] | NotImplementedType:
        game_clock = self._clock_for(board)
        if not self._continues_opening(board):
            self._set_up(board, game_clock)
        kinds = ["move", "moves", "swap", "suggestion", "unknown"]
        answer = self._ask(board, swap2_lines(board), game_clock, [*kinds, "error"])
        if answer.kind == "error":  # Rapfi wants each stone's owner, unlike the protocol.
            self._start_afresh(board, game_clock)
            answer = self._ask(board, swap2_lines(board, owners=True), game_clock, kinds)
        if answer.kind == "unknown":
            self._start_afresh(board, game_clock)
            return NotImplemented  # type: ignore[no-any-return]
        before, may_choose = board.copy(), _swap2.may_choose(board)
        counts = [_swap2.stones_to_place(board)]
        if may_choose:
            counts += [0, 1]  # SWAP takes X, and one move takes O.
        if len(points_in(answer.text)) not in counts:
            raise BrainError(f"{self._answered_with(answer)}, which is no option in Swap2")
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
        """Empty the board after a refused SWAP2BOARD, each line of which may get an answer."""
        clock.sleep(SETTLE_SECONDS)
        self._running_process().discard_output()
        deadline = clock.perf_counter() + RESTART_SECONDS
        try:
            self._exchange(["RESTART"], ["ok"], deadline)
            self._expected = board._empty()
        except (TimeoutError, EOFError):
            self._expected = None
        self._set_up(board, game_clock)

    def _restart(self, empty: Board) -> bool:
        """Try to empty a running engine's board, and say if that worked. RESTART is optional."""
        known = self._expected
        if not self._process or not known or known._rules is not empty._rules:
            return False
        try:
            if known != empty:
                self._running_process().discard_output()
                self._ask_for_ok("RESTART", RESTART_SECONDS)
        except BrainError:
            return False
        return True

    def _start(self, empty: Board) -> None:
        try:
            self._process = LineProcess(
                self.command, kind_of=kind_of_answer, cwd=self.cwd, env=self.env, farewell="END\r\n"
            )
        except OSError as error:
            raise BrainError(f"{self} cannot be started: {error.strerror}") from None
        is_square = empty.rows == empty.cols
        command = f"START {empty.cols}" if is_square else f"RECTSTART {empty.cols},{empty.rows}"
        seconds = self.start_timeout or max(START_SECONDS, self.timeout)
        self._ask_for_ok(command, seconds)
        defaults = {"timeout_turn": round(1000 * self.time), "timeout_match": 0}
        info = {**defaults, "rule": RULE_NUMBERS[empty.rule], **self.info}
        lines = [f"INFO {key} {value}" for key, value in info.items()]
        try:
            self._send(lines, clock.perf_counter() + seconds)
        except TimeoutError:
            raise BrainError(f"{self} did not read its INFO lines within {seconds:g} s") from None

    def _ask_for_ok(self, command: str, seconds: float) -> None:
        deadline = clock.perf_counter() + min(seconds, MAX_SECONDS)
        lateness = f"gave no answer within {seconds:g} s to {command}"
        answer = self._request([command], ["ok", "unknown"], deadline, lateness)
        if answer.kind == "unknown":
            raise BrainError(self._answered_with(answer))

    def _ask(self, board: Board, lines: list[str], game_clock: GameClock, kinds: list[str]) -> Line:
        """Send `lines` on the game's clock, and return the answer.

        UNKNOWN is ignored unless it is among `kinds`, since it may be about an INFO line.
        """
        seconds, lateness = self.timeout, f"gave no answer within {self.timeout:g} s"
        if game_clock.seconds_until_loss < seconds:
            seconds = game_clock.seconds_until_loss
            lateness = f"ran out of its {game_clock.allowance:g} s for the game"
        if seconds <= 0:
            raise BrainError(f"{self} {lateness}")
        deadline = clock.perf_counter() + min(seconds, MAX_SECONDS)
        self._running_process().discard_output()  # Nothing said so far can answer this request.
        with game_clock.running():
            lines = [f"INFO time_left {game_clock.time_left_ms}", *lines]
            answer = self._request(lines, kinds, deadline, lateness)
            if answer.kind == "suggestion":
                self._push(board.copy(), answer)
                play = "PLAY {},{}".format(*points_in(answer.text)[0])
                answer = self._request([play], ["move"], deadline, lateness)
        self._answered = clock.perf_counter()
        return answer

    def _request(self, lines: list[str], kinds: list[str], deadline: float, lateness: str) -> Line:
        """Call `_exchange`, and raise `BrainError` for lateness, the engine's end or an ERROR."""
        try:
            answer = self._exchange(lines, [*kinds, "error"], deadline)
        except TimeoutError:
            raise BrainError(f"{self} {lateness}") from None
        except EOFError:
            fault, cause = f"{self} ended without an answer", self._running_process().stderr_tail()
            raise BrainError(f"{fault}: {cause}" if cause else fault) from None
        if answer.kind not in kinds:
            raise BrainError(self._answered_with(answer))
        return answer

    def _exchange(self, lines: list[str], kinds: list[str], deadline: float) -> Line:
        """Send `lines`, and return the first answer whose kind is among `kinds`."""
        process = self._running_process()
        self._send(lines, deadline)
        while (answer := process.read_line(deadline)).kind not in kinds:
            if answer.arrived_at > deadline:  # Other answers may keep coming for ever.
                raise TimeoutError
        return answer

    def _send(self, lines: list[str], deadline: float) -> None:
        with contextlib.suppress(BrokenPipeError):  # It has ended, and its output may say why.
            self._running_process().send("".join(f"{line}\r\n" for line in lines), deadline)

    def _running_process(self) -> LineProcess:
        process = self._process
        if process is None:
            raise BrainError(f"{self} was closed")
        return process

    def _answered_with(self, answer: Line) -> str:
        return f"{self} answered {self._running_process().quote(answer.text)!r}"

    def _push(self, board: Board, answer: Line) -> list[int]:
        """Play the answer's moves, and return their cells."""
        cells = []
        for x, y in points_in(answer.text):
            if not (0 <= x < board.cols and 0 <= y < board.rows) or board[y, x] is not None:
                raise BrainError(f"{self} played {x},{y}, which is taken or off the board")
            try:
                board.push((y, x))
            except IllegalMoveError as error:
                raise BrainError(f"{self} played {x},{y}: {error}") from None
            cells.append(board.moves[-1])
        return cells


def _five_in_a_row(board: Board) -> Board:
    if board.k != 5:
        raise InvalidBoardError(f"{_WHAT} plays five in a row, not k={board.k}")
    return board


class GameClock:
    """An outside engine's clock for one game, set by `timeout_match` among its INFO lines."""

    def __init__(self, info: Mapping[str, int | str]) -> None:
        self.allowance = math.inf
        for key, value in info.items():
            if str(key).lower() == "timeout_match":
                with contextlib.suppress(ValueError):  # The engine cannot read it either.
                    is_limited = 0 < float(value) < UNLIMITED_MS
                    self.allowance = float(value) / 1000 if is_limited else math.inf
        self.used = 0.0
        self.position: Board | None = None  # The board after the engine's latest move.

    @property
    def time_left_ms(self) -> int:
        """What INFO time_left says. It is negative during the grace period."""
        return math.floor(min(1000 * (self.allowance - self.used), UNLIMITED_MS))

    @property
    def seconds_until_loss(self) -> float:
        return self.allowance + GRACE_SECONDS - self.used

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        started = clock.monotonic()
        yield
        self.used += clock.monotonic() - started

    def covers(self, board: Board) -> bool:
        """Whether the engine's turn on this board belongs to the same game.

        The stones are compared and not the moves, since a board made from an array has none.
        """
        earlier = self.position
        if earlier is None:
            return True
        if board._rules is not earlier._rules or board.turn is earlier.turn:
            return False
        cells = range(board.rows * board.cols)
        return all(earlier[cell] in (None, board[cell]) for cell in cells)
