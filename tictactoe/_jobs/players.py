"""Asks other people's players for moves, whatever they then do."""

from __future__ import annotations

import contextlib
import functools
import importlib
import os
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from .._checks import show

AnyPlayer = Callable[[Any], Any]

LONGEST_MESSAGE = 300
KILLED_ITS_PROCESS = "ended the process that it ran in"
# Marks a field that older checkpoints lack. At its default it is no part of a player's identity.
ADDED_LATER = {"added later": True}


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
    with Blame():
        if any("__str__" in vars(kind) for kind in type(player).__mro__[:-1]):
            return str(player)
        return str(getattr(player, "__name__", type(player).__name__))
    return type(player).__name__


def identity_of(player: AnyPlayer) -> list[Any]:
    """What tells players apart in a checkpoint: the name, and the settings that cannot change.

    Other attributes may be counters or caches, which differ when the same work goes on.
    """
    settings: dict[str, Any] = {}
    while isinstance(player, functools.partial):
        positional = {str(place): value for place, value in enumerate(player.args)}
        settings = {**positional, **player.keywords, **settings}
        player = player.func
    is_ours = type(player).__module__.startswith("tictactoe.")
    is_frozen = getattr(getattr(type(player), "__dataclass_params__", None), "frozen", False)
    if is_frozen:  # With slots it has no `__dict__`.
        for name, field in getattr(player, "__dataclass_fields__", {}).items():
            value = getattr(player, name, None)
            if field.metadata != ADDED_LATER or value != field.default:
                settings[name] = value
    elif is_ours:
        settings.update(getattr(player, "__dict__", {}))
    plain = {
        name: repr(value)
        for name, value in sorted(settings.items())
        if (_is_plain(value) or (is_ours and isinstance(value, (list, dict))))
        and not name.startswith("_")
    }
    return [name_of(player), plain]


def _is_plain(value: object) -> bool:
    if isinstance(value, tuple):
        return all(item is None or _is_plain(item) for item in value)
    return isinstance(value, (str, int, float))


class Blame:
    """Within `with`, whatever a player's code raises ends up in `error`. Only Ctrl-C passes."""

    def __init__(self) -> None:
        self.error: BaseException | None = None

    def __enter__(self) -> Blame:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> bool:
        self.error = error
        return not isinstance(error, KeyboardInterrupt)


def describe(error: BaseException) -> str:
    return f"raised {type(error).__name__}: {_message_of(error)}".rstrip(": ")


def _message_of(error: BaseException) -> str:
    """One short line that any file can hold, or nothing if even the error's `__str__` fails."""
    with Blame():
        text = str(error)[:LONGEST_MESSAGE].encode(errors="replace").decode()
        return " ".join(text.split())
    return ""


class Seat:
    """A player for the length of one game, made by its own `for_game` if it has one."""

    def __init__(self, player: AnyPlayer) -> None:
        self.player = player
        self._cleanup = contextlib.ExitStack()

    def take(self, board: Playable, seed: int) -> None:
        """If this fails, so does the player's first move."""
        with Blame() as blame:
            if hasattr(self.player, "for_game"):
                self.player = self._cleanup.enter_context(self.player.for_game(board.copy(), seed))
        if blame.error is not None:
            self.player = functools.partial(_fail, blame.error)

    def leave(self) -> str | None:
        """Clean up, and return the fault if that fails."""
        with Blame() as blame:
            self._cleanup.close()
        return None if blame.error is None else f"{describe(blame.error)} (after the game)"


def _fail(error: BaseException, _: Playable) -> None:
    raise error


def ask(player: AnyPlayer, board: Playable, limit: float | None = None) -> Reply:
    """A thread cannot be killed, so a player that overruns `limit` is left to run out."""
    if limit is None:
        return _ask(player, board.copy(), board)
    outcomes: list[Reply | KeyboardInterrupt] = []
    given, kept = board.copy(), board.copy()

    def answer() -> None:
        try:
            outcomes.append(_ask(player, given, kept))
        except KeyboardInterrupt as interrupt:
            outcomes.append(interrupt)

    thread = threading.Thread(target=answer, daemon=True)
    thread.start()
    thread.join(min(limit, threading.TIMEOUT_MAX))
    outcome = outcomes[0] if outcomes else None
    if isinstance(outcome, KeyboardInterrupt):
        raise outcome
    if outcome is not None and outcome.seconds <= limit:
        return outcome
    return Reply(None, f"overran its time of {limit:g} s", limit, late=True)


def _ask(player: AnyPlayer, given: Playable, board: Playable) -> Reply:
    started = time.perf_counter()
    with Blame() as blame:
        move = player(given)
    seconds = time.perf_counter() - started
    if blame.error is not None:
        return Reply(None, describe(blame.error), seconds)
    trial = board.copy()
    with Blame() as blame:
        trial.push(move)
    if blame.error is not None:
        return Reply(None, f"made an illegal move: {_message_of(blame.error)}", seconds)
    return Reply(trial.moves[-1], None, seconds)


class ImportedPlayer:
    """`module:function`, found from the working directory too. It pickles as that name."""

    def __init__(self, name: str) -> None:
        self.name = name
        module, _, path = name.partition(":")
        if os.getcwd() not in sys.path:
            sys.path.append(os.getcwd())
        with Blame() as blame:
            found: Any = importlib.import_module(module)
            for part in path.split("."):
                found = getattr(found, part)
        if blame.error is not None:
            raise ValueError(f"loading {name} {describe(blame.error)}")
        if not callable(found):
            raise TypeError(f"{name} is not callable")
        self.function = found

    def __reduce__(self) -> tuple[Any, ...]:
        return ImportedPlayer, (self.name,)

    def __str__(self) -> str:
        return self.name

    def __call__(self, board: Playable) -> Any:
        return self.function(board)
