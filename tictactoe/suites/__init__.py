"""Solved positions: making them, storing them, and grading a player or a solver on them."""

from .._public import publish
from . import baselines
from ._answers import Answer, SolverAnswer
from ._case import Case
from ._census import TrainingArrays, positions, training_arrays
from ._comparison import Comparison
from ._conditions import Conditions
from ._generate import generate
from ._grade import grade, grade_solver
from ._program import Program, ProgramError
from ._reports import Report, SolverReport
from ._standard import load
from ._teacher import TeacherArrays, teacher_arrays
from ._tsv import checksum, read, to_bytes, write

__all__ = [
    "Answer",
    "Case",
    "Comparison",
    "Conditions",
    "Program",
    "ProgramError",
    "Report",
    "SolverAnswer",
    "SolverReport",
    "TeacherArrays",
    "TrainingArrays",
    "baselines",
    "checksum",
    "generate",
    "grade",
    "grade_solver",
    "load",
    "positions",
    "read",
    "teacher_arrays",
    "to_bytes",
    "training_arrays",
    "write",
]

publish(__name__)
