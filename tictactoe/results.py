"""What searches return. These are named tuples, since importing dataclasses costs 1.3 MB."""

from __future__ import annotations

from typing import NamedTuple

from .player import Player

__all__ = ["Progress", "SearchResult", "Solution", "Tally"]


class Solution(NamedTuple):
    """The result of perfect play. `value` is +1, 0 or -1 for the side to move.

    `move` keeps the value, and is `None` if the game is over. `plies` counts to the end of the
    game, and is `None` unless `distance` was asked for.
    """

    value: int
    winner: Player | None
    move: int | None
    plies: int | None
    nodes: int
    seconds: float


class SearchResult(NamedTuple):
    """An engine's choice. `line` starts with `move`.

    `score` is an opinion, for the side to move; `value` is `None` unless it is proven.
    """

    move: int
    score: int
    value: int | None
    line: tuple[int, ...]
    depth: int
    nodes: int
    seconds: float


class Progress(NamedTuple):
    """What a `progress` callback gets."""

    nodes: int
    seconds: float


class Tally(NamedTuple):
    """How many random games X won, O won and nobody won, and their total length."""

    x: int
    o: int
    draws: int
    plies: int


def sign(score: float) -> int:
    return (score > 0) - (score < 0)


def merit(score: int) -> float:
    """Orders scores in plies: quick wins, slow wins, draws, slow losses, quick losses."""
    return 1 / score if score else 0
