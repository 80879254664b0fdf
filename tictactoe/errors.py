"""The package's errors."""

from __future__ import annotations

from typing import Literal

from .results import Solution

__all__ = [
    "IllegalMoveError",
    "InvalidBoardError",
    "LimitReached",
    "ProofError",
    "RecordError",
    "ServiceError",
    "TicTacToeError",
]


class TicTacToeError(Exception):
    """The base of this package's own errors.

    >>> try:
    ...     Board(21)
    ... except TicTacToeError as error:
    ...     print(error)
    rows must be from 1 to 20, not 21
    """


class IllegalMoveError(TicTacToeError, ValueError):
    """A move that cannot be played. The message is for a person, and `reason` for a program.

    `reason` is "unreadable", "off the board", "taken", "forbidden" (by any rule of the game) or
    "game over".

    >>> try:
    ...     Board.from_moves("b2 b2")
    ... except IllegalMoveError as error:
    ...     print(f"{error.reason}: {error}")
    taken: b2 is taken by X: expected an empty cell
    """

    def __init__(
        self,
        *args: object,
        reason: Literal[
            "unreadable", "off the board", "taken", "forbidden", "game over"
        ] = "unreadable",
    ) -> None:
        super().__init__(*args)
        self.reason = reason


class InvalidBoardError(TicTacToeError, ValueError):
    """A size, `k` or grid that makes no board.

    >>> Board(3, k=4)
    Traceback (most recent call last):
    tictactoe.errors.InvalidBoardError: k on a 3x3 board must be from 1 to 3, not 4
    """


class RecordError(TicTacToeError, ValueError):
    """A file that cannot be read or written. `path` and `line` are `None` where unknown.

    >>> print(RecordError("h8 is taken", "games.txt", 2))
    games.txt, line 2: h8 is taken
    """

    def __init__(self, cause: str, path: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, path, line)
        self.cause = cause
        self.path = path
        self.line = line

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.path, f"line {self.line}" if self.line else None]))
        return f"{place}: {self.cause}" if place else self.cause


class ProofError(TicTacToeError, ValueError):
    """A certificate that proves nothing. The message names the file, the line and the fault.

    >>> print(ProofError("7x7.proof, line 9: the pairs overlap"))
    7x7.proof, line 9: the pairs overlap
    """


class ServiceError(TicTacToeError):
    """A player could not be asked, as when its service is down. That is no mistake of its own.

    Any other error of a player loses a game or a case. This one ends the match or the grading.

    >>> print(ServiceError("the model gave no answer in 8 tries"))
    the model gave no answer in 8 tries
    """


class LimitReached(TicTacToeError):
    """A limit ended a proof. `partial` has the moves that `solve_moves` had finished.

    >>> try:
    ...     solve(Board(15), nodes=1000)
    ... except LimitReached as limit:
    ...     print(limit.nodes)
    1000
    """

    def __init__(
        self, nodes: int = 0, seconds: float = 0.0, partial: dict[int, Solution] | None = None
    ) -> None:
        self.nodes = nodes
        self.seconds = seconds
        self.partial = partial or {}
        super().__init__(nodes, seconds, self.partial)

    def __str__(self) -> str:
        return f"a limit ended the proof after {self.nodes:,} nodes and {self.seconds:.3f} s"
