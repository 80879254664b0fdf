"""Plays one game of a match, and makes its record."""

from __future__ import annotations

import contextlib
import functools
import math
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from .. import _checks as checks
from .._game import Game, base_copy
from .._jobs import players, pool
from .._jobs.checkpoint import Checkpoint, digest
from .._jobs.players import KILLED_ITS_PROCESS, AnyPlayer, ImportedPlayer, PerGamePlayer, Reply
from .._jobs.run import Run
from .._jobs.time_limit import TimeLimit, seconds_since
from .._notation import names
from .._swap2 import rules as swap2_rules
from .._swap2.rules import EXTENDED, OFFERED, TAG, UNDECIDED, Choice
from .._swap2.search import Swap2Search
from ..errors import InvalidBoardError
from ..player import O, Player, X
from ..records import Record
from ._results import Forfeit

if TYPE_CHECKING:
    from concurrent.futures import Executor

Key = TypeVar("Key")

NO_FAULT = None, "", False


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


@contextlib.contextmanager
def run_games(
    tasks: Iterable[tuple[Key, tuple[Any, ...]] | None],
    conditions: Conditions,
    executor: Executor | None,
    store: Checkpoint,
) -> Iterator[Run[Key, GameLog]]:
    """The run of `play`. Games in this process share a time limit, and so its thread."""
    with TimeLimit(conditions.time_limit) as limit:
        if executor is None:
            function = functools.partial(_play_within, limit)
        else:
            function = functools.partial(play, conditions.time_limit)
        yield Run(function, tasks, executor=executor, checkpoint=store)


def play(seconds: float | None, *arguments: Any) -> GameLog:
    """Play a game on its own. The arguments are those of `Pairing.arguments`."""
    with TimeLimit(seconds) as limit:
        return _play_within(limit, *arguments)


def _play_within(
    limit: TimeLimit,
    a: AnyPlayer,
    b: AnyPlayer,
    start: Game,
    colour: Player,
    seed: int,
    swap2: bool,
) -> GameLog:
    """Play a game in which `a` is dealt `colour`. Whatever a player does, there is a result."""
    game = _Referee(start, colour, limit)
    if players.has_set_up(a) or players.has_set_up(b):
        game.play_with_set_up(a, b, seed, swap2)
    else:
        game.play(a, b, seed, swap2)
    return game.log()


