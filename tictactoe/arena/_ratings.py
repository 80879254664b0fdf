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
# Each player is given so many imagined draws, spread over its opponents. They keep the rating of
# one that wins or loses everything finite: like `MatchResult.elo`, a quarter of a point short.
IMAGINED_DRAWS = 0.5
# The variance of two imagined pairs, one won and one lost, so that a few like pairs prove little.
IMAGINED_SPREAD = 0.5
LONGEST_STEP = 2.0  # Newton's method overshoots where the odds are long.
MOST_STEPS = 200
TOLERANCE = 1e-7


class Fit:
    """The likeliest ratings of `size` players, from each match under its players' numbers.

    The average with the weights of `reference` is 0. An `anchor` has all of that weight.
    """

    def __init__(
        self, size: int, matches: Mapping[tuple[int, int], MatchResult], anchor: int | None
    ) -> None:
        self.size, self.anchor = size, anchor
        scored, copies = np.zeros((size, size)), np.ones((size, size))
        self.dispersion = np.ones((size, size))
        for (a, b), match in matches.items():
            if match._games:
                sample = match._sample
                scored[a, b] = match.wins + match.draws / 2
                scored[b, a] = match.losses + match.draws / 2
                copies[a, b] = copies[b, a] = match._games / sample.distinct_games
                self.dispersion[a, b] = self.dispersion[b, a] = _dispersion(sample, match._games)
        # The imagined draws are repeated as often as the real games, so that copies change nothing.
        self.points = scored + IMAGINED_DRAWS / 2 / (size - 1) * copies * (1 - np.eye(size))
        self.games = self.points + self.points.T
        self.reference = _linked_players(scored) if anchor is None else np.eye(size)[anchor]
        self.best = self._likeliest(np.zeros(size), np.ones((1, size)))[0]

    def rating(self, player: int) -> float:
        return ELO * float(self.best[player] - self.best @ self.reference)

    def interval(self, player: int) -> tuple[float, float]:
        """The 95% profile-likelihood interval of the player's rating.

        A normal approximation would not do: it finds a clean sweep of any length inconclusive.
        """
        rating = self.rating(player)
        if player == self.anchor:
            return rating, rating
        lead = np.eye(self.size)[player] - self.reference
        direction = np.linalg.solve(self._information(self.best) + 1 / self.size, lead)
        assumed_variance = float(lead @ direction)
        # The likelihood takes games for independent tosses of a coin. Pairs, draws and repeats
        # change the variance, and the drop in likelihood that counts is scaled to match.
        variance = float(direction @ _laplacian(self._variances()) @ direction)
        drop = Z_95**2 / 2 * variance / assumed_variance
        step = direction / assumed_variance  # This raises the lead by 1.
        guess = Z_95 * math.sqrt(variance)
        low, high = (self._reach(lead, step, drop, side * guess) for side in (-1, 1))
        return rating + ELO * low, rating + ELO * high

    def _reach(self, lead: Floats, step: Floats, drop: float, shift: float) -> float:
        """How far the lead moves until the likelihood has dropped. `shift` is a first guess."""
        wanted = self._log_likelihood(self.best) - drop
        fixed = np.stack([np.ones(self.size), lead])
        ratings = self.best + shift * step
        for _ in range(MOST_STEPS):
            ratings, forces = self._likeliest(ratings, fixed)
            # The profile is concave and its slope is the force, so Newton's method is safe.
            change = float((wanted - self._log_likelihood(ratings)) / forces[1])
            ratings, shift = ratings + change * step, shift + change
            if abs(change) < 100 * TOLERANCE:
                break
        return shift

    def _likeliest(self, ratings: Floats, fixed: Floats) -> tuple[Floats, Floats]:
        """The best ratings that leave `fixed @ ratings` as it is, and Lagrange's multipliers."""
        zeros = np.zeros((len(fixed), len(fixed)))
        damping = TOLERANCE**2 * self.games.max() * np.eye(self.size)  # For odds too long to hold.
        for _ in range(MOST_STEPS):
            slope = (self.points - self.games * _expected(ratings)).sum(axis=1)
            system = np.block([[self._information(ratings) + damping, fixed.T], [fixed, zeros]])
            solution = np.linalg.solve(system, np.concatenate([slope, zeros[0]]))
            step, forces = solution[: self.size], solution[self.size :]
            step *= LONGEST_STEP / max(np.abs(step).max(), LONGEST_STEP)
            before = self._log_likelihood(ratings)
            while np.abs(step).max() > TOLERANCE and self._log_likelihood(ratings + step) < before:
                step /= 2
            ratings = ratings + step
            if np.abs(step).max() <= TOLERANCE:
                break
        return ratings, forces

    def _log_likelihood(self, ratings: Floats) -> float:
        return float((self.points * _log_expected(ratings)).sum())

    def _information(self, ratings: Floats) -> Floats:
        expected = _expected(ratings)
        return _laplacian(self.games * expected * expected.T)

    def _variances(self) -> Floats:
        """Of each match's points. One that was closer than the ratings say has its own spread."""
        expected, shares = _expected(self.best), self.points / (self.games + np.eye(self.size))
        spread = np.maximum(expected * expected.T, shares * shares.T)
        variances: Floats = self.games * spread * self.dispersion
        return variances


def _dispersion(sample: Sample, games: int) -> float:
    """The variance of a match's points, over that of as many tosses of a coin."""
    widest = sample.pairs * sample.mean * (1 - sample.mean)
    share = (sample.pairs * sample.variance + IMAGINED_SPREAD) / (widest + IMAGINED_SPREAD)
    return share * games / sample.pairs


def _linked_players(scored: Floats) -> Floats:
    """The weights of an average over the largest group that has taken points from each other.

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
