"""What a match came to."""

from __future__ import annotations

import collections
import functools
import math
import statistics
from dataclasses import dataclass
from typing import Any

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
        return self._count(1)

    @property
    def draws(self) -> int:
        """How many games were drawn."""
        return self._count(0.5)

    @property
    def losses(self) -> int:
        """How many games `a` lost."""
        return self._count(0)

    @property
    def score(self) -> float:
        """The share of the points, from 0 to 1."""
        return statistics.fmean(self.scores or [0.5])

    @property
    def elo(self) -> float:
        """The difference in rating. A clean sweep counts as a quarter of a point short of one."""
        margin = 0.25 / max(self._games, 1)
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

    @property
    def _games(self) -> int:
        return len(self.scores)

    def _count(self, score: float) -> int:
        return self.scores.count(score)


class Scoresheet:
    """The games of a running match. Its lists only ever grow."""

    def __init__(self) -> None:
        self.scores: list[float] = []
        self.records: list[Record] = []
        self.forfeits: list[Forfeit] = []
        self.counts: collections.Counter[float] = collections.Counter()

    def add(self, score: float, record: Record, forfeit: Forfeit | None) -> None:
        self.records.append(record)
        if forfeit is not None:
            self.forfeits.append(forfeit)
        self.counts[score] += 1
        self.scores.append(score)

    def result(self) -> MatchResult:
        # Ctrl-C may have come in the middle of `add`.
        records = self.records[: len(self.scores)]
        return MatchResult(tuple(self.scores), tuple(records), tuple(self.forfeits))

    def so_far(self) -> MatchResult:
        """A result that costs the same to make however many games there are."""
        result = object.__new__(ResultSoFar)
        vars(result).update(_sheet=self, _counts=dict(self.counts), _forfeited=len(self.forfeits))
        return result


class ResultSoFar(MatchResult):
    """What `progress` gets. Its tuples are copied from the scoresheet only if they are read."""

    _sheet: Scoresheet
    _counts: dict[float, int]
    _forfeited: int

    def __new__(cls, *fields: Any, **named_fields: Any) -> Any:
        """`dataclasses.replace` calls the class, and gets a plain result."""
        return MatchResult(*fields, **named_fields)

    @functools.cached_property
    def scores(self) -> tuple[float, ...]:
        return _first(self._games, self._sheet.scores)

    @functools.cached_property
    def records(self) -> tuple[Record, ...]:
        return _first(self._games, self._sheet.records)

    @functools.cached_property
    def forfeits(self) -> tuple[Forfeit, ...]:
        return _first(self._forfeited, self._sheet.forfeits)

    @property
    def score(self) -> float:
        return (self.wins + self.draws / 2) / self._games

    @property
    def _games(self) -> int:
        return sum(self._counts.values())

    def _count(self, score: float) -> int:
        return self._counts.get(score, 0)

    def __eq__(self, other: object) -> bool:
        return MatchResult(self.scores, self.records, self.forfeits) == other

    def __reduce__(self) -> tuple[Any, ...]:
        return MatchResult, (self.scores, self.records, self.forfeits)


def _first(count: int, items: list[Any]) -> tuple[Any, ...]:
    return tuple(items if count == len(items) else items[:count])


def _elo(score: float) -> float:
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))
