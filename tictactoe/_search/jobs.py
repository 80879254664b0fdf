"""The jobs of a long proof, and the reports that come back from them. Both pickle.

A job is a few seconds of work on one position, on behalf of the *hero*, who must win, or in the
proof of a draw only hold. Where the hero is to move, it looks for a proof and else for moves to
try. Where the *foe* is to move, it goes through the foe's replies.
"""

from __future__ import annotations

import gzip
import math
from dataclasses import dataclass, field

from ..board import Board

PASS = -1  # As a reply. A lemma against it also answers most real ones.
HERE = -2  # In a report, for the job's own position and not for one after a reply.

COMPRESSION = 1  # Quick: the steps of a long proof are compressed again in the end.

LemmaParts = tuple[list[int], list[int], bytes]


@dataclass(frozen=True)
class Goal:
    hero_moves: bool  # At the root.
    wins: bool  # Or else the hero only has to hold.
    is_guided: bool  # By the engine, with the threat search. Or else the exact search does it all.


@dataclass(frozen=True)
class JobLimits:
    """The most that one search of a job may take. A job makes a few of those."""

    seconds: float = math.inf
    nodes: int = 1 << 60


@dataclass(frozen=True)
class Job:
    root: Board
    goal: Goal
    path: tuple[int, ...]  # The moves from the root.
    replies: tuple[tuple[int, ...], ...]  # In sets that symmetry makes alike; none for the hero.
    effort: JobLimits
    cost: float  # The tree's guess for the position.
    ceiling: float = math.inf  # Once the hard replies cost so much, another move looks better.


@dataclass(frozen=True)
class Unsolved:
    """A position with the hero to move that is still open. Costs are guesses at the work left."""

    cost: float  # Infinite if the hero is known to fail.
    moves: list[tuple[int, float]] | None = None  # Each with its cost; None if not yet chosen.


@dataclass
class JobResult:
    """What a job has found, by reply. It need not have got to all of them."""

    lemmas: list[tuple[int, LemmaParts]] = field(default_factory=list)
    hard: list[tuple[int, Unsolved]] = field(default_factory=list)
    steps: bytes = b""  # Lines of a certificate that derive the lemmas, compressed with gzip.
    move: int | None = None  # The hero's, for a lemma that is for the job's own position.
    nodes: int = 0
    seconds: float = 0.0


def compressed(steps: bytes) -> bytes:
    return gzip.compress(steps, COMPRESSION, mtime=0)


def after(board: Board, move: int) -> Board:
    if move == PASS:
        return board._passed()
    return board if move == HERE else board._after(move)
