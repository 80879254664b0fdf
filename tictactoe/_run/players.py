"""Asks other people's players for moves, whatever they then do."""

from __future__ import annotations

import contextlib
import functools
import importlib
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol

from .checks import show

AnyPlayer = Callable[[Any], Any]


class Playable(Protocol):
    """What this module needs of a board."""

    @property
    def moves(self) -> tuple[int, ...]: ...
    def copy(self) -> Playable: ...
    def push(self, move: Any) -> None: ...


class Reply(NamedTuple):
    move: int | None
    fault: str | None  # Why there is no move.
    seconds: float
    late: bool = False


def check_player(player: object, name: str) -> None:
    if not callable(player):
        raise TypeError(f"{name} must be callable with a board, not {show(player)}")


def name_of(player: AnyPlayer) -> str:
    while isinstance(player, functools.partial):
        player = player.func
    if any("__str__" in vars(kind) for kind in type(player).__mro__[:-1]):
        return str(player)
    return str(getattr(player, "__name__", type(player).__name__))


def describe(error: BaseException) -> str:
    return f"raised {type(error).__name__}: {' '.join(str(error)[:300].split())}".rstrip(": ")


@contextlib.contextmanager
def seated(player: AnyPlayer, board: Playable, seed: int) -> Iterator[AnyPlayer]:
    """The player's own `for_game`, if it has one. If that fails, so does the first move."""
    with contextlib.ExitStack() as stack:
        if hasattr(player, "for_game"):
            try:
                player = stack.enter_context(player.for_game(board.copy(), seed))
            except Exception as error:
                player = functools.partial(_fail, error)
        yield player


def _fail(error: Exception, _: Playable) -> None:
    raise error


def ask(player: AnyPlayer, board: Playable, limit: float | None = None) -> Reply:
    """A thread cannot be killed, so a player that overruns `limit` is left to run out."""
    if limit is None:
        return _ask(player, board.copy(), board)
    replies: list[Reply] = []
    given, kept = board.copy(), board.copy()
    thread = threading.Thread(target=lambda: replies.append(_ask(player, given, kept)), daemon=True)
    thread.start()
    thread.join(min(limit, threading.TIMEOUT_MAX))
    if replies and replies[0].seconds <= limit:
        return replies[0]
    return Reply(None, f"overran its time of {limit:g} s", limit, late=True)


def _ask(player: AnyPlayer, given: Playable, board: Playable) -> Reply:
    started = time.perf_counter()
    try:
        move = player(given)
    except (Exception, SystemExit) as error:
        return Reply(None, describe(error), time.perf_counter() - started)
    seconds, trial = time.perf_counter() - started, board.copy()
    try:
        trial.push(move)
    except Exception as error:
        return Reply(None, f"made an illegal move: {error}", seconds)
    return Reply(trial.moves[-1], None, seconds)


class ImportedPlayer:
    """`module:function`, found from the working directory too. It pickles as that name."""

    def __init__(self, name: str) -> None:
        self.name = name
        module, _, path = name.partition(":")
        if os.getcwd() not in sys.path:
            sys.path.append(os.getcwd())
        try:
            found: Any = importlib.import_module(module)
            for part in path.split("."):
                found = getattr(found, part)
        except Exception as error:
            raise ValueError(f"loading {name} {describe(error)}") from None
        if not callable(found):
            raise TypeError(f"{name} is not callable")
        self.function = found

    def __reduce__(self) -> tuple[Any, ...]:
        return ImportedPlayer, (self.name,)

    def __str__(self) -> str:
        return self.name

    def __call__(self, board: Playable) -> Any:
        # What a player prints must not end up in a table or in JSON.
        with contextlib.redirect_stdout(sys.stderr):
            return self.function(board)
