"""Plays a match."""

from __future__ import annotations

import contextlib
import itertools
import random
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from .. import _checks as checks
from .._game import Game, base_copy
from .._jobs import long_work, players
from .._jobs.journal import Journal, digest
from .._jobs.players import AnyPlayer
from .._notation import names
from ..errors import InvalidBoardError
from ..records import Record
from . import _swap2
from ._play import GameLog, Pairing, colour_of_a, play
from ._results import MatchResult, Scoresheet
from ._sprt import SPRT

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
    checkpoint: checks.Path | None = None,
    sprt: SPRT | None = None,
    swap2: bool = False,
) -> MatchResult:
    """Play `games` games from `board`; `a` is X in the first, and colours alternate.

    `openings` are boards, or moves to play on `board`. Each serves two games, in an order that
    `seed` sets. A player loses the game if it raises, moves illegally, or takes more than
    `time_limit` seconds over a move. `progress` is called with the match so far after each game.

    `checkpoint` is a file that keeps each finished game; the same call then goes on from there.
    Ctrl-C or an error carries the match so far as `partial`.

    With `sprt`, the match ends after the first pair of games at which that test has a verdict.

    With `swap2`, `a` opens the first game, they take turns at that, and colours are chosen. A
    player decides through its method `swap2(board)`; for one that has none, the engine does.

    >>> from tictactoe.arena import Bot
    >>> match(Bot(), Bot(), board=Board(), games=4, seed=1)
    MatchResult(wins=0, draws=4, losses=0, elo=0)
    """
    players.check_player(a, "a")
    players.check_player(b, "b")
    checks.executor(executor)
    checks.callback(progress)
    if sprt is not None and not isinstance(sprt, SPRT):
        raise TypeError(f"sprt must be an arena.SPRT, not {checks.show(sprt)}")
    games = checks.bounded(games, "games", 1, MAX_GAMES)
    limit = None if time_limit is None else checks.seconds(time_limit, "time_limit")
    board = base_copy(board, "match")
    swap2 = _swap2.checked_option(swap2, board, openings)
    starts = starts_of(board, openings)
    seed = None if seed is None else checks.integer(seed, "seed")
    with Journal(checkpoint, "match") as journal:
        seed = journal.seed(seed)
        # The number of games and the test are left out, since they only say where to stop.
        journal.begin(
            {
                "players": [players.identity_of(a), players.identity_of(b)],
                "board or openings": digest(start.to_string(moves=True) for start in starts),
                "time limit": limit,
                "opening rule": "swap2" if swap2 else None,
                "seed": seed,
            }
        )
        rng = random.Random(seed)
        rng.shuffle(starts)
        pairing = Pairing(players.name_of(a), players.name_of(b), starts, swap2)
        known = _kept_games(journal, pairing, games)
        sheet, referee = Scoresheet(), Referee(sprt)
        tasks = (
            (a, b, pairing.start(game), colour_of_a(game), rng.getrandbits(62), limit, swap2)
            for game in itertools.takewhile(lambda _: not referee.has_verdict, range(games))
        )

        def collect(game: int, log: GameLog) -> None:
            if not referee.has_verdict:
                sheet.add(*pairing.scored(game, log))
                referee.look(sheet)

        def report() -> None:
            if progress is not None:
                progress(sheet.so_far())
            if referee.has_verdict:
                raise Decided

        with long_work.handing_back(sheet.result), contextlib.suppress(Decided):
            long_work.finish(
                executor,
                play,
                tasks,
                known=known,
                keep=lambda game, log: journal.add([game, *log.entry()]),
                collect=collect,
                progress=report,
            )
    return sheet.result()


class Decided(Exception):
    """Ends the work, which cancels the games that an executor has not begun."""


class Referee:
    """Sees the games in their order, so it stops at the same one however they were played."""

    def __init__(self, sprt: SPRT | None) -> None:
        self.sprt, self.has_verdict = sprt, False

    def look(self, sheet: Scoresheet) -> None:
        if self.sprt is not None and len(sheet.scores) % 2 == 0:
            self.has_verdict = self.sprt.verdict(sheet.so_far()) is not None


def _kept_games(journal: Journal, pairing: Pairing, games: int) -> dict[int, GameLog]:
    known = {}

    def restore(entry: Any) -> None:
        game, *fields = entry
        if checks.bounded(game, "game", 0, MAX_GAMES) < games:
            known[game] = pairing.restored(game, fields)

    journal.replay(restore)
    return known


def starts_of(board: Game, openings: Iterable[Any] | None) -> list[Game]:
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
            own, wanted = start._rules.game, board._rules.game
            cause = f": it is {own}, and the match is {wanted}" * (own != wanted)
            raise InvalidBoardError(
                f"opening {number} is not on the match's board and rules{cause}"
            )
        if start.is_over:
            raise InvalidBoardError(f"opening {number} is a finished game")
        starts.append(start)
    if not starts:
        raise ValueError("openings is empty: leave it out to start from the board")
    return starts
