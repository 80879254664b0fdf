"""Asks the players of a match for their decisions in Swap2."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .. import _checks as checks
from .._game import Game
from .._jobs import players
from .._jobs.players import AnyPlayer, ImportedPlayer, Reply
from .._swap2 import rules as _swap2
from .._swap2.rules import Decision
from .._swap2.search import Swap2Search


def checked_option(swap2: object, board: Game, openings: Iterable[Any] | None) -> bool:
    if not checks.flag(swap2, "swap2"):
        return False
    if openings is not None:
        raise ValueError("swap2 takes no openings: the players make their own")
    _swap2.check_start(board)
    return True


class Question:
    """A decision in the guise of a board, so that it is timed and checked just as a move is."""

    def __init__(self, board: Game) -> None:
        self.board = board
        self.moves: tuple[Any, ...] = ()

    def copy(self) -> Question:
        return Question(self.board.copy())

    def push(self, answer: object) -> None:
        is_declined = answer is NotImplemented
        self.moves = (answer if is_declined else _swap2.checked_decision(self.board, answer),)


def ask(
    player: AnyPlayer, board: Game, seed: int, limit: float | None
) -> tuple[Decision | None, Reply]:
    """The decision, or `None` if the reply has a fault.

    The engine decides for a player that does not, by a fixed search and off the player's clock.
    """
    owner = player.function if isinstance(player, ImportedPlayer) else player

    def answer(question: Question) -> object:
        return owner.swap2(question.board) if hasattr(owner, "swap2") else NotImplemented

    reply = players.ask(answer, Question(board), limit)
    decision: Any = reply.move
    return Swap2Search(seed=seed).decide(board) if decision is NotImplemented else decision, reply
