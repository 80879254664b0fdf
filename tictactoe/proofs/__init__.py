"""Certificates: proofs that anyone can check.

This file has the API, `checker` all of the checking, and `_fast_check` a compiled way through it.
`_prove` runs one call of `prove`, and says how the other modules fit in.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .. import _checks as checks
from .._checks import StopEvent
from .._files import writing
from .._game import base_copy
from .._kernel.exact.line_game import NEEDS
from .._public import publish
from .._search.resources import Resources
from ..board import Board
from ..errors import InvalidBoardError, ProofError
from ..player import Player
from ..results import Solution, as_dict, winner_of
from ..solver import DEFAULT_MEMORY_MB
from . import _fast_check, checker
from ._prove import ProofProgress, ProofRun

if TYPE_CHECKING:
    from concurrent.futures import Executor

__all__ = ["ProofError", "ProofProgress", "Theorem", "check", "prove"]

STEPS_BETWEEN_REPORTS = 4096


@dataclass(frozen=True)
class Theorem:
    """What a certificate of `steps` steps proves: the `value` of `board` for the side to move.

    >>> _ = prove(Board(4, k=3), "4x4.proof")
    >>> theorem = check("4x4.proof")
    >>> theorem.value, theorem.winner
    (1, Player.X)
    """

    board: Board
    value: int
    steps: int

    @property
    def winner(self) -> Player | None:
        """Who wins with perfect play, or `None` for a draw."""
        return winner_of(self.value, self.board.turn)

    def to_dict(self) -> dict[str, Any]:
        """Return the fields and `winner` in plain JSON types."""
        return as_dict(self, "winner")


def prove(
    board: Board,
    path: checks.Path,
    *,
    threads: int = 1,
    memory_mb: int = DEFAULT_MEMORY_MB,
    executor: Executor | None = None,
    time: float | None = None,
    nodes: int | None = None,
    stop: StopEvent | None = None,
    progress: Callable[[ProofProgress], object] | None = None,
) -> Solution:
    """As `solve`, and leave a certificate at `path`.

    A long proof keeps its work in `path` + ".journal". After `LimitReached`, or any other end, the
    same call goes on from there; the limits count afresh, and cover only the search. With an
    `executor`, each of its workers takes `memory_mb`. `progress` gets a `ProofProgress`.

    >>> prove(Board(), "3x3.proof").value
    0
    """
    board = base_copy(board, "prove")
    if board._rules.game in ("exact", "renju"):
        raise TypeError(
            f"prove does not apply to {board._rules.title}: certificates are for freestyle alone"
        )
    board._rules.require(NEEDS, "prove")
    resources = Resources("prove", memory_mb, threads)
    checks.executor(executor)
    name = checks.path(path)
    if not os.path.basename(name):
        raise ValueError(f"path must name a file, not {checks.show(name)}")
    if writing.is_stream(name):
        raise ValueError(f"a certificate goes in a file, and {name} is a device or a pipe")
    return ProofRun(board, name, resources, executor, time, nodes, stop, progress).run()


def check(
    path: checks.Path,
    *,
    memory_mb: int | None = None,
    time: float | None = None,
    progress: Callable[[int], object] | None = None,
) -> Theorem:
    """Return what the certificate proves, or raise `ProofError`, which names the line at fault.

    A file is also refused if it needs more than `memory_mb`, or `time` seconds of the processor. By
    default both grow with its size, and are far above what a certificate from `prove` needs.
    `progress` is called now and then with the number of steps that are checked.

    >>> _ = prove(Board.from_moves("b2 b1"), "edge.proof")
    >>> theorem = check("edge.proof")
    >>> theorem.board, theorem.value
    (Board.from_string('.O./.X./...'), 1)
    """
    name = checks.path(path)
    if memory_mb is not None:
        memory_mb = checks.bounded(memory_mb, "memory_mb", 1, checks.MAX_MEMORY_MB)
    seconds = None if time is None else checks.seconds(time)
    checks.callback(progress)

    reported = 0

    def on_step(steps: int) -> None:
        nonlocal reported
        if progress is not None and steps >= reported + STEPS_BETWEEN_REPORTS:
            progress(reported := steps)

    try:
        proven = checker.check(name, memory_mb, seconds, on_step, _fast_check.take_steps)
        grid = f"{proven.rows[0]}/" if len(proven.rows) == 1 else "/".join(proven.rows)
        board = Board.from_string(grid, proven.k, Player[proven.turn])
    except (checker.Refusal, InvalidBoardError) as refusal:
        raise ProofError(f"{name}, {refusal}") from None
    return Theorem(board, proven.value, proven.steps)


publish(__name__)
