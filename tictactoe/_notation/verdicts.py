"""Results and scores in words."""

from __future__ import annotations

from ..player import Player
from ..results import SearchResult, sign
from .tables import count


def outcome(winner: Player | None) -> str:
    """Of a finished game: "X has won"."""
    return f"{winner} has won" if winner else "The game is drawn"


def verdict(value: int, plies: int | None) -> str:
    """From the mover's side: "wins in 5 plies"."""
    verb = ("draws", "wins", "loses")[value]
    return f"{verb} in {count(plies, 'ply', 'plies')}" if value and plies else verb


def opinion(result: SearchResult, plies: int | None = None) -> str:
    """Of a move that the engine has searched: "draws (proven)"."""
    from .._kernel.alphabeta.search import DECISIVE_SCORE  # Most commands never load the engine.

    if result.value is not None:
        return f"{verdict(result.value, plies)} (proven)"
    if abs(result.score) >= DECISIVE_SCORE:
        return f"probably {verdict(sign(result.score), None)} (not proven)"
    return f"scores {result.score:+d} (not proven)"
