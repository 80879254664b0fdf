"""The results of matches and tournaments, finished or in progress."""

from __future__ import annotations

import bisect
import functools
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from .._checks import show
from .._notation.tables import format_table
from ..player import Player
from ..records import Record
from ..results import as_dict, plain
from ._statistics import Sample, SampleBuilder, elo_of

if TYPE_CHECKING:
    from ._ratings import Fit

Pair = tuple[str, str]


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

    def to_dict(self) -> dict[str, Any]:
        """Return the fields in plain JSON types."""
        return as_dict(self)


class Tally(NamedTuple):
    games: int = 0
    wins: int = 0
    draws: int = 0
    forfeits: int = 0


class Scoresheet:
    """The games of a match. It only grows, so a result can refer to its first games."""

    def __init__(self) -> None:
        self.scores: list[float] = []
        self.records: list[Record | Callable[[], Record]] = []  # Each is made on first use.
        self.forfeits: list[Forfeit] = []
        self.colours: list[Player] = []
        self.tallies = [Tally()]  # After 0 games, after 1, and so on.
        self._builder = SampleBuilder()
        self._lock = threading.RLock()  # `progress` may hand its results to other threads.

    def add(
        self, score: float, record: Callable[[], Record], forfeit: Forfeit | None, colour: Player
    ) -> None:
        self.records.append(record)
        self.colours.append(colour)
        if forfeit is not None:
            self.forfeits.append(forfeit)
        self.add_score(score)  # Last, so that a game that Ctrl-C cuts short does not count.

    def add_score(self, score: float) -> None:
        games, wins, draws, _ = self.tallies[-1]
        self.scores.append(score)
        tally = Tally(games + 1, wins + (score == 1), draws + (score == 0.5), len(self.forfeits))
        self.tallies.append(tally)

    def record(self, game: int) -> Record:
        with self._lock:
            record = self.records[game]
            if callable(record):
                record = self.records[game] = record()
            return record

    def result(self, games: int = -1) -> MatchResult:
        """Return the result of the first `games` games, by default of all, in constant time."""
        result = MatchResult.__new__(MatchResult)
        result._sheet, result._tally = self, self.tallies[games]
        return result

    def sample(self, games: int) -> Sample:
        """Return the sample of the first `games` games, going on from the last call if it can."""
        with self._lock:
            builder = self._builder if self._builder.games <= games else SampleBuilder()
            for game in range(builder.games, games):
                record = self.record(game) if game < len(self.records) else None
                builder.add(self.scores[game], record)
            return builder.sample()


class MatchResult:
    """A match as player `a` sees it.

    >>> from tictactoe.arena import Bot, match
    >>> result = match(Bot(), Bot(), board=Board(), games=2, seed=1)
    >>> result.scores, result.score, result.elo
    ((0.5, 0.5), 0.5, 0.0)
    """

    def __init__(
        self,
        scores: Iterable[float],
        records: Iterable[Record],
        forfeits: Iterable[Forfeit],
        colours: Iterable[Player] = (),
    ) -> None:
        self._sheet = sheet = Scoresheet()
        sheet.records, sheet.forfeits, sheet.colours = list(records), list(forfeits), list(colours)
        for score in scores:
            sheet.add_score(score)
        self._tally = sheet.tallies[-1]

    def __repr__(self) -> str:
        counts = f"wins={self.wins}, draws={self.draws}, losses={self.losses}"
        return f"MatchResult({counts}, elo={self.elo:.0f})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, MatchResult):
            return NotImplemented
        own = self.scores, self.records, self.forfeits
        return own == (other.scores, other.records, other.forfeits)

    def __hash__(self) -> int:
        return hash(self.scores)

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("scores", "records", "forfeits", "colours")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        MatchResult.__init__(self, **state)

    @functools.cached_property
    def scores(self) -> tuple[float, ...]:
        """1, 0.5 or 0 for each game."""
        return tuple(self._sheet.scores[: self.games])

    @functools.cached_property
    def records(self) -> tuple[Record, ...]:
        """The record of each game."""
        return tuple(map(self._sheet.record, range(min(self.games, len(self._sheet.records)))))

    @functools.cached_property
    def forfeits(self) -> tuple[Forfeit, ...]:
        """The games that a player lost by an error, an illegal move or the time limit."""
        return tuple(self._sheet.forfeits[: self._tally.forfeits])

    @functools.cached_property
    def colours(self) -> tuple[Player, ...]:
        """The side that `a` played in each game. It is empty in a result stored by release 0.1."""
        return tuple(self._sheet.colours[: self.games])

    @property
    def games(self) -> int:
        """How many games were played."""
        return self._tally.games

    @property
    def wins(self) -> int:
        """How many games `a` won."""
        return self._tally.wins

    @property
    def draws(self) -> int:
        """How many games were drawn."""
        return self._tally.draws

    @property
    def losses(self) -> int:
        """How many games `a` lost."""
        return self.games - self.wins - self.draws

    @property
    def score(self) -> float:
        """The share of the points, from 0 to 1."""
        return _points(self) / self.games if self.games else 0.5

    @property
    def elo(self) -> float:
        """The difference in rating. A clean sweep counts as a quarter of a point short of one."""
        margin = 0.25 / max(self.games, 1)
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

    def to_dict(self, *, records: bool = True) -> dict[str, Any]:
        """Return the properties in plain JSON types. An end of the interval may be `None`.

        `records=False` leaves out the games, which are nearly all of the size.
        """
        counts = "games", "wins", "draws", "losses", "distinct_games"
        strength = "score", "elo", "elo_interval"
        by_game = "scores", "colours", "forfeits", *(["records"] if records else [])
        return as_dict(self, *counts, *strength, *by_game)

    @functools.cached_property
    def _sample(self) -> Sample:
        return self._sheet.sample(self.games)


