"""Ratings for a field of players, and their intervals.

The model is Bradley and Terry's, with a draw as half a win. Inside this module a rating is a
natural logarithm of odds.
"""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from ._results import MatchResult
from ._statistics import Z_95, Sample

Floats = NDArray[np.float64]

ELO = 400 / math.log(10)
# The prior: each player has this many extra draws, spread over its opponents. It keeps the rating
# finite after a clean sweep, which counts as a quarter of a point short, as in `MatchResult.elo`.
PRIOR_DRAWS = 0.5
# The variance of two extra pairs, one won and one lost, so that a few equal pairs prove little.
PRIOR_VARIANCE = 0.5
MAX_STEP = 2.0  # Newton's method overshoots where ratings are far apart.
MAX_ITERATIONS = 200
TOLERANCE = 1e-7


class Fit:
    """The maximum-likelihood ratings of `size` players. `matches` is keyed by players' indices.

    Ratings are relative to their weighted mean, with the weights in `reference`. If there is an
    `anchor`, it has all of that weight.
    """

    def __init__(
        self, size: int, matches: Mapping[tuple[int, int], MatchResult], anchor: int | None
    ) -> None:
        self.size, self.anchor = size, anchor
        scored, copies = np.zeros((size, size)), np.ones((size, size))
        self.dispersion = np.ones((size, size))
        for (a, b), match in matches.items():
            if match.games:
                sample = match._sample
                scored[a, b] = match.wins + match.draws / 2
                scored[b, a] = match.losses + match.draws / 2
                copies[a, b] = copies[b, a] = match.games / sample.distinct_games
                self.dispersion[a, b] = self.dispersion[b, a] = _dispersion(sample, match.games)
        # The prior is repeated as often as the real games, so that duplicate games change nothing.
        self.points = scored + PRIOR_DRAWS / 2 / (size - 1) * copies * (1 - np.eye(size))
        self.games = self.points + self.points.T
        self.reference = _linked_players(scored) if anchor is None else np.eye(size)[anchor]
        self.best = self._maximise(np.zeros(size), np.ones((1, size)))[0]

    def rating(self, player: int) -> float:
        return ELO * float(self.best[player] - self.best @ self.reference)

    def interval(self, player: int) -> tuple[float, float]:
        """The 95% profile-likelihood interval of the player's rating.

        A normal approximation would not do: it finds a clean sweep of any length inconclusive.
        """
        rating = self.rating(player)
        if player == self.anchor:
            return rating, rating
        contrast = np.eye(self.size)[player] - self.reference  # rating = contrast @ ratings
        direction = np.linalg.solve(self._information(self.best) + 1 / self.size, contrast)
        assumed_variance = float(contrast @ direction)
        # The likelihood treats games as independent Bernoulli trials. Pairs, draws and duplicates
        # change the variance, so the critical drop in log-likelihood is scaled to match.
        variance = float(direction @ _laplacian(self._variances()) @ direction)
        drop = Z_95**2 / 2 * variance / assumed_variance
        step = direction / assumed_variance  # This raises the player's rating by 1.
        guess = Z_95 * math.sqrt(variance)
        low, high = (self._shift_for_drop(contrast, step, drop, side * guess) for side in (-1, 1))
        return rating + ELO * low, rating + ELO * high

    def _shift_for_drop(self, contrast: Floats, step: Floats, drop: float, shift: float) -> float:
        """Return the shift of the rating at which the profile log-likelihood falls by `drop`.

        `shift` is a first guess.
        """
        wanted = self._log_likelihood(self.best) - drop
        fixed = np.stack([np.ones(self.size), contrast])
        ratings = self.best + shift * step
        for _ in range(MAX_ITERATIONS):
            ratings, multipliers = self._maximise(ratings, fixed)
            # The profile is concave and its slope is the multiplier, so Newton's method is safe.
            change = float((wanted - self._log_likelihood(ratings)) / multipliers[1])
            ratings, shift = ratings + change * step, shift + change
            if abs(change) < 100 * TOLERANCE:
                break
        return shift

    def _maximise(self, ratings: Floats, fixed: Floats) -> tuple[Floats, Floats]:
        """Return the best ratings that keep `fixed @ ratings`, and the Lagrange multipliers."""
        zeros = np.zeros((len(fixed), len(fixed)))
        damping = TOLERANCE**2 * self.games.max() * np.eye(self.size)  # Against underflow.
        for _ in range(MAX_ITERATIONS):
            slope = (self.points - self.games * _expected(ratings)).sum(axis=1)
            system = np.block([[self._information(ratings) + damping, fixed.T], [fixed, zeros]])
            solution = np.linalg.solve(system, np.concatenate([slope, zeros[0]]))
            step, multipliers = solution[: self.size], solution[self.size :]
            step *= MAX_STEP / max(np.abs(step).max(), MAX_STEP)
            before = self._log_likelihood(ratings)
            while np.abs(step).max() > TOLERANCE and self._log_likelihood(ratings + step) < before:
                step /= 2
            ratings = ratings + step
            if np.abs(step).max() <= TOLERANCE:
                break
        return ratings, multipliers

    def _log_likelihood(self, ratings: Floats) -> float:
        return float((self.points * _log_expected(ratings)).sum())

    def _information(self, ratings: Floats) -> Floats:
        expected = _expected(ratings)
        return _laplacian(self.games * expected * expected.T)

    def _variances(self) -> Floats:
        """Return the variance of each match's points: the larger of predicted and observed."""
        expected, shares = _expected(self.best), self.points / (self.games + np.eye(self.size))
        spread = np.maximum(expected * expected.T, shares * shares.T)
        variances: Floats = self.games * spread * self.dispersion
        return variances


def _dispersion(sample: Sample, games: int) -> float:
    """Return the variance of a match's points / that of `games` independent Bernoulli trials."""
    widest = sample.pairs * sample.mean * (1 - sample.mean)
    share = (sample.pairs * sample.variance + PRIOR_VARIANCE) / (widest + PRIOR_VARIANCE)
    return share * games / sample.pairs


def _linked_players(scored: Floats) -> Floats:
    """Return equal weights for the largest strongly connected group of "took points from".

    Nothing bounds the true rating of a player who wins or loses everything, so an average with it
    would widen every interval. If no one group is largest, all players count.
    """
    reaches = (scored > 0) | np.eye(len(scored), dtype=bool)
    for _ in range(len(scored).bit_length()):
        reaches = reaches @ reaches
    sizes = (reaches & reaches.T).sum(axis=1)
    members = sizes == sizes.max()
    if members.sum() > sizes.max():
        members[:] = True
    weights: Floats = members / members.sum()
    return weights


def _log_expected(ratings: Floats) -> Floats:
    logarithms: Floats = -np.logaddexp(0, ratings[None, :] - ratings[:, None])
    return logarithms


def _expected(ratings: Floats) -> Floats:
    """The score of each row's player against each column's."""
    return np.exp(_log_expected(ratings))


def _laplacian(weights: Floats) -> Floats:
    matrix: Floats = np.diag(weights.sum(axis=1)) - weights
    return matrix
