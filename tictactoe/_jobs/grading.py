"""Asks a solver or a player about each of a list of positions, whatever it then does.

To the grader, a player is a solver that gives only a move. `suites` judges the answers.
"""

from __future__ import annotations

import abc
import contextlib
import functools
import math
import numbers
import os
import time
import typing
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from .. import _checks as checks
from .._checks import show
from ..errors import LimitReached
from ..player import Player
from . import players, pool
from .checkpoint import Checkpoint
from .run import Run

if TYPE_CHECKING:
    from concurrent.futures import Executor

Failure = Literal["late", "gave up", "crashed", "nonsense"]

MAX_PLIES = 1000


class Claim(NamedTuple):
    """What a solver or a player said. If it failed to answer, `fault` says why."""

    value: int | None = None
    move: int | None = None
    plies: int | None = None
    nodes: int | None = None
    seconds: float = 0.0
    failure: Failure | None = None
    fault: str | None = None


class OutsideSolver(abc.ABC):
    """A solver in a process of its own, which it can kill. So it enforces its own time limit."""

    @abc.abstractmethod
    def _ask(self, board: Any, limit: float | None) -> Claim: ...

    @abc.abstractmethod
    def close(self) -> None: ...


class Entrant(NamedTuple):
    """A solver or a player, and the positions to ask it about."""

    name: str  # In a checkpoint.
    function: Callable[[Any], Any]
    is_solver: bool
    time_limit: float | None
    boards: Sequence[Any]
    keys: Sequence[Any]  # In a checkpoint, one for each board.


def load_claims(
    checkpoint: Checkpoint,
    job: dict[str, Any],
    entrants: Sequence[Entrant],
    trust: bool,
    retry_failed: bool,
) -> None:
    """Begin the checkpoint, and load what it has of these entrants."""
    checkpoint.begin(job, {entrant.name: entrant.function for entrant in entrants}, trust)
    questions = {
        key: (board, entrant.is_solver)
        for entrant in entrants
        for key, board in zip(entrant.keys, entrant.boards, strict=True)
    }

    def decode(key: Any, fields: list[Any]) -> Claim | None:
        """A file that several runs share also has answers that this run does not need."""
        return _stored_claim(fields, *questions[key]) if key in questions else None

    checkpoint.load(decode)
    checkpoint.forget(lambda claim: claim is None or (retry_failed and claim.failure is not None))


def ask_all(
    entrant: Entrant,
    claims: dict[int, Claim],
    executor: Executor | None,
    checkpoint: Checkpoint,
    on_new_claim: Callable[[int], object],
) -> None:
    """Fill `claims`, by the index of the board. After an error it has all that was finished."""
    function, limit = entrant.function, entrant.time_limit
    ask: Callable[[Any], Claim]
    if isinstance(function, OutsideSolver):
        ask = functools.partial(_ask_outside, function, (os.getpid(), id(function)), limit)
        limit = None
    else:
        ask = functools.partial(_ask_solver if entrant.is_solver else _ask_player, function)
    run = Run(
        ask,
        zip(entrant.keys, zip(entrant.boards), strict=True),
        executor=executor,
        checkpoint=checkpoint,
        time_limit=limit,
        if_late=None if limit is None else late(limit),
    )
    try:
        for index, (_, claim, is_new) in enumerate(run):
            claims[index] = claim
            if is_new:
                on_new_claim(index)
    except BaseException:
        indexes = {key: index for index, key in enumerate(entrant.keys)}
        claims.update((indexes[key], claim) for key, claim in run.leftovers())
        raise
    finally:
        if isinstance(function, OutsideSolver):
            function.close()
        # A solver that never ran has no results to be credited with, and may now be mended.
        if entrant.is_solver and all(claim.failure == "crashed" for claim in claims.values()):
            checkpoint.discard(entrant.name, [entrant.keys[index] for index in claims])


def failed(failure: Failure, fault: str, seconds: float = 0.0) -> Claim:
    return Claim(None, None, None, None, seconds, failure, fault)


