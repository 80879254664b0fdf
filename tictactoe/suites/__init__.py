"""Solved positions: making them, storing them, and grading a player on them."""

from ._case import Case
from ._census import TrainingArrays, positions, training_arrays
from ._generate import generate
from ._grade import Answer, Report, grade
from ._tsv import read, write

__all__ = [
    "Answer",
    "Case",
    "Report",
    "TrainingArrays",
    "generate",
    "grade",
    "positions",
    "read",
    "training_arrays",
    "write",
]
