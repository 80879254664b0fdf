"""Splits a grid's rows at their bars, and tells a frame from a column of blank cells."""

from __future__ import annotations

import re

from ..errors import InvalidBoardError
from .grid_cells import SMALLEST_USUAL_SIDE, blanks_in_doubt, split_rows
from .grid_marks import BLANK, Marks, check_marks, names_its_empty_cells, split_marks

Fields = list[list[str]]  # The text between the bars, by row.

_ONE_CELL = re.compile(r".?| . ")
_UNDERLINED = re.compile(r"_([^_]?)_|___")


def split_at_bars(lines: list[str], rulers: list[str], width: int | None) -> Marks:
    """The cells of each line. `width` is the number of columns, where labels have given it."""
    fields = [line.split("|") for line in lines]
    left, right = _outer_bars(fields, rulers, width)
    fields = [row[left : len(row) - right] if len(row) > 1 else row for row in fields]
    if all(len(row) == 1 for row in fields):
        return _split_inside_frame([row[0] for row in fields], rulers, width)
    fields = _without_underlining(fields)
    cells = [[split_marks(field) or [BLANK] for field in row] for row in fields]
    is_grouped = any(len(marks) > 1 for row in cells for marks in row)
    check_marks(mark for row in cells for marks in row for mark in marks)
    if is_grouped and [BLANK] in (marks for row in cells for marks in row):
        raise blanks_in_doubt()
    return [[mark for marks in row for mark in marks] for row in cells]


def _outer_bars(fields: Fields, rulers: list[str], width: int | None) -> tuple[bool, bool]:
    """Whether the first bar, and the last, is a frame with no cell beyond it."""
    left = all(not row[0].strip() for row in fields)
    right = all(not row[-1].strip() for row in fields)
    count = len(fields[0])
    if not (left or right):
        return False, False
    if names_its_empty_cells(field for row in fields for field in row):
        is_mixed = count == (width or len(fields)) and not (left and right)
        return (False, False) if is_mixed and _are_single(fields) else (left, right)
    if width is not None:
        return _fit_to_width(fields, width, left, right)
    if left and right:
        is_framed = _is_framed(fields, rulers)
        return is_framed, is_framed
    # A loop that prints a bar with every cell leaves one bar over.
    edge = [row[0 if left else -1] for row in fields]
    is_narrow = max(map(len, edge)) < _narrowest_outer_cell(fields)
    may_be_spare = count == len(fields) + 1 or any(edge)
    if is_narrow and may_be_spare and _crossings(rulers) != count - 1:
        raise _frame_in_doubt()
    return False, False


def _are_single(fields: Fields) -> bool:
    """Whether each field is one cell, and the blank ones have room for a mark."""
    return all(field and len(split_marks(field)) <= 1 for row in fields for field in row)


def _fit_to_width(fields: Fields, width: int, left: bool, right: bool) -> tuple[bool, bool]:
    spare = len(fields[0]) - width
    if spare == 0 and _could_be_one_field(fields) and left and right:
        raise _frame_in_doubt()
    if spare == 0:
        return False, False
    if spare == 1 and left and right and not _could_be_one_field(fields):
        return True, False  # The bar that parts the rows' labels from the cells.
    return left, right


def _could_be_one_field(fields: Fields) -> bool:
    """Whether each row is a frame around several cells, as in "| X O X |"."""
    return all(len(row) == 3 and len(row[1]) > SMALLEST_USUAL_SIDE + 2 for row in fields)


def _crossings(rulers: list[str]) -> int | None:
    """How many bars part the cells, if a ruler shows it."""
    for ruler in rulers:
        if "+" in ruler or "|" in ruler:
            inside = ruler.strip().strip("+|")
            return inside.count("+") + inside.count("|")
    return None


def _narrowest_outer_cell(fields: Fields) -> int:
    """An outer cell may lack the padding on its outer side."""
    inner = [len(field) for row in fields for field in row[1:-1]]
    return max(1, (min(inner, default=1) + 1) // 2)


def _is_framed(fields: Fields, rulers: list[str]) -> bool:
    """Decide on rows that all begin and end with a bar, and whose empty cells are blank."""
    bars, height = len(fields[0]) - 1, len(fields)
    if (crossings := _crossings(rulers)) is not None:
        return crossings != bars
    if bars == 1:
        return False
    if any(len(split_marks(field)) > 1 for row in fields for field in row):
        return True
    # Stripping a text takes the blanks from the start of its first line and the end of its last.
    indent = min(len(row[0]) for row in fields[1:] or fields)
    tail = min(len(row[-1]) for row in fields[:-1] or fields)
    if rulers:
        return len(rulers[-1]) - len(rulers[-1].lstrip()) >= indent
    room = _narrowest_outer_cell(fields)
    is_indented = indent > max(len(field) for row in fields for field in row[1:-1])
    if indent >= room and tail >= room:
        if bars - 1 == height or (is_indented and bars + 1 != height):
            raise _frame_in_doubt()
        return False
    if indent >= room and bars + 1 == height:
        return False
    if 0 < tail < room <= indent and not is_indented:
        raise _frame_in_doubt()
    # One column in a frame looks just like a stripped 3×3 board with only its middle column used.
    is_bare = (indent < room or is_indented) and tail < room and (bars, height) != (2, 3)
    if bars - 1 == height or is_bare:
        return True
    raise _frame_in_doubt()


def _frame_in_doubt() -> InvalidBoardError:
    return InvalidBoardError(
        "the outer bars could be a frame, or have blank cells beyond them: write '.' for empty"
    )


def _split_inside_frame(lines: list[str], rulers: list[str], width: int | None) -> Marks:
    if names_its_empty_cells(lines):
        return split_rows([line if line.strip() else "." for line in lines], None, False)
    height = len(lines)
    is_one_column = all(_ONE_CELL.fullmatch(line) for line in lines)
    if is_one_column:
        is_ruled_throughout = len(rulers) > 2
        if height == len(lines[0]) > 1 and not is_ruled_throughout and width != 1:
            raise blanks_in_doubt()
        return [split_marks(line) or [BLANK] for line in lines]
    if all(line[::2].isspace() for line in lines):
        if all(len(line) == 2 * (width or height) + 1 for line in lines):
            return [list(line[1::2]) for line in lines]
        if len(lines[0]) == height:
            raise blanks_in_doubt()
    return split_rows(lines, None, False)


def _without_underlining(fields: Fields) -> Fields:
    """In "_X_|___|_O_" the underscores draw the line under a row of three cells."""
    is_square = len(fields) == len(fields[0])
    flat = [field for row in fields for field in row]
    if not all(_UNDERLINED.fullmatch(field) or len(field.strip()) <= 1 for field in flat):
        return fields
    if not any(_UNDERLINED.fullmatch(field) for field in flat) or len(fields) == 1:
        return fields
    if not is_square and len(fields) != 3 * len(fields[0]):
        raise InvalidBoardError("'_' could mean a line or an empty cell: write '.' for empty")
    return [[field.strip("_") for field in row] for row in fields] if is_square else fields
