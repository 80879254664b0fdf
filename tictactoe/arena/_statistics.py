"""What the games of a match say about the players' true score.

The two games of an opening depend on each other, so the observation is the pair, whose mean score
is 0, 1/4, 1/2, 3/4 or 1. The copies of a repeated game are one observation too. The interval and
the sequential test both use the maximum-likelihood distribution of pairs that has a given mean.
"""

from __future__ import annotations

import collections
import math
from collections.abc import Callable
from dataclasses import dataclass

from .._swap2.rules import TAG as SWAP2_TAG
from ..records import Record

Z_95 = 1.959964
BISECTIONS = 50  # Nearly all the bits of a float.


@dataclass(frozen=True)
class Sample:
    """The pairs of a match. `shares` has each mean score of a pair, with its relative frequency."""

    shares: tuple[tuple[float, float], ...]
    distinct_games: int

    @property
    def pairs(self) -> float:
        """How many independent pairs the games are worth."""
        return self.distinct_games / 2

    @property
    def mean(self) -> float:
        return sum(score * share for score, share in self.shares)

    @property
    def variance(self) -> float:
        mean = self.mean
        return sum((score - mean) ** 2 * share for score, share in self.shares)

    def interval(self) -> tuple[float, float]:
        """Return the range of true scores that a score test at 95% does not reject.

        If pairs score only 0 or 1, this is Wilson's interval. Like that, it takes the variance
        that the true score would imply, so a few equal results do not look certain.
        """
        if not self.shares:
            return 0.0, 1.0
        mean = self.mean

        def is_plausible(score: float) -> bool:
            # The test statistic = pairs * (mean - score) * multiplier.
            return not self._multiplier_exceeds(score, Z_95**2 / (self.pairs * (mean - score)))

        return _last_true(is_plausible, mean, 0.0), _last_true(is_plausible, mean, 1.0)

    def log_likelihood(self, true_score: float) -> float:
        """Return the log-likelihood, up to a constant, of the best distribution with this mean."""
        furthest = 1 / true_score if self.mean > true_score else 1 / (true_score - 1)
        multiplier = _last_true(
            lambda multiplier: self._multiplier_exceeds(true_score, multiplier), 0.0, furthest
        )
        return -self.pairs * sum(
            share * math.log1p(multiplier * (score - true_score)) for score, share in self.shares
        )

    def _multiplier_exceeds(self, true_score: float, multiplier: float) -> bool:
        """Whether the Lagrange multiplier for the mean `true_score` is beyond `multiplier`.

        The maximum-likelihood distribution with that mean gives each score the probability
        share / (1 + multiplier * (score - true_score)). No divisor may be negative, for any score
        from 0 to 1. At that bound, the remaining probability goes to a score of 0 or of 1.
        """
        if multiplier * true_score >= 1 or multiplier * (true_score - 1) >= 1:
            return False
        excess = 0.0  # The mean of the distribution with this multiplier, less `true_score`.
        for score, share in self.shares:
            excess += share * (score - true_score) / (1 + multiplier * (score - true_score))
        return multiplier * excess > 0


class SampleBuilder:
    """Builds a `Sample` from a match's games in order. `add` and `sample` take constant time."""

    def __init__(self) -> None:
        self.games = 0
        self._games_by_pair_score: collections.Counter[float] = collections.Counter()
        self._distinct: set[int] = set()  # Hashes, since a long match has millions.
        self._latest: tuple[int, float] | None = None  # The last game's number and score.

    def add(self, score: float, record: Record | None) -> None:
        """Without its record, a game is taken to be next in turn and unlike any other."""
        number = _number(record, self.games)
        if number % 2 and self._latest is not None and self._latest[0] == number - 1:
            self._games_by_pair_score[self._latest[1]] -= 1
            self._games_by_pair_score[(self._latest[1] + score) / 2] += 2
        else:
            self._games_by_pair_score[score] += 1
        play = self.games if record is None else record.board.to_string(moves=True)
        # Who had which colour follows from the game's number, and from any choice in Swap2.
        choice = None if record is None else record.tags.get(SWAP2_TAG)
        self._distinct.add(hash((play, number % 2, choice, score)))
        self._latest = number, score
        self.games += 1

    def sample(self) -> Sample:
        counts = sorted(self._games_by_pair_score.items())
        shares = tuple((score, games / self.games) for score, games in counts if games)
        # Copies add no evidence, but they stay in the shares. To drop them would bias the score
        # where players who choose at random happen to repeat their short games.
        return Sample(shares, len(self._distinct))


def _number(record: Record | None, place: int) -> int:
    """Return the game's number from 0. It differs from `place` if an error has left gaps."""
    try:
        return place if record is None else int(record.tags["RO"]) - 1
    except (KeyError, ValueError):
        return place


def _last_true(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """Bisect for the point where `holds` becomes false. The two ends are not evaluated."""
    for _ in range(BISECTIONS):
        middle = (inside + outside) / 2
        if middle in (inside, outside):
            break
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return inside


def elo_of(score: float) -> float:
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def score_of(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))
