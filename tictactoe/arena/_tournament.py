"""Plays a round robin."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from .. import _checks as checks
from .._checks import show
from .._game import Game, base_copy
from .._jobs import long_work
from .._jobs.journal import Journal, digest
from .._jobs.players import AnyPlayer, check_player, identity_of
from . import _swap2
from ._match import MAX_GAMES, starts_of
from ._play import GameLog, Pairing, colour_of_a, play
from ._results import Scoresheet
from ._standings import TournamentResult, check_anchor

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_PLAYERS = 100
LONGEST_NAME = 1000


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
    field = checked_field(players, anchor)
    names, pairs = tuple(field), list(itertools.combinations(field, 2))
    games = checks.bounded(games, "games", 1, MAX_GAMES // len(pairs))
    sheets = {pair: Scoresheet() for pair in pairs}
    latest = {pair: sheet.so_far() for pair, sheet in sheets.items()}
    checks.executor(executor)
    checks.callback(progress)
    limit = None if time_limit is None else checks.seconds(time_limit, "time_limit")
    board = base_copy(board, "tournament")
    swap2 = _swap2.checked_option(swap2, board, openings)
    starts = starts_of(board, openings)
    seed = None if seed is None else checks.integer(seed, "seed")
    with Journal(checkpoint, "tournament") as journal:
        seed = journal.seed(seed)
        journal.begin(
            {
                "players": [[name, *identity_of(player)] for name, player in field.items()],
                "board or openings": digest(start.to_string(moves=True) for start in starts),
                "time limit": limit,
                "opening rule": "swap2" if swap2 else None,
                "seed": seed,
            }
        )
        schedule = Schedule(pairs, games, starts, seed, swap2)
        known = _kept_games(journal, schedule)

        def task(index: int) -> tuple[Any, ...]:
            (a, b), game = schedule.game(index)
            start, colour = schedule.pairings[a, b].start(game), colour_of_a(game)
            return field[a], field[b], start, colour, schedule.next_seed((a, b)), limit, swap2

        def keep(index: int, log: GameLog) -> None:
            pair, game = schedule.game(index)
            journal.add([*pair, game, *log.entry()])

        def collect(index: int, log: GameLog) -> None:
            pair, game = schedule.game(index)
            sheets[pair].add(*schedule.pairings[pair].scored(game, log))
            latest[pair] = sheets[pair].so_far()

        def report() -> None:
            if progress is not None:
                progress(TournamentResult(names, latest.copy(), anchor))

        def result() -> TournamentResult:
            return TournamentResult(names, {pair: sheets[pair].result() for pair in pairs}, anchor)

        tasks = map(task, range(games * len(pairs)))
        with long_work.handing_back(result):
            long_work.finish(
                executor, play, tasks, known=known, keep=keep, collect=collect, progress=report
            )
    return result()


class Schedule:
    """The order of the games: in each round, every pair of players has its next two."""

    def __init__(
        self, pairs: list[tuple[str, str]], games: int, starts: list[Game], seed: int, swap2: bool
    ) -> None:
        self.pairs, self.games = pairs, games
        self._places = {pair: place for place, pair in enumerate(pairs)}
        # Each match has its own seeds and its own order of the openings. The ratings' intervals
        # take the matches to be independent.
        rng = random.Random(seed)
        self._rngs = {pair: random.Random(rng.getrandbits(64)) for pair in pairs}
        self.pairings = {
            pair: Pairing(*pair, _dealt(starts, (games + 1) // 2, self.next_seed(pair)), swap2)
            for pair in pairs
        }

    def game(self, index: int) -> tuple[tuple[str, str], int]:
        """Who plays the game with this index, and its number in their match."""
        round_number, rest = divmod(index, 2 * len(self.pairs))
        place, leg = divmod(rest, self._legs(round_number))
        return self.pairs[place], 2 * round_number + leg

    def index(self, pair: tuple[str, str], game: int) -> int:
        round_number, leg = divmod(game, 2)
        before = 2 * len(self.pairs) * round_number
        return before + self._legs(round_number) * self._places[pair] + leg

    def next_seed(self, pair: tuple[str, str]) -> int:
        return self._rngs[pair].getrandbits(62)

    def _legs(self, round_number: int) -> int:
        """The games of each pair in a round: one only in the last, if their number is odd."""
        return min(self.games - 2 * round_number, 2)


def _dealt(starts: list[Game], count: int, seed: int) -> list[Game]:
    """The first `count` of a shuffle. Unlike with `random.sample`, more begin with the same."""
    rng, deck = random.Random(seed), starts.copy()
    for place in range(min(count, len(deck))):
        other = rng.randrange(place, len(deck))
        deck[place], deck[other] = deck[other], deck[place]
    return deck[:count]


def _kept_games(journal: Journal, schedule: Schedule) -> dict[int, GameLog]:
    known = {}

    def restore(entry: Any) -> None:
        a, b, game, *fields = entry
        pairing = schedule.pairings[a, b]
        if checks.bounded(game, "game", 0, MAX_GAMES) < schedule.games:
            known[schedule.index((a, b), game)] = pairing.restored(game, fields)

    journal.replay(restore)
    return known


def checked_field(players: object, anchor: object) -> dict[str, AnyPlayer]:
    if not isinstance(players, Mapping):
        raise TypeError(f"players must be a dictionary from names to players, not {show(players)}")
    checks.bounded(len(players), "the number of players", 2, MAX_PLAYERS)
    for name, player in players.items():
        if not isinstance(name, str):
            raise TypeError(f"a player's name must be a string, not {show(name)}")
        # Names go into tables and records, where a control character would not stay text.
        if not (name.strip() and name.isprintable() and len(name) <= LONGEST_NAME):
            wanted = f"1 to {LONGEST_NAME} printable characters"
            raise ValueError(f"a player's name must be {wanted}, not {show(name)}")
        check_player(player, f"player {show(name)}")
    check_anchor(anchor, tuple(players))
    return dict(players)
