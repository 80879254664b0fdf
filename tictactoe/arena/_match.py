"""Plays a match."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from .. import _checks as checks
from .._game import Game
from .._jobs.checkpoint import Checkpoint
from .._jobs.players import AnyPlayer, check_player, name_of
from .._jobs.run import partial_on_error
from ._play import Conditions, Pairing, is_forfeit, run_games
from ._results import MatchResult, Scoresheet
from ._sprt import SPRT

if TYPE_CHECKING:
    from concurrent.futures import Executor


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
    trust_checkpoint: bool = False,
    retry_failed: bool = False,
    sprt: SPRT | None = None,
    swap2: bool = False,
) -> MatchResult:
    """Play `games` games from `board`; `a` is X in the first, and colours alternate.

    `openings` are boards, or moves to play on `board`. Each serves two games, in an order that
    `seed` sets. A player loses the game if it raises, moves illegally, or takes more than
    `time_limit` seconds over a move. `progress` is called with the match so far after each game.

    `checkpoint` is a file that keeps each finished game; the same call then goes on from there.
    It is refused if a player has changed, unless `trust_checkpoint` is true. With `retry_failed`,
    its forfeited games are played again. Ctrl-C or an error carries the match so far as `partial`.

    With `sprt`, the match ends after the first pair of games at which that test has a verdict.

    With `swap2`, `a` opens the first game, they take turns at that, and colours are chosen. A
    player decides through its method `swap2(board)`; for one that has none, the engine does.

    >>> from tictactoe.arena import Bot
    >>> match(Bot(), Bot(), board=Board(), games=4, seed=1)
    MatchResult(wins=0, draws=4, losses=0, elo=0)
    """
    check_player(a, "a")
    check_player(b, "b")
    checks.long_work(executor, progress, trust_checkpoint, retry_failed)
    if sprt is not None and not isinstance(sprt, SPRT):
        raise TypeError(f"sprt must be an arena.SPRT, not {checks.show(sprt)}")
    games = checks.bounded(games, "games", 1, checks.MAX_GAMES)
    conditions = Conditions.checked(board, openings, time_limit, swap2)
    seed = None if seed is None else checks.integer(seed, "seed")
    with Checkpoint(checkpoint, "match") as store:
        seed = store.seed(seed)
        store.begin(conditions.job(seed), {"player a": a, "player b": b}, trust_checkpoint)
        rng = random.Random(seed)
        rng.shuffle(conditions.starts)
        pairing = Pairing(a, b, (name_of(a), name_of(b)), conditions)
        store.load(pairing.decode)
        if retry_failed:
            store.forget(is_forfeit)
        tasks = ((game, pairing.arguments(game, rng.getrandbits(62))) for game in range(games))
        sheet = Scoresheet()

        def finished_part() -> MatchResult:
            for game, log in run.leftovers():
                sheet.add(*pairing.scored(game, log))
            return sheet.result()

        with run_games(tasks, conditions, executor, store) as run, partial_on_error(finished_part):
            for game, log, is_new in run:
                sheet.add(*pairing.scored(game, log))
                if is_new and progress is not None:
                    progress(sheet.result())
                if sprt is not None and game % 2 == 1 and sprt.verdict(sheet.result()):
                    break
    return sheet.result()
