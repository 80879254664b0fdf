"""A language model as a player. Its service's failures are tried again, and are never its moves."""

from __future__ import annotations

import inspect
import itertools
import logging
import os
import random
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent import futures
from typing import TYPE_CHECKING

from .. import _checks as checks
from .._game import Game
from .._jobs import players
from .._jobs.time_limit import POLL_SECONDS, off_the_clock
from ..errors import IllegalMoveError, ServiceError
from ._answers import read_move
from ._prompts import checked_style, prompt

if TYPE_CHECKING:
    import asyncio

Ask = Callable[[str], str | Awaitable[str]]

MAX_RETRIES = 1000
LONGEST_WAIT = 60.0
QUOTED_CHARACTERS = 80
# A request that HTTP refuses with one of these will be refused again.
HOPELESS_STATUSES = (400, 401, 402, 403, 404, 405, 413, 422)
HOPELESS_ERRORS = (NameError, ImportError)

_log = logging.getLogger("tictactoe.llm")
_loops: dict[int, asyncio.AbstractEventLoop] = {}  # By process, since a fork copies no thread.
_loops_lock = threading.Lock()


def player(
    ask: Ask, *, style: str = "grid", retries: int = 7, wait: float = 0.5
) -> Callable[[Game], int]:
    """Return a player that gives `ask` a `prompt`, and reads its answer. `ask` may be `async`.

    If `ask` raises, it is called again up to `retries` times, after `wait` seconds and then twice
    as long each time. After that the player raises `ServiceError`, which ends a match or a grading
    and is not scored. An unreadable or illegal answer is the model's mistake, and is not asked
    again. For many requests at once, give `grade` or `match` a `ThreadPoolExecutor`.

    >>> player(lambda prompt: "I take the centre.")(Board())
    4
    """
    if not callable(ask):
        raise TypeError(f"ask must be callable with a prompt, not {checks.show(ask)}")
    retries = checks.bounded(retries, "retries", 0, MAX_RETRIES)
    wait = 0.0 if type(wait) in (int, float) and wait == 0 else checks.seconds(wait, "wait")
    return ModelPlayer(ask, checked_style(style), retries, wait)


class ModelPlayer:
    """It has no state, so threads may share it. It pickles if `ask` does."""

    def __init__(self, ask: Ask, style: str, retries: int, wait: float) -> None:
        self.ask, self.style, self.retries, self.wait = ask, style, retries, wait

    def __str__(self) -> str:
        return players.name_of(self.ask)

    def __call__(self, board: Game) -> int:
        answer = self._answer(prompt(board, style=self.style))
        try:
            return read_move(board, answer)
        except IllegalMoveError as error:
            ending = answer.rstrip()[-QUOTED_CHARACTERS:]
            raise IllegalMoveError(f"{error} It ends: {ending!r}", reason=error.reason) from None

    def _answer(self, question: str) -> str:
        pause = min(self.wait, LONGEST_WAIT)
        for tries in itertools.count(1):
            try:
                answer = self.ask(question)
                answer = _awaited(answer) if inspect.isawaitable(answer) else answer
                break
            except Exception as error:
                with off_the_clock():
                    failure = f"{self} {players.describe(error)}"
                    if tries > self.retries or _is_hopeless(error):
                        raise ServiceError(f"on try {tries}, {failure}") from error
                    _log.warning("%s; trying again in %.1f s", failure, pause)
                    # Requests that failed together must not all come back together.
                    time.sleep(pause * random.SystemRandom().uniform(1, 1.25))
                pause = min(2 * pause, LONGEST_WAIT)
        if not isinstance(answer, str):
            raise ServiceError(f"{self} must return the answer's text, not {checks.show(answer)}")
        return answer


def _is_hopeless(error: Exception) -> bool:
    """The clients of OpenAI and Anthropic have `status_code`, and others a `response` with it."""
    holders = error, getattr(error, "response", None)
    statuses = (getattr(each, "status_code", None) for each in holders)
    return isinstance(error, HOPELESS_ERRORS) or any(each in HOPELESS_STATUSES for each in statuses)


def _awaited(answer: Awaitable[str]) -> str:
    """Run it on the one loop of all players, since a client's connections belong to a loop."""
    import asyncio

    async def coroutine() -> str:
        return await answer

    with _loops_lock:
        if (loop := _loops.get(os.getpid())) is None:
            loop = _loops[os.getpid()] = asyncio.new_event_loop()
            threading.Thread(target=loop.run_forever, name="tictactoe.llm", daemon=True).start()
    future = asyncio.run_coroutine_threadsafe(coroutine(), loop)
    try:
        while not future.done():  # A time limit can stop this thread only between two waits.
            futures.wait([future], POLL_SECONDS)
        return future.result()
    finally:
        future.cancel()
