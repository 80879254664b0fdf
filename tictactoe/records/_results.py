"""Results, as files spell them and as the tag RE holds them."""

from __future__ import annotations

from ..errors import RecordError
from ..player import Player
from ._record import _DRAWS, RESULTS, Record
from ._record import named_winner as named_winner

# An empty result stands for a game that is not finished.
SCORES = {"1-0": "B+", "0-1": "W+", "1/2-1/2": "0", "*": "", "?": ""}
# A word in the place of a move, and the reason that RE gives for the loss of its player.
LOSSES = {
    "resign": "R",
    "resigns": "R",
    "resigned": "R",
    "time": "T",
    "timeout": "T",
    "forfeit": "F",
}


def winner_of(record: Record) -> Player | None:
    """By the board, or else by the result tag."""
    return record.board.winner or named_winner(record.tags.get("RE", ""))


def is_drawn(record: Record) -> bool:
    if record.board.is_over:
        return record.board.winner is None
    return record.tags.get("RE", "").lower() in _DRAWS


def loss_of(loser: Player, reason: str = "") -> str:
    return RESULTS[loser.opponent] + reason


def contradicts(result: str, winner: Player) -> bool:
    is_stated = named_winner(result) is not None or result.lower() in _DRAWS
    return is_stated and named_winner(result) is not winner


def require_agreement(result: str, winner: Player | None, line: int) -> None:
    """Refuse a result that goes against a win of which the file has other evidence."""
    if winner and contradicts(result, winner):
        raise RecordError(f"the result contradicts {winner}'s win", line=line)
