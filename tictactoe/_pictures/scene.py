"""What a picture of a board shows, apart from how it is drawn."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from .. import _checks as checks
from .._notation.names import Grid
from ..results import Solution

LARGEST_WITH_MARKS = 6  # A board with a longer side gets stones, not crosses and noughts.
LONGEST_LABEL = 6


class MoveValue(NamedTuple):
    """The value of one move, and the plies to the end if it wins or loses and they are known."""

    source: int | None  # The cell that a slide leaves.
    target: int
    value: int
    plies: int | None


class Mark(NamedTuple):
    """A caller's label on a move."""

    source: int | None
    target: int
    text: str


class Scene(NamedTuple):
    title: str
    grid: Grid
    has_stones: bool  # Stones on the crossings of lines, or else marks in squares.
    has_diagonals: bool
    last_cell: int | None
    numbers: dict[int, int]  # By cell, the number of the move that put its stone there.
    winning_runs: list[tuple[int, int]]  # The first and the last cell of each.
    forbidden: list[int]
    move_values: list[MoveValue]
    marks: list[Mark]
    captured_pairs: tuple[int, int] | None


def describe(board: Any, numbers: object, values: object, marks: object = None) -> Scene:
    """Check the arguments of a picture. `board` is any board, in the package's own class."""
    numbered = checks.flag(numbers, "numbers")
    targets = [board._ends(move)[1] for move in board.moves]
    slides = board._rules.slides
    return Scene(
        title=board.to_string(),
        grid=board._grid(),
        has_stones=slides or max(board.rows, board.cols) > LARGEST_WITH_MARKS,
        has_diagonals=slides,
        last_cell=targets[-1] if targets else None,
        numbers={cell: ply for ply, cell in enumerate(targets, 1)} if numbered else {},
        winning_runs=board._winning_runs(),
        forbidden=board._forbidden_cells(),
        move_values=[] if values is None else _move_values(board, values),
        marks=[] if marks is None else _marks(board, marks),
        captured_pairs=board._captured_pairs(),
    )


def _move_values(board: Any, values: object) -> list[MoveValue]:
    if not isinstance(values, Mapping):
        raise TypeError(f"values must be what solve_moves returns, not {checks.show(values)}")
    move_values = []
    for move, solution in values.items():
        if not isinstance(solution, Solution) or solution.value not in (-1, 0, 1):
            raise TypeError(f"values must be what solve_moves returns, not {checks.show(solution)}")
        if not board.is_legal(move):
            raise ValueError(
                f"values has {checks.show(move)}, which is no legal move on this board"
            )
        source, target = board._ends(move)
        plies = solution.plies if solution.value else None
        move_values.append(MoveValue(source, target, solution.value, plies))
    return move_values


def _marks(board: Any, marks: object) -> list[Mark]:
    if not isinstance(marks, Mapping):
        raise TypeError(f"marks must map moves to labels, not {checks.show(marks)}")
    found = {}
    for move, label in marks.items():
        if isinstance(label, bool) or not isinstance(label, (str, int)):
            raise TypeError(f"a label must be a string or an integer, not {checks.show(label)}")
        text = label if isinstance(label, str) else checks.show(label)
        if not (0 < len(text) <= LONGEST_LABEL and text.isprintable()):
            raise ValueError(
                f"a label must have 1 to {LONGEST_LABEL} printable characters, "
                f"not {checks.show(label)}"
            )
        source, target = board._ends(move)
        if (source, target) in found:
            raise ValueError(f"marks has two labels for {board.name(move)}")
        found[source, target] = Mark(source, target, text)
    return list(found.values())
