"""Matches and tournaments between players. A player is any callable from a board to a move."""

from .._public import publish
from ._bot import Bot
from ._match import match
from ._openings import openings
from ._results import Forfeit, MatchResult, TournamentResult
from ._sprt import SPRT
from ._tournament import tournament

__all__ = [
    "SPRT",
    "Bot",
    "Forfeit",
    "MatchResult",
    "TournamentResult",
    "match",
    "openings",
    "tournament",
]

publish(__name__)
