"""Plays one game of a match, and makes its record."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from .._game import Game
from .._jobs import players, pool
from .._jobs.players import AnyPlayer, Seat
from .._swap2.rules import EXTENDED, OFFERED, TAG, UNDECIDED, Choice, decider
from ..player import O, Player, X
from ..records import Record
from ..records._record import RESULTS
from . import _swap2
from ._results import Forfeit


class GameLog(NamedTuple):
    """What happened after the opening. A worker returns this, and a checkpoint stores it."""

    moves: list[int]
    times: list[float]
    forfeiter: str | None = None  # "a" or "b".
    reason: str = ""
    late: bool = False
    choice: Choice | None = None  # With Swap2, unless a forfeit came first.

    def entry(self) -> list[Any]:
        """The fields for a checkpoint. Without Swap2 they are those of the first release."""
        return list(self[:-1] if self.choice is None else self)

    def colour(self, dealt: Player) -> Player:
        """The colour that a player has come to play."""
        return dealt.opponent if self.choice is not None and self.choice.swapped else dealt


def colour_of_a(game: int) -> Player:
    """As it is dealt. With Swap2, whoever is dealt X opens."""
    return O if game % 2 else X


def play(
    a: AnyPlayer,
    b: AnyPlayer,
    start: Game,
    colour: Player,
    seed: int,
    limit: float | None,
    swap2: bool,
) -> GameLog:
    """`a` is dealt `colour`. Whatever a player does, there is a result."""
    board, log = start.copy(), GameLog([], [])
    seats = {"a": Seat(a), "b": Seat(b)}

    def forfeit(name: str, reason: str, late: bool = False) -> GameLog:
        """The first fault decides the game."""
        return log if log.forfeiter else log._replace(forfeiter=name, reason=reason, late=late)

    def push(moves: list[int], seconds: float) -> None:
        for move in moves:
            board.push(move)
            log.moves.append(move)
            log.times.append(seconds / len(moves))

    def hold_responsible(name: str) -> None:
        pool.if_killed(lambda: forfeit(name, players.KILLED_ITS_PROCESS))

    try:
        for offset, (name, seat) in enumerate(seats.items()):
            hold_responsible(name)
            seat.take(board, seed + offset)
        while not board.is_over and log.forfeiter is None:
            is_opening = swap2 and log.choice is None
            turn = decider(board) if is_opening else board.turn
            name = "a" if turn is log.colour(colour) else "b"
            hold_responsible(name)
            if is_opening:
                answer, reply = _swap2.ask(seats[name].player, board, seed, limit)
            else:
                reply = players.ask(seats[name].player, board, limit)
                answer = None if reply.move is None else [reply.move]
            if answer is None:
                log = forfeit(name, str(reply.fault), reply.late)
            elif isinstance(answer, Player):
                log = log._replace(choice=Choice.of(board, answer))
            else:
                push(answer, reply.seconds)
    finally:
        for name, seat in reversed(seats.items()):
            hold_responsible(name)
            if (fault := seat.leave()) is not None:
                log = forfeit(name, fault)
    return log


def checked_log(log: GameLog, start: Game, swap2: bool) -> GameLog:
    """A log from a checkpoint. Raises `ValueError` or `TypeError` unless it is a finished game."""
    board = start.copy()
    for move, seconds in zip(log.moves, log.times, strict=True):
        board.push(move)
        if not 0 <= float(seconds) < math.inf:
            raise ValueError("a time is out of range")
    has_ended = board.is_over if log.forfeiter is None else log.forfeiter in ("a", "b")
    if not has_ended or not isinstance(log.reason, str):
        raise ValueError("the game has no result")
    if log.choice is None:
        if swap2 and (log.forfeiter is None or len(log.moves) > EXTENDED):
            raise ValueError("no side was chosen")
        return log
    stones, swapped = log.choice
    is_possible = stones in (OFFERED, EXTENDED) and stones <= len(log.moves)
    if not (swap2 and is_possible and isinstance(swapped, bool)):
        raise ValueError("no side can have been chosen like this")
    return log._replace(choice=Choice(int(stones), swapped))


class Pairing:
    """Who meets whom, and from which openings."""

    def __init__(self, name_of_a: str, name_of_b: str, starts: list[Game], swap2: bool) -> None:
        self.name_of_a, self.name_of_b, self.starts = name_of_a, name_of_b, starts
        self.swap2 = swap2

    def start(self, game: int) -> Game:
        return self.starts[game // 2 % len(self.starts)]

    def restored(self, game: int, fields: list[Any]) -> GameLog:
        return checked_log(GameLog(*fields), self.start(game), self.swap2)

    def scored(self, game: int, log: GameLog) -> tuple[float, Record, Forfeit | None, Player]:
        """The score of `a`, the game's record, its forfeit if there was one, and `a`'s colour."""
        colour, record = log.colour(colour_of_a(game)), Record(self.start(game).copy())
        for move in log.moves:
            record.board.push(move)
        record.times.extend(log.times)
        record.comments.extend([""] * len(log.moves))
        names = {colour: self.name_of_a, colour.opponent: self.name_of_b}
        record.tags.update(PB=names[X], PW=names[O], RO=str(game + 1))
        if self.swap2:
            record.tags[TAG] = str(log.choice or UNDECIDED)
        winner, forfeit, how = record.board.winner, None, ""
        if log.forfeiter is not None:
            loser = colour if log.forfeiter == "a" else colour.opponent
            winner, forfeit = loser.opponent, Forfeit(game, log.forfeiter, log.reason)
            how = "T" if log.late else "F"
            record.tags["GC"] = f"{loser} {log.reason}"
        record.tags["RE"] = RESULTS[winner] + how
        return 0.5 if winner is None else float(winner is colour), record, forfeit, colour
