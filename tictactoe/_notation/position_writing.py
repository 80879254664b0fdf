"""Writes position strings and diagrams: a grid, and then `name=value` options.

Every board needs this. `positions` reads them back, which takes far more code, so it is loaded on
first use.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from ..player import O, Player, X
from .names import COLUMNS

MARKS = {1: "X", -1: "O", 0: "."}
FORBIDDEN = "*"  # An empty cell that renju forbids to X.


class Grid(NamedTuple):
    rows: int
    cols: int
    stones: list[int]  # By cell: 1, -1 or 0.


def usual_turn(stones: Sequence[int]) -> Player | None:
    """Who is to move if X began and the players alternated."""
    return {0: X, 1: O}.get(sum(stones))


def write_position(grid: Grid, options: dict[str, str]) -> str:
    rows = ["".join(marks) for marks in _marks_by_row(grid)]
    return " ".join(["/".join(rows) + "/" * (grid.rows == 1), *write_options(options)])


def write_diagram(grid: Grid, options: dict[str, str], forbidden: Collection[int] = ()) -> str:
    width = len(str(grid.rows))
    lines = [" " * (width + 1) + " ".join(COLUMNS[: grid.cols])]
    rows = _marks_by_row(grid, forbidden)
    lines += [f"{n:>{width}} {' '.join(row)}" for n, row in enumerate(rows, 1)]
    if options:
        lines.append(" ".join(write_options(options)))
    return "\n".join(lines)


def write_options(options: dict[str, str]) -> list[str]:
    return [f"{name}={value}" for name, value in options.items()]


def marks_by_cell(grid: Grid, forbidden: Collection[int]) -> list[str]:
    marks = [MARKS[stone] for stone in grid.stones]
    for cell in forbidden:
        marks[cell] = FORBIDDEN
    return marks


def _marks_by_row(grid: Grid, forbidden: Collection[int] = ()) -> list[list[str]]:
    marks = marks_by_cell(grid, forbidden)
    return [marks[start : start + grid.cols] for start in range(0, len(marks), grid.cols)]


# Where stones move or are captured, a grid does not show what came before it. So the variants'
# `moves=` start from the empty board, or from the position in `from=`, which has ";" for " " and
# ":" for "=".


def history_from_start(start: Any) -> dict[str, str]:
    """`start` is a copy of the board, which this takes back to its start."""
    names = [start.name(start.pop()) for _ in start.moves]
    moves = {"moves": ",".join(reversed(names))}
    if start == start._empty():
        return moves
    return {"from": start.to_string().replace(" ", ";").replace("=", ":"), **moves}
