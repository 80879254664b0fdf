"""What an analysis hands back inside the package."""

from __future__ import annotations

from typing import NamedTuple

from ..results import SearchResult


class Findings(NamedTuple):
    """All that an analysis has learnt."""

    moves: list[SearchResult]  # Each that has a score, the best first.
    value: int | None  # That of the position.
    plies: dict[int, int]  # By move, how long perfect play makes the game, where that is proven.

    def of(self, move: int) -> SearchResult:
        return next(each for each in self.moves if each.move == move)
