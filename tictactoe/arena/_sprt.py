"""The sequential probability ratio test, which ends a match once its question is answered."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, Literal

from .._checks import show
from ..results import as_dict
from ._results import MatchResult
from ._statistics import score_of

MAX_ELO = 2000
MIN_ERROR_RATE = 1e-12


@dataclass(frozen=True)
class SPRT:
    """Is player `a` stronger by at least `elo1` ("H1"), or by at most `elo0` ("H0")?

    `alpha` is the chance of "H1" if the truth is `elo0`, and `beta` that of "H0" if it is `elo1`.
    Between the two, either answer may come. Give it to `match` as `sprt`.

    >>> from tictactoe.arena import Bot, match
    >>> test = SPRT(0, 100)
    >>> result = match(Bot(level=8), Bot(level=1), board=Board(9), games=1000, seed=1, sprt=test)
    >>> test.verdict(result), len(result.scores) < 50
    ('H1', True)
    """

    elo0: float
    elo1: float
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        elos, rates = (-MAX_ELO, MAX_ELO), (MIN_ERROR_RATE, 0.49)
        for name, limits in {"elo0": elos, "elo1": elos, "alpha": rates, "beta": rates}.items():
            object.__setattr__(self, name, _number(getattr(self, name), name, *limits))
        if self.elo0 >= self.elo1:
            raise ValueError(f"elo0 must be less than elo1, not {self.elo0:g} and {self.elo1:g}")

    @property
    def bounds(self) -> tuple[float, float]:
        """The values of `llr` at which the test accepts "H0", and "H1"."""
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def llr(self, result: MatchResult) -> float:
        """The logarithm of the likelihood ratio: above 0 if the games speak for "H1"."""
        if not isinstance(result, MatchResult):
            raise TypeError(f"result must be a MatchResult, not {show(result)}")
        likelihood = result._sample.log_likelihood
        return likelihood(score_of(self.elo1)) - likelihood(score_of(self.elo0))

    def verdict(self, result: MatchResult) -> Literal["H0", "H1"] | None:
        """Return the accepted hypothesis, or `None`. None is accepted half way through a pair."""
        llr, (lower, upper) = self.llr(result), self.bounds
        if result.games % 2 or lower < llr < upper:
            return None
        return "H1" if llr >= upper else "H0"

    def to_dict(self) -> dict[str, Any]:
        """Return the fields and `bounds` in plain JSON types."""
        return as_dict(self, "bounds")


def _number(value: Any, name: str, low: float, high: float) -> float:
    if type(value).__name__ in ("bool", "bool_") or not hasattr(type(value), "__float__"):
        raise TypeError(f"{name} must be a number, not {show(value)}")
    if not low <= value <= high:
        raise ValueError(f"{name} must be from {low:g} to {high:g}, not {show(value)}")
    return float(value)
