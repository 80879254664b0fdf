"""Plays a match."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from .._game import Game, base_copy
from .._run import checks, long_work, players
from .._run.players import AnyPlayer
from .._text import files, names
from .._text.journal import Journal, digest
from ..errors import InvalidBoardError
from ..records import Record
from ._play import GameLog, Pairing, checked_log, colour_of_a, play
from ._result import MatchResult, Scoresheet

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_GAMES = 10_000_000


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
    checkpoint: files.Path | None = None,
) -> MatchResult:
    """Play `games` games from `board`; `a` is X in the first, and colours alternate.

    `openings` are boards, or moves to play on `board`. Each serves two games, in an order that
    `seed` sets. A player loses the game if it raises, moves illegally, or takes more than
    `time_limit` seconds over a move. `progress` is called with the match so far after each game.

    `checkpoint` is a file that keeps each finished game; the same call then goes on from there.
    Ctrl-C or an error carries the match so far as `partial`.

    >>> from tictactoe.arena import Bot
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
    seed = None if seed is None else checks.integer(seed, "seed")
    with Journal(checkpoint, "match") as journal:
        seed = journal.seed(seed)
        # The number of games is left out, since a longer match begins with the same games.
        journal.begin(
            {
                "players": [players.identity_of(a), players.identity_of(b)],
                "board or openings": digest(start.to_string(moves=True) for start in starts),
                "time limit": limit,
                "seed": seed,
            }
        )
        rng = random.Random(seed)
        rng.shuffle(starts)
        pairing = Pairing(players.name_of(a), players.name_of(b), starts)
        known = _kept_games(journal, pairing, games)
        tasks = (
            (a, b, pairing.start(game), colour_of_a(game), rng.getrandbits(62), limit)
            for game in range(games)
        )
        sheet = Scoresheet()
        with long_work.handing_back(sheet.result):
            long_work.finish(
                executor,
                play,
                tasks,
                known=known,
                keep=lambda game, log: journal.add([game, *log]),
                collect=lambda game, log: sheet.add(*pairing.scored(game, log)),
                progress=lambda: None if progress is None else progress(sheet.so_far()),
            )
    return sheet.result()


def _kept_games(journal: Journal, pairing: Pairing, games: int) -> dict[int, GameLog]:
    known = {}

    def restore(entry: Any) -> None:
        game, *fields = entry
        if checks.bounded(game, "game", 0, MAX_GAMES) < games:
            known[game] = checked_log(GameLog(*fields), pairing.start(game))

    journal.replay(restore)
    return known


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