class TournamentSheet:
    """The games of a tournament: a scoresheet for each pair, and the order of their games."""

    def __init__(self, players: tuple[str, ...], pairs: list[Pair], anchor: str | None) -> None:
        self.players, self.anchor, self.games = players, anchor, 0
        self.sheets = {pair: Scoresheet() for pair in pairs}
        # For each game of a pair, how many games of the whole tournament came before it.
        self.positions: dict[Pair, list[int]] = {pair: [] for pair in pairs}

    def add(self, pair: Pair, *game: Any) -> None:
        """`game` is the arguments of `Scoresheet.add`."""
        self.sheets[pair].add(*game)
        self.positions[pair].append(self.games)
        self.games += 1

    def result(self) -> TournamentResult:
        """Return the result so far, in constant time."""
        return TournamentResult(self.players, MatchesSoFar(self), self.anchor)

    def final_result(self) -> TournamentResult:
        return TournamentResult(self.players, dict(MatchesSoFar(self)), self.anchor)


class MatchesSoFar(Mapping[Pair, MatchResult]):
    """The matches of a tournament as they stood when this was made."""

    def __init__(self, tournament: TournamentSheet) -> None:
        self._tournament, self.games = tournament, tournament.games

    def __getitem__(self, pair: Pair) -> MatchResult:
        played = bisect.bisect_left(self._tournament.positions[pair], self.games)
        return self._tournament.sheets[pair].result(played)

    def __iter__(self) -> Iterator[Pair]:
        return iter(self._tournament.sheets)

    def __len__(self) -> int:
        return len(self._tournament.sheets)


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
    matches: Mapping[Pair, MatchResult]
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
                    str(sum(match.games for match in met.values())),
                    *(_points_text(_points(met[each])) if each in met else "-" for each in ranked),
                ]
            )
        return format_table(rows, left={1})

    @property
    def games(self) -> int:
        """How many games were played in all."""
        if isinstance(self.matches, MatchesSoFar):
            return self.matches.games
        return sum(match.games for match in self.matches.values())

    @property
    def points(self) -> dict[str, float]:
        """Each player's wins, with half of its draws."""
        points = dict.fromkeys(self.players, 0.0)
        for (a, b), match in self.matches.items():
            points[a] += _points(match)
            points[b] += match.games - _points(match)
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

    def to_dict(self, *, records: bool = True) -> dict[str, Any]:
        """Return the players, the best first, and the matches in plain JSON types.

        Each match has its players as "a" and "b". `records=False` leaves out the games.
        """
        intervals, points = self.intervals, self.points
        players = [
            {"name": name, "elo": elo, "elo_interval": intervals[name], "points": points[name]}
            for name, elo in self.ratings.items()
        ]
        matches = [
            {"a": a, "b": b, **match.to_dict(records=records)}
            for (a, b), match in self.matches.items()
        ]
        return {
            "players": plain(players),
            **as_dict(self, "games", without={"players", "matches"}),
            "matches": matches,
        }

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
