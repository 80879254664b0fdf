"""What a match came to."""

from __future__ import annotations

import math
import statistics
from dataclasses import dataclass

from ..records import Record

Z_95 = 1.959964


@dataclass(frozen=True)
class Forfeit:
    """Game number `game`, from 0, was lost by `player`, "a" or "b", for this `reason`.

    >>> from tictactoe.arena import Bot, match
    >>> match(lambda board: "z9", Bot(), board=Board(), games=1, seed=1).forfeits[0].player
    'a'
    """

    game: int
    player: str
    reason: str


@dataclass(frozen=True)
class MatchResult:
    """A match as player `a` sees it. `scores` has 1, 0.5 or 0 for each of `records`.

    >>> from tictactoe.arena import Bot, match
    >>> result = match(Bot(), Bot(), board=Board(), games=2, seed=1)
    >>> result.scores, result.score, result.elo
    ((0.5, 0.5), 0.5, 0.0)
    """

    scores: tuple[float, ...]
    records: tuple[Record, ...]
    forfeits: tuple[Forfeit, ...]

    def __repr__(self) -> str:
        counts = f"wins={self.wins}, draws={self.draws}, losses={self.losses}"
        return f"MatchResult({counts}, elo={self.elo:.0f})"

    @property
    def wins(self) -> int:
        """How many games `a` won."""
        return self.scores.count(1)

    @property
    def draws(self) -> int:
        """How many games were drawn."""
        return self.scores.count(0.5)

    @property
    def losses(self) -> int:
        """How many games `a` lost."""
        return self.scores.count(0)

    @property
    def score(self) -> float:
        """The share of the points, from 0 to 1."""
        return statistics.fmean(self.scores or [0.5])

    @property
    def elo(self) -> float:
        """The difference in rating. A clean sweep counts as a quarter of a point short of one."""
        margin = 0.25 / max(len(self.scores), 1)
        return _elo(min(max(self.score, margin), 1 - margin))

    @property
    def elo_interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, with the variance of the pairs of games that share an opening."""
        games, mean = len(self.scores), self.score
        pairs = [statistics.fmean(self.scores[i : i + 2]) for i in range(0, games, 2)]
        if not pairs:
            return -math.inf, math.inf
        # One imagined pair of the widest spread keeps a few like results from looking certain.
        spread = mean * (1 - mean)
        variance = (sum((pair - mean) ** 2 for pair in pairs) + spread) / len(pairs)
        trials = spread / variance * len(pairs) if spread else len(pairs)
        weight = Z_95**2 / trials
        centre, half = mean + weight / 2, math.sqrt(weight * spread + weight**2 / 4)
        low, high = (centre - half) / (1 + weight), (centre + half) / (1 + weight)
        return _elo(low if mean > 0 else 0), _elo(high if mean < 1 else 1)


def _elo(score: float) -> float:
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))
