"""Plays a match."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from .._game import Game, base_copy
from .._run import checks, players
from .._run.executors import in_order
from .._run.players import AnyPlayer
from .._text import names
from ..errors import InvalidBoardError
from ..player import O, Player, X
from ..records import Record
from ..records._record import RESULTS
from ._result import Forfeit, MatchResult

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
) -> MatchResult:
    """Play `games` games from `board`; `a` is X in the first, and colours alternate.

    `openings` are boards, or moves to play on `board`. Each serves two games, in an order that
    `seed` sets. A player loses the game if it raises, moves illegally, or takes more than
    `time_limit` seconds over a move. `progress` is called with the match so far after each game.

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