def late(limit: float) -> Claim:
    return failed("late", f"overran its time of {limit:g} s", limit)


def read_answer(answer: Any, board: Any, seconds: float) -> Claim:
    """Read a value, or an object or a dict with `value` and perhaps `move`, `plies` and `nodes`."""
    with players.ErrorCapture() as captured:
        if type(answer) is int or isinstance(answer, Player):
            return Claim(_checked_value(answer), None, None, None, seconds)
        field = answer.get if isinstance(answer, dict) else functools.partial(getattr, answer)
        value, move = field("value", answer), field("move", None)
        plies, nodes = field("plies", None), field("nodes", None)
        if value is None:
            return failed("gave up", "gave no value", seconds)
        if move is not None and not board.is_legal(move):
            if board.forbidden_moves():
                board.copy().push(move)  # Its error says which rule the move breaks.
            raise ValueError(f"the move {show(move)} is not legal")
        return Claim(
            _checked_value(value),
            None if move is None else board.cell(move),
            None if plies is None else checks.bounded(plies, "plies", 0, MAX_PLIES),
            None if nodes is None else checks.bounded(nodes, "nodes", 0, checks.MAX_NODES),
            seconds,
        )
    assert captured.error is not None
    return failed("nonsense", f"answered nonsense: {players.message_of(captured.error)}", seconds)


def _checked_value(value: Any) -> int:
    if isinstance(value, Player):
        raise TypeError(f"the value is for the side to move, but {value} is a player")
    is_number = type(value) is not bool and isinstance(value, (int, numbers.Real))
    if not is_number or value not in (1, 0, -1):
        raise ValueError(f"the value must be 1, 0 or -1, not {show(value)}")
    return int(value)


def _killed() -> Claim:
    return failed("crashed", players.KILLED_ITS_PROCESS)


def _ask_player(player: Callable[[Any], Any], board: Any) -> Claim:
    pool.if_killed(_killed)
    move, fault, seconds, _ = players.ask(player, board)
    return Claim(move=move, seconds=seconds) if fault is None else failed("crashed", fault, seconds)


def _ask_solver(solver: Callable[[Any], Any], board: Any) -> Claim:
    pool.if_killed(_killed)
    given = board.copy()
    with players.ErrorCapture() as captured:
        started = time.perf_counter()
        answer = solver(given)
    seconds = time.perf_counter() - started
    if captured.error is None:
        return read_answer(answer, board, seconds)
    if isinstance(captured.error, LimitReached):
        return failed("gave up", "reached its own limit", seconds)
    return failed("crashed", players.describe(captured.error), seconds)


def _ask_outside(
    solver: OutsideSolver, original: tuple[int, int], time_limit: float | None, board: Any
) -> Claim:
    """A task in another process has a copy of the solver, which nobody else would close."""
    is_original = (os.getpid(), id(solver)) == original
    with contextlib.nullcontext() if is_original else contextlib.closing(solver):
        return solver._ask(board, time_limit)


def _stored_claim(fields: list[Any], board: Any, is_solver: bool) -> Claim:
    """Raises `ValueError` or `TypeError` unless the fields are a possible claim."""
    value, move, plies, nodes, seconds, failure, fault = fields
    if not 0 <= float(seconds) < math.inf:
        raise ValueError("the time is out of range")
    claim = Claim(value, move, plies, nodes, float(seconds), failure, fault)
    if failure in typing.get_args(Failure) and claim == failed(failure, fault, seconds):
        return failed(failure, checks.printable(fault), claim.seconds)
    if any(type(number) is not int for number in claim[:4] if number is not None):
        raise TypeError("a number is not whole")
    if is_solver:
        is_possible = read_answer(claim, board, seconds) == claim
    else:
        is_possible = board.is_legal(move) and claim == Claim(move=move, seconds=seconds)
    if not is_possible:
        raise ValueError("this is no answer for that position")
    return claim