class _Referee:
    """Asks the players of one game for their moves, and notes the first fault."""

    __slots__ = ("board", "choice", "dealt", "fault", "first_ply", "limit", "times")

    def __init__(self, start: Game, dealt: Player, limit: TimeLimit) -> None:
        self.board, self.first_ply = start.copy(), len(start.moves)
        self.dealt, self.limit = dealt, limit
        self.times: list[float] = []
        self.choice: Choice | None = None
        self.fault: tuple[str | None, str, bool] = NO_FAULT

    def log(self) -> GameLog:
        moves = list(self.board.moves[self.first_ply :])
        return GameLog(moves, self.times[: len(moves)], *self.fault, self.choice)

    def forfeit(self, name: str, reason: str, late: bool = False) -> None:
        if self.fault is NO_FAULT:
            self.fault = name, reason, late

    def blame_if_killed(self, name: str) -> None:
        def result() -> GameLog:
            log = self.log()
            return log if log.forfeiter else log._replace(forfeiter=name, reason=KILLED_ITS_PROCESS)

        pool.if_killed(result)

    def name_of(self, side: Player) -> str:
        is_swapped = self.choice is not None and self.choice.swapped
        return "a" if (side is self.dealt) != is_swapped else "b"

    def play_with_set_up(self, a: AnyPlayer, b: AnyPlayer, seed: int, swap2: bool) -> None:
        sides = {"a": PerGamePlayer(a), "b": PerGamePlayer(b)}
        try:
            for offset, (name, side) in enumerate(sides.items()):
                self.blame_if_killed(name)
                side.start(self.board, seed + offset)
            self.play(sides["a"].player, sides["b"].player, seed, swap2)
        except BaseException:
            self.limit.close()  # A player must have stopped before it is cleaned up.
            raise
        finally:
            for name, side in reversed(sides.items()):
                self.blame_if_killed(name)
                if (fault := side.finish()) is not None:
                    self.forfeit(name, fault)

    def play(self, a: AnyPlayer, b: AnyPlayer, seed: int, swap2: bool) -> None:
        while swap2 and self.choice is None and self.fault is NO_FAULT:
            name = self.name_of(swap2_rules.decider(self.board))
            self.decide(name, a if name == "a" else b, seed)
        if self.fault is not NO_FAULT:
            return
        mover, other = (a, b) if self.name_of(self.board.turn) == "a" else (b, a)
        if (seconds := self.limit.seconds) is None:
            fault = self.take_turns(mover, other, math.inf, None)
        else:
            late: Reply | None = players.late_reply(seconds)
            renew = self.limit.renewer()
            fault = self.limit.call(self.take_turns, mover, other, seconds, renew, if_late=late)
        if fault is not None and fault.fault is not None and not self.board.is_over:
            self.forfeit(self.name_of(self.board.turn), fault.fault, fault.late)

    def take_turns(
        self, mover: AnyPlayer, other: AnyPlayer, allowed: float, renew: Callable[[], None] | None
    ) -> Reply | None:
        """Play to the end, or return the fault of the side to move.

        This is `players.ask` written out, since its calls would take longer than a quick player.
        """
        board, times, clock = self.board, self.times, time.perf_counter
        may_be_killed = pool.is_last_attempt()
        while not board.is_over:
            if may_be_killed:
                self.blame_if_killed(self.name_of(board.turn))
            given, describe = board.copy(), players.describe
            try:
                started = clock()
                move = mover(given)
                seconds = clock() - started
                if renew is not None:
                    renew()
                    if seconds > allowed and (seconds := seconds_since(started)) > allowed:
                        return players.late_reply(allowed)
                describe = players.describe_illegal
                times.append(seconds)
                board.push(move)
            except players.NOT_ITS_FAULT:
                raise
            except BaseException as error:
                return Reply(None, describe(error), 0.0)
            mover, other = other, mover
        return None

    def decide(self, name: str, player: AnyPlayer, seed: int) -> None:
        """Take one decision of Swap2.

        For a player that does not decide, the engine does, by a fixed search and off the clock.
        """
        owner = player.function if isinstance(player, ImportedPlayer) else player

        def ask(board: Game) -> object:
            return owner.swap2(board) if hasattr(owner, "swap2") else NotImplemented

        def check(board: Game, answer: object) -> object:
            is_left_to_us = answer is NotImplemented
            return answer if is_left_to_us else swap2_rules.checked_decision(board, answer)

        self.blame_if_killed(name)
        late = players.late_reply(self.limit.seconds or math.inf)
        reply = self.limit.call(players.ask, ask, self.board.copy(), check, if_late=late)
        if reply.fault is not None:
            self.forfeit(name, reply.fault, reply.late)
            return
        decision = reply.move
        if decision is NotImplemented:
            decision = Swap2Search(seed=seed).decide(self.board)
        if isinstance(decision, Player):
            self.choice = Choice.of(self.board, decision)
            return
        for move in decision:
            self.board.push(move)
            self.times.append(reply.seconds / len(decision))


class Pairing:
    """Two players, and the openings of their games in order. Games are numbered from 0."""

    def __init__(
        self, a: AnyPlayer, b: AnyPlayer, names: tuple[str, str], conditions: Conditions
    ) -> None:
        self.a, self.b, self.names = a, b, names
        self.starts, self.swap2 = conditions.starts, conditions.swap2

    def start(self, game: int) -> Game:
        return self.starts[game // 2 % len(self.starts)]

    def arguments(self, game: int, seed: int) -> tuple[Any, ...]:
        """Return the arguments of `play` for a game, but for the time limit."""
        return self.a, self.b, self.start(game), dealt_to_a(game), seed, self.swap2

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

    def scored(
        self, game: int, log: GameLog
    ) -> tuple[float, Callable[[], Record], Forfeit | None, Player]:
        """Return the score of `a`, the maker of the record, any forfeit, and the side of `a`."""
        colour, board = log.colour(dealt_to_a(game)), self.start(game).copy()
        for move in log.moves:
            board.push(move)
        winner, forfeit = board.winner, None
        if log.forfeiter is not None:
            winner = colour.opponent if log.forfeiter == "a" else colour
            forfeit = Forfeit(game, log.forfeiter, log.reason)
        score = 0.5 if winner is None else float(winner is colour)
        record = functools.partial(self.record, game, log, board, winner)
        return score, record, forfeit, colour

    def record(self, game: int, log: GameLog, board: Game, winner: Player | None) -> Record:
        names = self.names if log.colour(dealt_to_a(game)) is X else self.names[::-1]
        tags = {"PB": names[0], "PW": names[1], "RO": str(game + 1)}
        if self.swap2:
            tags[TAG] = str(log.choice or UNDECIDED)
        untimed: list[float | None] = [None] * (len(board.moves) - len(log.moves))
        record, how = Record(board, tags, [*untimed, *log.times]), None
        if log.forfeiter is not None and winner is not None:
            how = "time" if log.late else "forfeit"
            record.tags["GC"] = f"{winner.opponent} {log.reason}"
        record.set_result(winner, how)
        return record
