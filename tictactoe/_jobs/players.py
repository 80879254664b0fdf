"""Calls other people's players, and turns whatever goes wrong in them into a reply."""

from __future__ import annotations

import contextlib
import functools
import importlib
import os
import sys
import time
from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple

from .._checks import printable, show
from ..errors import ServiceError
from .time_limit import seconds_since

AnyPlayer = Callable[[Any], Any]

MAX_MESSAGE_LENGTH = 300
NOT_ITS_FAULT = (KeyboardInterrupt, ServiceError)  # These end the work, and are never scored.
KILLED_ITS_PROCESS = "ended the process that it ran in"


class Reply(NamedTuple):
    """A player's checked answer, or else the `fault` that says why there is none."""

    move: Any
    fault: str | None
    seconds: float
    late: bool = False


def late_reply(limit: float) -> Reply:
    return Reply(None, f"overran its time of {limit:g} s", limit, late=True)


def check_player(player: object, name: str) -> None:
    if not callable(player):
        raise TypeError(f"{name} must be callable with a board, not {show(player)}")


def name_of(player: AnyPlayer) -> str:
    while isinstance(player, functools.partial):
        player = player.func
    with ErrorCapture():
        if any("__str__" in vars(kind) for kind in type(player).__mro__[:-1]):
            return printable(str(player))
        return printable(str(getattr(player, "__name__", type(player).__name__)))
    return type(player).__name__


class ErrorCapture:
    """A context manager that keeps what its block raises in `error`. `NOT_ITS_FAULT` passes."""

    def __init__(self) -> None:
        self.error: BaseException | None = None

    def __enter__(self) -> ErrorCapture:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> bool:
        self.error = error
        return not isinstance(error, NOT_ITS_FAULT)


def describe(error: BaseException) -> str:
    return f"raised {type(error).__name__}: {message_of(error)}".rstrip(": ")


def describe_illegal(error: BaseException) -> str:
    return f"made an illegal move: {message_of(error)}"


def message_of(error: BaseException) -> str:
    """Return one short, printable line, or nothing if even the error's `__str__` fails."""
    with ErrorCapture():
        return " ".join(printable(str(error)[:MAX_MESSAGE_LENGTH]).split())
    return ""


def legal_move(board: Any, move: Any) -> int:
    """Return a move in any notation as its number. Raises if it is not legal."""
    after = board.copy()
    after.push(move)
    number: int = after.moves[-1]
    return number


def ask(player: AnyPlayer, board: Any, check: Callable[[Any, Any], Any] = legal_move) -> Reply:
    """Call the player with a copy of the board, and pass its answer through `check`."""
    given = board.copy()
    with ErrorCapture() as captured:
        started = time.perf_counter()
        answer = player(given)
    seconds = seconds_since(started)
    if captured.error is not None:
        return Reply(None, describe(captured.error), seconds)
    with captured:
        return Reply(check(board, answer), None, seconds)
    assert captured.error is not None
    return Reply(None, describe_illegal(captured.error), seconds)


def has_set_up(player: AnyPlayer) -> bool:
    """Whether the player may need a `PerGamePlayer`. Only a plain function surely does not."""
    return type(player) is not FunctionType or hasattr(player, "for_game")


class PerGamePlayer:
    """The `player` to call in one game: what the given one's `for_game` makes, if it has that."""

    def __init__(self, player: AnyPlayer) -> None:
        self.player = player
        self._cleanup = contextlib.ExitStack()

    def start(self, board: Any, seed: int) -> None:
        """Enter `for_game`. If that fails, its error is raised by the player's first move."""
        with ErrorCapture() as captured:
            if hasattr(self.player, "for_game"):
                self.player = self._cleanup.enter_context(self.player.for_game(board.copy(), seed))
        if captured.error is not None:
            self.player = functools.partial(_fail, captured.error)

    def finish(self) -> str | None:
        """Leave `for_game`, and return the fault if that fails."""
        with ErrorCapture() as captured:
            self._cleanup.close()
        return None if captured.error is None else f"{describe(captured.error)} (after the game)"


def _fail(error: BaseException, _board: Any) -> None:
    raise error


class ImportedPlayer:
    """A player named as `module:function`, which pickles as that name.

    The module may be in the working folder.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        module, _, path = name.partition(":")
        if os.getcwd() not in sys.path:
            sys.path.append(os.getcwd())
        with ErrorCapture() as captured:
            found: Any = importlib.import_module(module)
            for part in path.split("."):
                found = getattr(found, part)
        if captured.error is not None:
            raise ValueError(f"loading {name} {describe(captured.error)}")
        if not callable(found):
            raise TypeError(f"{name} is not callable")
        self.function = found

    def __reduce__(self) -> tuple[Any, ...]:
        return ImportedPlayer, (self.name,)

    def __str__(self) -> str:
        return self.name

    def __call__(self, board: Any) -> Any:
        return self.function(board)
