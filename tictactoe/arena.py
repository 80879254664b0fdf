"""Matches between players. A player is any callable from a board to a move."""

from __future__ import annotations

import contextlib
import math
import random
import statistics
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ._game import Game, base_copy
from ._run import checks, players
from ._run.executors import in_order
from ._run.players import AnyPlayer
from ._text import names
from .engine import Engine
from .errors import InvalidBoardError
from .player import O, Player, X
from .records import Record
from .records._record import RESULTS

if TYPE_CHECKING:
    from concurrent.futures import Executor

__all__ = ["Bot", "Forfeit", "MatchResult", "match"]

MAX_GAMES = 10_000_000
Z_95 = 1.959964


@dataclass(frozen=True, kw_only=True)
class Bot:
    """Our engine as a player that pickles. In a match it keeps its table through each game.

    With `nodes` and no `time`, its games depend on the match's seed alone.

    >>> Bot(level=9, nodes=1000)(Board.from_string("XX./.O./..."))
    2
    """

    level: int = 10
    time: float | None = None
    nodes: int | None = None
    threads: int = 1
    memory_mb: int = 64
    seed: int | None = None

    def __post_init__(self) -> None:
        checks.limits(self.time, self.nodes, None, None)
        self._player(self.seed)

    def __str__(self) -> str:
        return "tictactoe" if self.level == checks.MAX_LEVEL else f"tictactoe level {self.level}"

    def __call__(self, board: Game) -> int:
        return self._player(self.seed)(board)

    @contextlib.contextmanager
    def for_game(self, board: Game, seed: int) -> Iterator[Callable[[Game], int]]:
        """The player for one game of a match."""
        yield self._player(seed + (self.seed or 0))

    def _player(self, seed: int | None) -> Callable[[Game], int]:
        engine = Engine(memory_mb=self.memory_mb, threads=self.threads, level=self.level, seed=seed)
        return lambda board: engine._move(board, self.time, self.nodes)


@dataclass(frozen=True)
class Forfeit:
    """Game number `game`, from 0, was lost by `player`, "a" or "b", for this `reason`.

    >>> match(lambda board: "z9", Bot(), board=Board(), games=1, seed=1).forfeits[0].player
    'a'
    """

    game: int
    player: str
    reason: str


@dataclass(frozen=True)
class MatchResult:
    """A match as player `a` sees it. `scores` has 1, 0.5 or 0 for each of `records`.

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


def match(
    a: AnyPlayer,
    b: AnyPlayer,
    *,
    board: Game,
    games: int,
    seed: int | None,
    openings: Iterable[Any] | None = None,
    time_limit: float | None = None,
    executor: Executor | None = None,
    progress: Callable[[MatchResult], object] | None = None,
) -> MatchResult:
    """Play `games` games from `board`; `a` is X in the first, and colours alternate.

    `openings` are boards, or moves to play on `board`. Each serves two games, in an order that
    `seed` sets. A player loses the game if it raises, moves illegally, or takes more than
    `time_limit` seconds over a move. `progress` is called with the match so far after each game.

    >>> from tictactoe import Board
    >>> match(Bot(), Bot(), board=Board(), games=4, seed=1)
    MatchResult(wins=0, draws=4, losses=0, elo=0)
    """
    players.check_player(a, "a")
    players.check_player(b, "b")
    checks.executor(executor)
    checks.callback(progress)
    games = checks.bounded(games, "games", 1, MAX_GAMES)
    limit = None if time_limit is None else checks.seconds(time_limit, "time_limit")
    starts = _starts(base_copy(board, "match"), openings)
    rng = random.Random(checks.seed(seed))
    rng.shuffle(starts)
    tasks = (
        (a, b, starts[game // 2 % len(starts)], game, rng.getrandbits(62), limit)
        for game in range(games)
    )
    scores, records, forfeits = [], [], []
    for score, record, forfeit in in_order(executor, _play, tasks):
        scores.append(score)
        records.append(record)
        forfeits += [forfeit] if forfeit else []
        if progress is not None:
            progress(MatchResult(tuple(scores), tuple(records), tuple(forfeits)))
    return MatchResult(tuple(scores), tuple(records), tuple(forfeits))


def _elo(score: float) -> float:
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def _starts(board: Game, openings: Iterable[Any] | None) -> list[Game]:
    if isinstance(openings, (str, bytes)):
        raise TypeError("openings must be a list of openings, not one text")
    starts = []
    for number, opening in enumerate([()] if openings is None else openings, 1):
        opening = opening.board if isinstance(opening, Record) else opening
        if isinstance(opening, Game):
            start = base_copy(opening, "match")
        else:
            start = names.push_all(board.copy(), opening)
        if start._rules is not board._rules:
            raise InvalidBoardError(f"opening {number} is not on the match's board and rules")
        if start.is_over:
            raise InvalidBoardError(f"opening {number} is a finished game")
        starts.append(start)
    if not starts:
        raise ValueError("openings is empty: leave it out to start from the board")
    return starts


def _play(
    a: AnyPlayer, b: AnyPlayer, start: Game, game: int, seed: int, limit: float | None
) -> tuple[float, Record, Forfeit | None]:
    colour = O if game % 2 else X
    record = Record(start.copy())
    board = record.board
    names = {colour: players.name_of(a), colour.opponent: players.name_of(b)}
    record.tags.update(PB=names[X], PW=names[O], RO=str(game + 1))
    forfeit, how = None, ""
    with players.seated(a, board, seed) as first, players.seated(b, board, seed + 1) as second:
        while not board.is_over:
            reply = players.ask(first if board.turn is colour else second, board, limit)
            if reply.move is None:
                forfeit = Forfeit(game, "a" if board.turn is colour else "b", str(reply.fault))
                record.tags["GC"] = f"{board.turn} {reply.fault}"
                how = "T" if reply.late else "F"
                break
            board.push(reply.move)
            record.times.append(reply.seconds)
            record.comments.append("")
    winner: Player | None = board.turn.opponent if forfeit else board.winner
    record.tags["RE"] = RESULTS[winner] + how
    return 0.5 if winner is None else float(winner is colour), record, forfeit
