"""The jobs of a long proof, and their results. Both pickle.

A long proof is made of lemmas, and uses their words: the *hero* is the side that must win, or in
the proof of a draw must only not lose, and the *foe* is the other side.

A job is a few seconds of work on one position. Where the hero is to move, it looks for a proof, and
failing that for moves to try. Where the foe is to move, it goes through the foe's replies.
"""

from __future__ import annotations

import gzip
import math
from dataclasses import dataclass, field

from ..board import Board

PASS = -1  # As a move. The lemma that answers a pass also answers most real replies.
HERE = -2  # In place of a reply, for the job's own position.

COMPRESSION, QUICK_COMPRESSION = 6, 1  # Levels of gzip.
THOROUGH_SECONDS, THOROUGH_NODES = 2.0, 1 << 20

LemmaParts = tuple[list[int], list[int], bytes]


@dataclass(frozen=True)
class Goal:
    """What one tree sets out to prove."""

    hero_to_move: bool  # Whether the hero is to move at the root.
    wins: bool  # Whether the hero must win, and not just avoid losing.
    is_guided: bool  # Whether the engine and the threat search do the jobs, or the exact search.


@dataclass(frozen=True)
class JobLimits:
    """The most that one search of a job may take. A job makes a few of those."""

    seconds: float = math.inf
    nodes: int = 1 << 60

    @property
    def is_thorough(self) -> bool:
        """A job with less may be cut short as it chooses a move."""
        return self.seconds >= THOROUGH_SECONDS and self.nodes >= THOROUGH_NODES


@dataclass(frozen=True)
class Job:
    root: Board
    goal: Goal
    path: tuple[int, ...]  # The moves from the root.
    replies: tuple[tuple[int, ...], ...]  # Grouped by symmetry. Empty if the hero is to move.
    limits: JobLimits
    cost: float  # The tree's estimate for the position.
    ceiling: float = math.inf  # Stop once the unsolved replies cost this much in all.


@dataclass(frozen=True)
class Unsolved:
    """A position with the hero to move that is still open. A cost estimates the work left."""

    cost: float  # Infinite if the hero is known to fail.
    moves: list[tuple[int, float]] | None = None  # Each with its cost; None if not yet chosen.


@dataclass
class JobResult:
    """What a job has found, by reply. It need not have got to all of them."""

    lemmas: list[tuple[int, LemmaParts]] = field(default_factory=list)
    unsolved: list[tuple[int, Unsolved]] = field(default_factory=list)
    steps: bytes = b""  # Lines of a certificate that derive the lemmas, compressed with gzip.
    move: int | None = None  # The hero's, for a lemma that is for the job's own position.
    nodes: int = 0
    seconds: float = 0.0


def compressed(steps: bytes, level: int = COMPRESSION) -> bytes:
    return gzip.compress(steps, level, mtime=0)


def after(board: Board, move: int) -> Board:
    if move == PASS:
        return board._passed()
    return board if move == HERE else board._after(move)
