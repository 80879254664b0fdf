"""Asks other people's solvers about a position, whatever they then do."""

from __future__ import annotations

import functools
import numbers
import time
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from .. import _checks as checks
from .._checks import show
from .._jobs import players
from ..board import Board
from ..errors import LimitReached
from ..player import Player

AnySolver = Callable[[Any], Any]
Failure = Literal["late", "gave up", "crashed", "nonsense"]

MAX_NODES = 2**63 - 1
MAX_PLIES = 1000


class Claim(NamedTuple):
    """What a solver said. Without a `value`, `fault` says why, and `failure` is its kind."""

    value: int | None = None
    move: int | None = None
    plies: int | None = None
    nodes: int | None = None
    seconds: float = 0.0
    failure: Failure | None = None
    fault: str | None = None


def failed(failure: Failure, fault: str, seconds: float = 0.0) -> Claim:
    return Claim(None, None, None, None, seconds, failure, fault)


def late(limit: float) -> Claim:
    return failed("late", f"overran its time of {limit:g} s", limit)


def read_answer(answer: Any, board: Board, seconds: float) -> Claim:
    """A value, or an object or a dict with `value` and perhaps `move`, `plies` and `nodes`."""
    with players.Blame() as blame:
        if type(answer) is int or isinstance(answer, Player):
            return Claim(_value(answer), None, None, None, seconds)
        field = answer.get if isinstance(answer, dict) else functools.partial(getattr, answer)
        value, move = field("value", answer), field("move", None)
        plies, nodes = field("plies", None), field("nodes", None)
        if value is None:
            return failed("gave up", "gave no value", seconds)
        if move is not None and not board.is_legal(move):
            if board.forbidden_moves():
                board._after(move)  # Its error says which rule the move breaks.
            raise ValueError(f"the move {show(move)} is not legal")
        return Claim(
            _value(value),
            None if move is None else board.cell(move),
            None if plies is None else checks.bounded(plies, "plies", 0, MAX_PLIES),
            None if nodes is None else checks.bounded(nodes, "nodes", 0, MAX_NODES),
            seconds,
        )
    assert blame.error is not None
    cause = players.describe(blame.error).partition(": ")[2]
    return failed("nonsense", f"answered nonsense: {cause}", seconds)


def _value(value: Any) -> int:
    if isinstance(value, Player):
        raise TypeError(f"the value is for the side to move, but {value} is a player")
    is_number = type(value) is not bool and isinstance(value, (int, numbers.Real))
    if not is_number or value not in (1, 0, -1):
        raise ValueError(f"the value must be 1, 0 or -1, not {show(value)}")
    return int(value)


def ask_here(solver: AnySolver, board: Board) -> Claim:
    given = board.copy()
    with players.Blame() as blame:
        started = time.perf_counter()
        answer = solver(given)
    seconds = time.perf_counter() - started
    if blame.error is None:
        return read_answer(answer, board, seconds)
    if isinstance(blame.error, LimitReached):
        return failed("gave up", "reached its own limit", seconds)
    return failed("crashed", players.describe(blame.error), seconds)
