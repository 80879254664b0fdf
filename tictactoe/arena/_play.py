"""Plays one game of a match, and makes its record."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from .. import _checks as checks
from .._game import Game, base_copy
from .._jobs import players, pool
from .._jobs.checkpoint import digest
from .._jobs.players import AnyPlayer, ImportedPlayer, PerGamePlayer, Reply
from .._jobs.time_limit import TimeLimit
from .._notation import names
from .._swap2 import rules as swap2_rules
from .._swap2.rules import EXTENDED, OFFERED, TAG, UNDECIDED, Choice
from .._swap2.search import Swap2Search
from ..errors import InvalidBoardError
from ..player import O, Player, X
from ..records import Record
from ._results import Forfeit


class Conditions(NamedTuple):
    """What all the games of a match or a tournament share."""

    starts: list[Game]
    time_limit: float | None
    swap2: bool

    @classmethod
    def checked(
        cls, board: Game, openings: Iterable[Any] | None, time_limit: object, swap2: object
    ) -> Conditions:
        limit, board = checks.time_limit(time_limit), base_copy(board, "match")
        if checks.flag(swap2, "swap2"):
            if openings is not None:
                raise ValueError("swap2 takes no openings: the players make their own")
            swap2_rules.check_start(board)
        return cls(_starts_of(board, openings), limit, bool(swap2))

    def job(self, seed: int) -> dict[str, Any]:
        """Describe them for a checkpoint. The number of games only says where to stop."""
        return {
            "board or openings": digest(start.to_string(moves=True) for start in self.starts),
            "time limit": self.time_limit,
            "opening rule": "swap2" if self.swap2 else None,
            "seed": seed,
        }


def _starts_of(board: Game, openings: Iterable[Any] | None) -> list[Game]:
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
            cause = "" if own == wanted else f": it is {own}, and the match is {wanted}"
            raise InvalidBoardError(
                f"opening {number} is not on the match's board and rules{cause}"
            )
        if start.is_over:
            raise InvalidBoardError(f"opening {number} is a finished game")
        starts.append(start)
    if not starts:
        raise ValueError("openings is empty: leave it out to start from the board")
    return starts


class GameLog(NamedTuple):
    """What happened after the opening. A worker returns this, and a checkpoint stores it."""

    moves: list[int]
    times: list[float]
    forfeiter: str | None = None  # "a" or "b".
    reason: str = ""
    late: bool = False
    choice: Choice | None = None  # With Swap2, unless a forfeit came first.

    def colour(self, dealt: Player) -> Player:
        """Return the side that a player ends up playing, since Swap2 may swap the dealt ones."""
        return dealt.opponent if self.choice is not None and self.choice.swapped else dealt


def is_forfeit(log: GameLog | None) -> bool:
    return log is not None and log.forfeiter is not None


def dealt_to_a(game: int) -> Player:
    """Return the side that player `a` is dealt in a game. With Swap2, whoever is dealt X opens."""
    return O if game % 2 else X


def play(
    a: AnyPlayer,
    b: AnyPlayer,
    start: Game,
    colour: Player,
    seed: int,
    time_limit: float | None,
    swap2: bool,
) -> GameLog:
    """Play a game in which `a` is dealt `colour`. Whatever a player does, there is a result."""
    board, log, limit = start.copy(), GameLog([], []), TimeLimit(time_limit)
    sides = {"a": PerGamePlayer(a), "b": PerGamePlayer(b)}

    def forfeit(name: str, reason: str, late: bool = False) -> GameLog:
        """The first fault decides the game."""
        return log if log.forfeiter else log._replace(forfeiter=name, reason=reason, late=late)

    def push(moves: list[int], seconds: float) -> None:
        for move in moves:
            board.push(move)
            log.moves.append(move)
            log.times.append(seconds / len(moves))

    def forfeit_if_killed(name: str) -> None:
        pool.if_killed(lambda: forfeit(name, players.KILLED_ITS_PROCESS))

    try:
        for offset, (name, side) in enumerate(sides.items()):
            forfeit_if_killed(name)
            side.start(board, seed + offset)
        while not board.is_over and log.forfeiter is None:
            is_swap2_due = swap2 and log.choice is None
            turn = swap2_rules.decider(board) if is_swap2_due else board.turn
            name = "a" if turn is log.colour(colour) else "b"
            forfeit_if_killed(name)
            if is_swap2_due:
                reply = _ask_for_swap2(limit, sides[name].player, board, seed)
            else:
                reply = players.ask_within(limit, sides[name].player, board)
            if reply.fault is not None:
                log = forfeit(name, reply.fault, reply.late)
            elif isinstance(reply.move, Player):
                log = log._replace(choice=Choice.of(board, reply.move))
            else:
                push(reply.move if is_swap2_due else [reply.move], reply.seconds)
    finally:
        limit.close()
        for name, side in reversed(sides.items()):
            forfeit_if_killed(name)
            if (fault := side.finish()) is not None:
                log = forfeit(name, fault)
    return log


def _ask_for_swap2(limit: TimeLimit, player: AnyPlayer, board: Game, seed: int) -> Reply:
    """The reply's move is a side or a list of stones.

    For a player that does not decide, the engine does, by a fixed search and off the clock.
    """
    owner = player.function if isinstance(player, ImportedPlayer) else player

    def decide(board: Game) -> object:
        return owner.swap2(board) if hasattr(owner, "swap2") else NotImplemented

    def check(board: Game, answer: object) -> object:
        return answer if answer is NotImplemented else swap2_rules.checked_decision(board, answer)

    reply = players.ask_within(limit, decide, board, check)
    if reply.move is NotImplemented:
        return reply._replace(move=Swap2Search(seed=seed).decide(board))
    return reply


class Pairing:
    """Two players, and the openings of their games in order. Games are numbered from 0."""

    def __init__(
        self, a: AnyPlayer, b: AnyPlayer, names: tuple[str, str], conditions: Conditions
    ) -> None:
        self.a, self.b, self.names = a, b, names
        self.starts, self.time_limit, self.swap2 = conditions

    def start(self, game: int) -> Game:
        return self.starts[game // 2 % len(self.starts)]

    def arguments(self, game: int, seed: int) -> tuple[Any, ...]:
        """Return the arguments of `play` for a game."""
        return self.a, self.b, self.start(game), dealt_to_a(game), seed, self.time_limit, self.swap2

    def decode(self, game: int, fields: list[Any]) -> GameLog:
        """Return a log from a checkpoint. Raises unless it is a finished game."""
        log, board = GameLog(*fields), self.start(game).copy()
        for move, seconds in zip(log.moves, log.times, strict=True):
            board.push(move)
            if not 0 <= float(seconds) < math.inf:
                raise ValueError("a time is out of range")
        has_ended = board.is_over if log.forfeiter is None else log.forfeiter in ("a", "b")
        if not has_ended or not isinstance(log.reason, str):
            raise ValueError("the game has no result")
        log = log._replace(reason=checks.printable(log.reason))
        if log.choice is None:
            if self.swap2 and (log.forfeiter is None or len(log.moves) > EXTENDED):
                raise ValueError("no side was chosen")
            return log
        stones, swapped = log.choice
        is_possible = stones in (OFFERED, EXTENDED) and stones <= len(log.moves)
        if not (self.swap2 and is_possible and isinstance(swapped, bool)):
            raise ValueError("no side can have been chosen like this")
        return log._replace(choice=Choice(int(stones), swapped))

    def scored(self, game: int, log: GameLog) -> tuple[float, Record, Forfeit | None, Player]:
        """Return the score of `a`, the game's record, its forfeit if any, and the side of `a`."""
        colour, record = log.colour(dealt_to_a(game)), Record(self.start(game).copy())
        for move in log.moves:
            record.board.push(move)
        record.times.extend(log.times)
        record.comments.extend([""] * len(log.moves))
        by_side = dict(zip((colour, colour.opponent), self.names, strict=True))
        record.tags.update(PB=by_side[X], PW=by_side[O], RO=str(game + 1))
        if self.swap2:
            record.tags[TAG] = str(log.choice or UNDECIDED)
        winner, forfeit, how = record.board.winner, None, None
        if log.forfeiter is not None:
            loser = colour if log.forfeiter == "a" else colour.opponent
            winner, forfeit = loser.opponent, Forfeit(game, log.forfeiter, log.reason)
            how = "time" if log.late else "forfeit"
            record.tags["GC"] = f"{loser} {log.reason}"
        record.set_result(winner, how)
        return 0.5 if winner is None else float(winner is colour), record, forfeit, colour
