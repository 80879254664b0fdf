"""What a match came to."""

from __future__ import annotations

import collections
import functools
import itertools
import statistics
import threading
from dataclasses import dataclass, field
from typing import Any

from ..player import Player
from ..records import Record
from ._statistics import Sample, SampleBuilder, elo_of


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

    `colours` has the side that `a` played in each. It is empty if an earlier release stored this.

    >>> from tictactoe.arena import Bot, match
    >>> result = match(Bot(), Bot(), board=Board(), games=2, seed=1)
    >>> result.scores, result.score, result.elo
    ((0.5, 0.5), 0.5, 0.0)
    """

    scores: tuple[float, ...]
    records: tuple[Record, ...]
    forfeits: tuple[Forfeit, ...]
    colours: tuple[Player, ...] = field(default=(), compare=False)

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
        return elo_of(min(max(self.score, margin), 1 - margin))

    @property
    def elo_interval(self) -> tuple[float, float]:
        """The 95% interval. Two games of one opening count as a pair, and a repeated game once."""
        low, high = self._sample.interval()
        return elo_of(low if self.score > 0 else 0), elo_of(high if self.score < 1 else 1)

    @property
    def distinct_games(self) -> int:
        """How many different games there are. Players that never vary need more openings."""
        return self._sample.distinct_games

    @property
    def _sample(self) -> Sample:
        builder = SampleBuilder()
        records = itertools.chain(self.records, itertools.repeat(None))
        for score, record in zip(self.scores, records, strict=False):
            builder.add(score, record)
        return builder.sample()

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
        self.colours: list[Player] = []
        self.counts: collections.Counter[float] = collections.Counter()
        self._builder = SampleBuilder()
        self._sampled = 0
        self._sampling = threading.Lock()  # `progress` may hand its results to other threads.

    def add(self, score: float, record: Record, forfeit: Forfeit | None, colour: Player) -> None:
        self.records.append(record)
        self.colours.append(colour)
        if forfeit is not None:
            self.forfeits.append(forfeit)
        self.counts[score] += 1
        self.scores.append(score)

    def result(self) -> MatchResult:
        # Ctrl-C may have come in the middle of `add`.
        games = len(self.scores)
        records, colours = _first(games, self.records), _first(games, self.colours)
        return MatchResult(tuple(self.scores), records, tuple(self.forfeits), colours)

    def so_far(self) -> MatchResult:
        """A result that costs the same to make however many games there are."""
        result = object.__new__(ResultSoFar)
        vars(result).update(_sheet=self, _counts=dict(self.counts), _forfeited=len(self.forfeits))
        return result

    def sample_of_first(self, games: int) -> Sample | None:
        """Go on from the last call, so that a match pays only if it asks. It cannot go back."""
        with self._sampling:
            if games < self._sampled:
                return None
            for game in range(self._sampled, games):
                self._builder.add(self.scores[game], self.records[game])
                self._sampled += 1
            return self._builder.sample()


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

    @functools.cached_property
    def colours(self) -> tuple[Player, ...]:
        return _first(self._games, self._sheet.colours)

    @property
    def score(self) -> float:
        return (self.wins + self.draws / 2) / self._games if self._games else 0.5

    @functools.cached_property
    def _sample(self) -> Sample:
        return self._sheet.sample_of_first(self._games) or super()._sample

    @property
    def _games(self) -> int:
        return sum(self._counts.values())

    def _count(self, score: float) -> int:
        return self._counts.get(score, 0)

    def __eq__(self, other: object) -> bool:
        return MatchResult(self.scores, self.records, self.forfeits) == other

    def __reduce__(self) -> tuple[Any, ...]:
        return MatchResult, (self.scores, self.records, self.forfeits, self.colours)


def _first(count: int, items: list[Any]) -> tuple[Any, ...]:
    return tuple(items if count == len(items) else items[:count])
