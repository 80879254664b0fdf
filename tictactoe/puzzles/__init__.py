"""Puzzles of the kind "win in n": found in games, proven to have one first move, and judged."""

from .._public import publish
from ._generate import generate, iterate
from ._puzzle import KINDS, Attempt, Puzzle

__all__ = ["KINDS", "Attempt", "Puzzle", "generate", "iterate"]

publish(__name__)
