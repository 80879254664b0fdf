"""Says why: a position's threats, a hint with its reason, a game's mistakes, and how a win goes."""

from .._trees import Branch, WinningTree
from ._hint import REASONS, Hint, hint
from ._review import MoveReview, review
from ._threats import Threat, threats
from ._winning_tree import winning_tree

__all__ = [
    "REASONS",
    "Branch",
    "Hint",
    "MoveReview",
    "Threat",
    "WinningTree",
    "hint",
    "review",
    "threats",
    "winning_tree",
]
