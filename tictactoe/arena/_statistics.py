"""What the games of a match say about the players' true score.

The two games of an opening depend on each other, so the observation is the pair, whose mean score
is 0, 1/4, 1/2, 3/4 or 1. The copies of a repeated game are one observation too. The interval and
the sequential test both rest on the likeliest distribution of pairs that has a given mean.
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
    """`shares` has each score of a pair that occurred, with its share of the games."""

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
        """The true scores that a score test at 95% does not reject.

        If pairs score only 0 or 1, this is Wilson's interval. Like that, it takes the variance
        that the true score would imply, so that a few like results do not look certain.
        """
        if not self.shares:
            return 0.0, 1.0
        mean = self.mean

        def is_plausible(score: float) -> bool:
            # The test's statistic comes to pairs * (mean - score) * tilt.
            return not self._tilt_exceeds(score, Z_95**2 / (self.pairs * (mean - score)))

        return _last_true(is_plausible, mean, 0.0), _last_true(is_plausible, mean, 1.0)

    def log_likelihood(self, true_score: float) -> float:
        """Under the likeliest distribution with this mean, less a constant."""
        furthest = 1 / true_score if self.mean > true_score else 1 / (true_score - 1)
        tilt = _last_true(lambda tilt: self._tilt_exceeds(true_score, tilt), 0.0, furthest)
        return -self.pairs * sum(
            share * math.log1p(tilt * (score - true_score)) for score, share in self.shares
        )

    def _tilt_exceeds(self, true_score: float, tilt: float) -> bool:
        """Whether the likeliest distribution with this mean has a tilt further from 0.

        By Lagrange's method, that distribution divides each share by
        1 + tilt * (score - true_score). No divisor may be negative, for any score from 0 to 1.
        Where that bound is reached, the rest of the chance goes to a score of 0 or of 1.
        """
        if tilt * true_score >= 1 or tilt * (true_score - 1) >= 1:
            return False
        excess = 0.0  # Of the mean of the distribution with this tilt.
        for score, share in self.shares:
            excess += share * (score - true_score) / (1 + tilt * (score - true_score))
        return tilt * excess > 0


class SampleBuilder:
    """Takes a match's games in order. A game and a `sample` each cost the same at any length."""

    def __init__(self) -> None:
        self._games = 0
        self._games_by_pair_score: collections.Counter[float] = collections.Counter()
        self._distinct: set[int] = set()  # Hashes, since a long match has millions.
        self._latest: tuple[int, float] | None = None  # The number and the score of that game.

    def add(self, score: float, record: Record | None) -> None:
        """Without its record, a game is taken to be next in turn and unlike any other."""
        number = _number(record, self._games)
        if number % 2 and self._latest is not None and self._latest[0] == number - 1:
            self._games_by_pair_score[self._latest[1]] -= 1
            self._games_by_pair_score[(self._latest[1] + score) / 2] += 2
        else:
            self._games_by_pair_score[score] += 1
        play = self._games if record is None else record.board.to_string(moves=True)
        # Who had which colour follows from the game's number, and from any choice in Swap2.
        choice = None if record is None else record.tags.get(SWAP2_TAG)
        self._distinct.add(hash((play, number % 2, choice, score)))
        self._latest = number, score
        self._games += 1

    def sample(self) -> Sample:
        counts = sorted(self._games_by_pair_score.items())
        shares = tuple((score, games / self._games) for score, games in counts if games)
        # Copies add no evidence, but they stay in the shares. To drop them would bias the score
        # where players who choose at random happen to repeat their short games.
        return Sample(shares, len(self._distinct))


def _number(record: Record | None, place: int) -> int:
    """The game's number from 0. It is not its place if an error has left gaps in the match."""
    try:
        return place if record is None else int(record.tags["RO"]) - 1
    except (KeyError, ValueError):
        return place


def _last_true(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """Where `holds` ceases to, on the way from `inside` to `outside`. It is asked at neither."""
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
