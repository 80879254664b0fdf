"""The time that an outside engine has for a whole game, which the protocol calls a match."""

from __future__ import annotations

import contextlib
import math
import time
from collections.abc import Iterator, Mapping

from ..board import Board

UNLIMITED_MS = 2**31 - 1
GRACE_SECONDS = 1.0  # An engine may overrun by this much, as Gomocup's own judge allows.


class GameClock:
    """The clock of one game, set by the `timeout_match` among a `Brain`'s INFO lines."""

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
        """What INFO time_left says. It is below 0 once the engine is living on its grace."""
        return math.floor(min(1000 * (self.allowance - self.used), UNLIMITED_MS))

    @property
    def seconds_until_loss(self) -> float:
        return self.allowance + GRACE_SECONDS - self.used

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        started = time.monotonic()
        yield
        self.used += time.monotonic() - started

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
