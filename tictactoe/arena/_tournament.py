"""Plays a round robin."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from .. import _checks as checks
from .._checks import show
from .._game import Game
from .._jobs.checkpoint import Checkpoint
from .._jobs.players import AnyPlayer, check_player
from .._jobs.run import partial_on_error
from ._play import Conditions, GameLog, Pairing, is_forfeit, run_games
from ._results import TournamentResult, TournamentSheet, check_anchor

if TYPE_CHECKING:
    from concurrent.futures import Executor

GameKey = tuple[str, str, int]  # The players' names, and the game's number in their match.

MAX_PLAYERS = 100
MAX_NAME_LENGTH = 1000


def tournament(
    players: Mapping[str, AnyPlayer],
    *,
    board: Game,
    games: int,
    seed: int | None,
    openings: Iterable[Any] | None = None,
    anchor: str | None = None,
    time_limit: float | None = None,
    executor: Executor | None = None,
    progress: Callable[[TournamentResult], object] | None = None,
    checkpoint: checks.Path | None = None,
    trust_checkpoint: bool = False,
    retry_failed: bool = False,
    swap2: bool = False,
) -> TournamentResult:
    """Play a match of `games` games between each two of `players`, and rate them.

    `players` maps names to players, and `anchor` names one whose rating is to be 0. The rest is
    as for `match`. The matches advance in step, two games at a time, so the ratings that
    `progress` or `partial` gives are fair, and a later call may ask for more games.

    >>> from tictactoe.arena import Bot
    >>> field = {f"level {level}": Bot(level=level) for level in (1, 4, 8)}
    >>> list(tournament(field, board=Board(9), games=6, seed=1).ratings)
    ['level 8', 'level 4', 'level 1']
    """
    field = _checked_field(players, anchor)
    pairs = list(itertools.combinations(field, 2))
    games = checks.bounded(games, "games", 1, checks.MAX_GAMES // len(pairs))
    checks.long_work(executor, progress, trust_checkpoint, retry_failed)
    conditions = Conditions.checked(board, openings, time_limit, swap2)
    seed = None if seed is None else checks.integer(seed, "seed")
    with Checkpoint(checkpoint, "tournament") as store:
        seed = store.seed(seed)
        roles = {f"player {name}": player for name, player in field.items()}
        store.begin({"names": list(field), **conditions.job(seed)}, roles, trust_checkpoint)
        schedule = Schedule(field, games, conditions, seed)
        store.load(schedule.decode)
        if retry_failed:
            store.forget(is_forfeit)
        tasks = schedule.tasks()
        sheet = TournamentSheet(tuple(field), pairs, anchor)

        def add(key: GameKey, log: GameLog) -> None:
            a, b, game = key
            sheet.add((a, b), *schedule.pairings[a, b].scored(game, log))

        def finished_part() -> TournamentResult:
            for key, log in run.leftovers():
                add(key, log)
            return sheet.final_result()

        with run_games(tasks, conditions, executor, store) as run, partial_on_error(finished_part):
            for key, log, is_new in run:
                add(key, log)
                if is_new and progress is not None:
                    progress(sheet.result())
    return sheet.final_result()


class Schedule:
    """The order of the games: in each round, every pair of players has its next two."""

    def __init__(
        self, field: dict[str, AnyPlayer], games: int, conditions: Conditions, seed: int
    ) -> None:
        self.games = games
        # Each match has its own seeds and its own order of the openings, since the ratings'
        # intervals take the matches to be independent.
        rng = random.Random(seed)
        pairs = itertools.combinations(field, 2)
        self._rngs = {pair: random.Random(rng.getrandbits(64)) for pair in pairs}
        self.pairings = {}
        for (a, b), pair_rng in self._rngs.items():
            starts = _shuffled(conditions.starts, (games + 1) // 2, pair_rng.getrandbits(62))
            own_conditions = conditions._replace(starts=starts)
            self.pairings[a, b] = Pairing(field[a], field[b], (a, b), own_conditions)

    def tasks(self) -> Iterator[tuple[GameKey, tuple[Any, ...]]]:
        for first in range(0, self.games, 2):
            for (a, b), pairing in self.pairings.items():
                for game in range(first, min(first + 2, self.games)):
                    yield (a, b, game), pairing.arguments(game, self._rngs[a, b].getrandbits(62))

    def decode(self, key: GameKey, fields: list[Any]) -> GameLog | None:
        """Return a log from a checkpoint, or `None` for a game beyond those that were asked for."""
        a, b, game = key
        pairing = self.pairings[a, b]
        return pairing.decode(game, fields) if game < self.games else None


def _shuffled(starts: list[Game], count: int, seed: int) -> list[Game]:
    """Return the first `count` of a shuffle. A larger `count` begins with the same ones."""
    rng, deck = random.Random(seed), starts.copy()
    for place in range(min(count, len(deck))):
        other = rng.randrange(place, len(deck))
        deck[place], deck[other] = deck[other], deck[place]
    return deck[:count]


def _checked_field(players: object, anchor: object) -> dict[str, AnyPlayer]:
    if not isinstance(players, Mapping):
        raise TypeError(f"players must be a dictionary from names to players, not {show(players)}")
    checks.bounded(len(players), "the number of players", 2, MAX_PLAYERS)
    for name, player in players.items():
        if not isinstance(name, str):
            raise TypeError(f"a player's name must be a string, not {show(name)}")
        # Names go into tables and records, where a control character would not stay text.
        if not (name.strip() and name.isprintable() and len(name) <= MAX_NAME_LENGTH):
            wanted = f"1 to {MAX_NAME_LENGTH} printable characters"
            raise ValueError(f"a player's name must be {wanted}, not {show(name)}")
        check_player(player, f"player {show(name)}")
    check_anchor(anchor, tuple(players))
    return dict(players)
