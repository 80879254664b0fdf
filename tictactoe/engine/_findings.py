"""What an analysis hands back inside the package."""

from __future__ import annotations

from typing import NamedTuple

from .._kernel.alphabeta.search import DECISIVE_SCORE, WIN_SCORE
from ..results import SearchResult

BEST_SCORES = {None: WIN_SCORE, 1: WIN_SCORE, 0: 0, -1: -DECISIVE_SCORE}  # By a position's value.


class Wanted(NamedTuple):
    """A move that gets a score even if it is not among the best."""

    line: tuple[int, ...]  # It starts with the move.
    value: int | None = None  # If the caller has proven it, and the line keeps it.


class Findings(NamedTuple):
    """All that an analysis has learnt."""

    moves: list[SearchResult]  # Each that has a score, the best first.
    value: int | None  # That of the position.
    plies: dict[int, int]  # By move, how long perfect play makes the game, where that is proven.

    def of(self, move: int) -> SearchResult:
        return next(each for each in self.moves if each.move == move)

    @property
    def proven_best(self) -> SearchResult | None:
        """The first move that is proven to keep the position's value."""
        keeping = (each for each in self.moves if each.value == self.value)
        return None if self.value is None else next(keeping, None)

    def with_proof(self, value: int, line: tuple[int, ...]) -> Findings:
        """These and a proof from elsewhere: the position has `value`, and `line` keeps it."""
        if self.proven_best is not None:
            return self
        score = value * (WIN_SCORE - len(line))
        proven = self.moves[0]._replace(move=line[0], score=score, value=value, line=line)
        others = [
            each._replace(score=min(each.score, BEST_SCORES[value]))
            for each in self.moves
            if each.move != proven.move
        ]
        return Findings(sorted([proven, *others], key=lambda each: -each.score), value, self.plies)
