"""What a tournament came to."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .._checks import show
from ..records import Record
from ._results import Forfeit, MatchResult

if TYPE_CHECKING:
    from ._ratings import Fit


@dataclass(frozen=True)
class TournamentResult:
    """A round robin. `matches` has each pair of `players` once, in their order; `str` is a table.

    `anchor` names the player who is rated 0. Without one the average is 0, and it leaves out
    those who won or lost everything against the main group of players.

    >>> from tictactoe.arena import Bot, tournament
    >>> field = {"weak": Bot(level=1), "strong": Bot(level=8)}
    >>> result = tournament(field, board=Board(9), games=4, seed=1)
    >>> list(result.ratings), result.matches["weak", "strong"].losses
    (['strong', 'weak'], 4)
    """

    players: tuple[str, ...]
    matches: Mapping[tuple[str, str], MatchResult]
    anchor: str | None = None

    def __post_init__(self) -> None:
        check_anchor(self.anchor, self.players)

    def __repr__(self) -> str:
        ratings = ", ".join(f"{name!r}: {round(elo)}" for name, elo in self.ratings.items())
        return f"TournamentResult(games={self.games}, ratings={{{ratings}}})"

    def __reduce__(self) -> tuple[Any, ...]:
        return TournamentResult, (self.players, dict(self.matches), self.anchor)

    def __str__(self) -> str:
        """The players by rating, each with its points against the player of each rank."""
        ranked, intervals, points = list(self.ratings), self.intervals, self.points
        ranks = [str(rank) for rank in range(1, len(ranked) + 1)]
        rows = [["", "Player", "Elo", "95% interval", "Points", "Games", *ranks]]
        for rank, (name, elo) in zip(ranks, self.ratings.items(), strict=True):
            met = {other: self.between(name, other) for other in ranked if other != name}
            rows.append(
                [
                    rank,
                    name,
                    f"{round(elo):+}",
                    "{:+} to {:+}".format(*map(round, intervals[name])),
                    _points_text(points[name]),
                    str(sum(match._games for match in met.values())),
                    *(_points_text(_points(met[each])) if each in met else "-" for each in ranked),
                ]
            )
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            row[1] = row[1].ljust(widths[1])
        return "\n".join("  ".join(map(str.rjust, row, widths)) for row in rows)

    @property
    def games(self) -> int:
        """How many games were played in all."""
        return sum(match._games for match in self.matches.values())

    @property
    def points(self) -> dict[str, float]:
        """Each player's wins, with half of its draws."""
        points = dict.fromkeys(self.players, 0.0)
        for (a, b), match in self.matches.items():
            points[a] += _points(match)
            points[b] += match._games - _points(match)
        return points

    @property
    def ratings(self) -> dict[str, float]:
        """Each player's Elo, the best first. It is finite even after a clean sweep."""
        ratings = {name: self._fit.rating(number) for number, name in enumerate(self.players)}
        # Rounding keeps equal players in their order.
        return dict(sorted(ratings.items(), key=lambda item: -round(item[1], 3)))

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """The 95% interval of each of `ratings`, with games counted as in a match's."""
        return {name: self._intervals[name] for name in self.ratings}

    @property
    def records(self) -> tuple[Record, ...]:
        """Every game, match by match."""
        return tuple(record for match in self.matches.values() for record in match.records)

    def between(self, a: str, b: str) -> MatchResult:
        """The match of two players as `a` sees it, whichever of them is listed first."""
        if (a, b) in self.matches:
            return self.matches[a, b]
        if (b, a) not in self.matches:
            raise KeyError(f"there is no match between {show(a)} and {show(b)}")
        match, other = self.matches[b, a], {"a": "b", "b": "a"}
        return MatchResult(
            tuple(1 - score for score in match.scores),
            match.records,
            tuple(Forfeit(each.game, other[each.player], each.reason) for each in match.forfeits),
            tuple(colour.opponent for colour in match.colours),
        )

    @functools.cached_property
    def _fit(self) -> Fit:
        from ._ratings import Fit  # It needs NumPy, which would slow the start of every command.

        numbers = {name: number for number, name in enumerate(self.players)}
        matches = {(numbers[a], numbers[b]): match for (a, b), match in self.matches.items()}
        return Fit(len(numbers), matches, None if self.anchor is None else numbers[self.anchor])

    @functools.cached_property
    def _intervals(self) -> dict[str, tuple[float, float]]:
        return {name: self._fit.interval(number) for number, name in enumerate(self.players)}


def check_anchor(anchor: object, players: tuple[str, ...]) -> None:
    if anchor is not None and anchor not in players:
        raise ValueError(f"anchor must name one of the players, not {show(anchor)}")


def _points(match: MatchResult) -> float:
    return match.wins + match.draws / 2


def _points_text(points: float) -> str:
    return f"{points:.1f}".removesuffix(".0")
