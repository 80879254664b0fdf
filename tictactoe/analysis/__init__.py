"""Says why: a position's threats, a hint with its reason, a game's mistakes, and how a win goes."""

from .._public import publish
from .._trees import Branch, WinningTree
from ._hint import REASONS, Hint, explain, hint
from ._outlook import Outlook, outlook
from ._review import MoveReview, Review, review
from ._threats import Threat, threats
from ._variety import varied_move
from ._vcf import vcf
from ._winning_tree import winning_tree

__all__ = [
    "REASONS",
    "Branch",
    "Hint",
    "MoveReview",
    "Outlook",
    "Review",
    "Threat",
    "WinningTree",
    "explain",
    "hint",
    "outlook",
    "review",
    "threats",
    "varied_move",
    "vcf",
    "winning_tree",
]

publish(__name__)
