"""Reads a grid of stones from text or from an array, and refuses one that could mean two boards.

The steps have a module each. `grid_symbols` simplifies the characters, `grid_layout` finds the
rows with `grid_labels` and `grid_rulers`, `grid_bars` and `grid_cells` split them, and
`grid_marks` says what is in each cell. `grid_lists` reads printed lists.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .._checks import MAX_SIDE, show
from ..errors import InvalidBoardError
from . import grid_layout, grid_lists, grid_marks, grid_symbols
from .grid_cells import SMALLEST_USUAL_SIDE, as_square
from .grid_marks import BLANK
from .position_writing import Grid

# Enough for tall cells with a ruler and a blank line between all rows, and for their labels.
MAX_LINES = 10 * MAX_SIDE


def read_grid(text: str) -> Grid:
    """Read a text that has been through `grid_symbols.plain_text`."""
    lists = grid_lists.split_lists(text)
    if lists is not None:
        return _read_lists(lists, is_nested=text.count("[") > 1)
    text = grid_symbols.plain_drawing(text)
    lines = grid_symbols.split_lines(text)
    if sum(bool(line.strip()) for line in lines) > MAX_LINES:
        raise _too_large()
    _refuse_several_grids(text)
    return _only_reading(lines, in_one_line="/" in text)


def _only_reading(lines: list[str], in_one_line: bool) -> Grid:
    grids: list[Grid] = []
    errors: list[InvalidBoardError] = []
    for reading in grid_layout.readings(lines):
        try:
            grid = _grid_of(grid_layout.marks_of(reading, in_one_line))
        except InvalidBoardError as error:
            errors.append(error)
            continue
        # The top row of a numbered board, "1 2 3", is no header of the two rows below it.
        if not reading.has_labels and grid.rows == grid.cols >= SMALLEST_USUAL_SIDE:
            return grid
        grids.append(grid)
    if not grids:
        raise errors[0]
    for other in grids:
        if other != grids[0]:
            raise InvalidBoardError(
                f"the numbers could be labels or cells, for a board of {grids[0].rows}x"
                f"{grids[0].cols} or of {other.rows}x{other.cols}: write only X, O and '.'"
            )
    return grids[0]


def _grid_of(marks: grid_marks.Marks) -> Grid:
    stones = grid_marks.read_marks(marks)
    return Grid(len(marks), len(marks[0]), stones)


def _refuse_several_grids(text: str) -> None:
    """Boards one below the other would otherwise make one tall board."""
    blocks = text.split("\n") if "/" in text else text.split("\n\n")
    blocks = [block for block in blocks if block.strip()]
    if len(blocks) < 2:
        return
    for block in blocks:
        try:
            grid = _only_reading(grid_symbols.split_lines(block), in_one_line="/" in block)
        except InvalidBoardError:
            return
        has_rows = "/" in block or "\n" in block.strip()
        if not has_rows or min(grid.rows, grid.cols) < SMALLEST_USUAL_SIDE:
            return
    raise InvalidBoardError(f"this could be {len(blocks)} boards, or one tall one: give one board")


def _read_lists(lists: list[str], is_nested: bool) -> Grid:
    if len(lists) > MAX_SIDE:
        raise _too_large()
    rows = [grid_lists.read_items(row) for row in lists]
    if None in rows:
        return read_grid("\n".join(lists) + "/" * (is_nested and len(lists) == 1))
    if is_nested:
        return read_array(rows)
    items = rows[0] or []
    if _are_rows_of_text(items):
        return read_array(items)
    side = len(as_square([BLANK] * len(items)))
    return read_array([items[start : start + side] for start in range(0, len(items), side)])


def read_array(array: Any) -> Grid:
    """A NumPy array or nested lists of cells, or a list with a string for each row."""
    if not hasattr(array, "ndim") and not isinstance(array, (list, tuple)):
        raise TypeError(f"expected a NumPy array or nested lists, not {show(array)}")
    dimensions = getattr(array, "ndim", None)
    if dimensions in (None, 1) and len(array) <= MAX_LINES and _are_rows_of_text(array):
        return _read_rows_of_text(list(array))
    if dimensions not in (None, 2):
        raise InvalidBoardError(f"the array must have 2 dimensions, not {dimensions}")
    rows = [[_read_item(item) for item in _short(row)] for row in _short(array)]
    grid_marks.check_rectangle(rows)
    cells = [cell for row in rows for cell in row]
    if not any(isinstance(cell, int) and cell for cell in cells):
        return _grid_of([[str(cell or BLANK) for cell in row] for row in rows])
    for cell in cells:
        if isinstance(cell, str) and cell != BLANK and cell not in grid_marks.EMPTY_MARKS:
            raise _marks_among_numbers(cell)
    numbers = [cell if isinstance(cell, int) else 0 for cell in cells]
    for number in numbers:
        if number not in grid_marks.STONE_NUMBERS:
            raise _no_cell(number)
    return Grid(len(rows), len(rows[0]), grid_marks.read_numbers(numbers))


def _are_rows_of_text(items: Sequence[Any]) -> bool:
    """Strings of one character are more likely the cells of a flat board than its rows."""
    return all(isinstance(item, str) for item in items) and any(len(item) > 1 for item in items)


def _read_rows_of_text(rows: list[str]) -> Grid:
    if any(len(row) > MAX_LINES for row in rows):
        raise _too_large()
    rows = [grid_symbols.plain_text(row).rstrip("\n") for row in rows]
    if all(len(row.strip()) <= 1 for row in rows) and len(rows) != len(rows[0]):
        raise InvalidBoardError("the strings could be rows or cells: give a list of rows")
    if len({len(row) for row in rows}) == 1 and _has_a_cell_for_each_character(rows):
        return _grid_of([list(row) for row in rows])
    return read_grid("\n".join(rows) + "/" * (len(rows) == 1))


def _has_a_cell_for_each_character(rows: list[str]) -> bool:
    """In a list, rows of equal length hold no rulers, unless they have bars or gaps."""
    text = "".join(rows)
    return all(mark in grid_marks.STONES or mark in "._" for mark in text)


def _too_large() -> InvalidBoardError:
    return InvalidBoardError(f"a board has at most {MAX_SIDE} rows and columns")


def _marks_among_numbers(mark: str) -> InvalidBoardError:
    return InvalidBoardError(
        f"marks such as {show(mark)} are mixed with numbers, which could mean stones or empty "
        "cells: use only marks, or only 1 (X), -1 (O) and 0"
    )


def _no_cell(item: object) -> InvalidBoardError:
    return InvalidBoardError(f"{show(item)} is not a cell: expected 1 (X), -1 or 2 (O), or 0")


def _short(items: Any) -> Sequence[Any]:
    if not isinstance(items, (list, tuple)) and not getattr(items, "ndim", 0):
        raise InvalidBoardError(f"each row must be a list of cells, not {show(items)}")
    if any(side > MAX_SIDE for side in getattr(items, "shape", [len(items)])):
        raise _too_large()
    return items.tolist() if hasattr(items, "tolist") else items  # type: ignore[no-any-return]


def _read_item(item: Any) -> str | int:
    """A mark or a whole number."""
    if getattr(item, "ndim", None) == 0:
        item = item.item()
    if item is None:
        return BLANK
    if isinstance(item, str):
        return grid_symbols.plain_text(item.strip()[:MAX_LINES]) or BLANK
    if isinstance(item, float) and item.is_integer():
        return int(item)
    if isinstance(item, int) and not isinstance(item, bool):
        return int(item)
    raise _no_cell(item)
