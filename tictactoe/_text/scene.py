"""What a picture of a board shows, apart from how it is drawn."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from .._run import checks
from ..results import Solution
from .grids import Grid

LARGEST_WITH_MARKS = 6  # A board with a longer side gets stones, not crosses and noughts.


class Verdict(NamedTuple):
    """The value of one move, and the plies to the end if it wins or loses and they are known."""

    source: int | None  # The cell that a slide leaves.
    target: int
    value: int
    plies: int | None


class Scene(NamedTuple):
    title: str
    grid: Grid
    has_stones: bool  # Stones on the crossings of lines, or else marks in squares.
    has_diagonals: bool
    last_cell: int | None
    numbers: dict[int, int]  # By cell, the number of the move that put its stone there.
    winning_runs: list[tuple[int, int]]  # The first and the last cell of each.
    forbidden: list[int]
    verdicts: list[Verdict]
    captured_pairs: tuple[int, int] | None


def describe(board: Any, numbers: object, values: object) -> Scene:
    """Check the arguments of `to_svg`. `board` is any board, in the package's own class."""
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
        forbidden=forbidden_cells(board),
        verdicts=[] if values is None else _verdicts(board, values),
        captured_pairs=board._captured_pairs(),
    )


def forbidden_cells(board: Any) -> list[int]:
    """The cells that pictures mark. Only a `Board` has any."""
    return board.forbidden_moves() if board._rules.game in checks.RULES else []


def _verdicts(board: Any, values: object) -> list[Verdict]:
    if not isinstance(values, Mapping):
        raise TypeError(f"values must be what solve_moves returns, not {checks.show(values)}")
    verdicts = []
    for move, solution in values.items():
        if not isinstance(solution, Solution) or solution.value not in (-1, 0, 1):
            raise TypeError(f"values must be what solve_moves returns, not {checks.show(solution)}")
        if not board.is_legal(move):
            raise ValueError(
                f"values has {checks.show(move)}, which is no legal move on this board"
            )
        source, target = board._ends(move)
        plies = solution.plies if solution.value else None
        verdicts.append(Verdict(source, target, solution.value, plies))
    return verdicts
