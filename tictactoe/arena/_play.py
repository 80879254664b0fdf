"""Plays one game of a match, and makes its record."""

from __future__ import annotations

import math
from typing import NamedTuple

from .._game import Game
from .._run import players, workers
from .._run.players import AnyPlayer, Seat
from ..player import O, Player, X
from ..records import Record
from ..records._record import RESULTS
from ._result import Forfeit


class GameLog(NamedTuple):
    """What happened after the opening. A worker returns this, and a checkpoint stores it."""

    moves: list[int]
    times: list[float]
    forfeiter: str | None = None  # "a" or "b".
    reason: str = ""
    late: bool = False


def colour_of_a(game: int) -> Player:
    return O if game % 2 else X


def play(
    a: AnyPlayer, b: AnyPlayer, start: Game, colour: Player, seed: int, limit: float | None
) -> GameLog:
    """`a` plays `colour`. Whatever a player does, there is a result."""
    board, log = start.copy(), GameLog([], [])
    seats = {"a": Seat(a), "b": Seat(b)}

    def forfeit(name: str, reason: str, late: bool = False) -> GameLog:
        """The first fault decides the game."""
        return log if log.forfeiter else GameLog(log.moves, log.times, name, reason, late)

    def hold_responsible(name: str) -> None:
        workers.if_killed(lambda: forfeit(name, players.KILLED_ITS_PROCESS))

    try:
        for offset, (name, seat) in enumerate(seats.items()):
            hold_responsible(name)
            seat.take(board, seed + offset)
        while not board.is_over:
            name = "a" if board.turn is colour else "b"
            hold_responsible(name)
            reply = players.ask(seats[name].player, board, limit)
            if reply.move is None:
                log = forfeit(name, str(reply.fault), reply.late)
                break
            board.push(reply.move)
            log.moves.append(reply.move)
            log.times.append(reply.seconds)
    finally:
        for name, seat in reversed(seats.items()):
            hold_responsible(name)
            if (fault := seat.leave()) is not None:
                log = forfeit(name, fault)
    return log


def checked_log(log: GameLog, start: Game) -> GameLog:
    """A log from a checkpoint. Raises `ValueError` or `TypeError` unless it is a finished game."""
    board = start.copy()
    for move, seconds in zip(log.moves, log.times, strict=True):
        board.push(move)
        if not 0 <= float(seconds) < math.inf:
            raise ValueError("a time is out of range")
    has_ended = board.is_over if log.forfeiter is None else log.forfeiter in ("a", "b")
    if not has_ended or not isinstance(log.reason, str):
        raise ValueError("the game has no result")
    return log


class Pairing:
    """Who meets whom, and from which openings."""

    def __init__(self, name_of_a: str, name_of_b: str, starts: list[Game]) -> None:
        self.name_of_a, self.name_of_b, self.starts = name_of_a, name_of_b, starts

    def start(self, game: int) -> Game:
        return self.starts[game // 2 % len(self.starts)]

    def scored(self, game: int, log: GameLog) -> tuple[float, Record, Forfeit | None]:
        """The score of `a`, the game's record, and its forfeit if there was one."""
        colour, record = colour_of_a(game), Record(self.start(game).copy())
        for move in log.moves:
            record.board.push(move)
        record.times.extend(log.times)
        record.comments.extend([""] * len(log.moves))
        names = {colour: self.name_of_a, colour.opponent: self.name_of_b}
        record.tags.update(PB=names[X], PW=names[O], RO=str(game + 1))
        winner, forfeit, how = record.board.winner, None, ""
        if log.forfeiter is not None:
            loser = colour if log.forfeiter == "a" else colour.opponent
            winner, forfeit = loser.opponent, Forfeit(game, log.forfeiter, log.reason)
            how = "T" if log.late else "F"
            record.tags["GC"] = f"{loser} {log.reason}"
        record.tags["RE"] = RESULTS[winner] + how
        return 0.5 if winner is None else float(winner is colour), record, forfeit
