"""Splits a grid's rows into cells where no bars part them. The hard cells are the blank ones."""

from __future__ import annotations

import math
import re

from ..errors import InvalidBoardError
from .grid_marks import BLANK, Marks, check_marks, names_its_empty_cells, split_marks

SMALLEST_USUAL_SIDE = 3
_DELIMITERS = ",;\t"


def split_rows(lines: list[str], header: str | None, in_one_line: bool) -> Marks:
    """`lines` still has the blank lines, each of which may be a row of blank cells."""
    if names_its_empty_cells(lines):
        return _split_named_cells(lines)
    check_marks(split_marks("".join(lines)))
    for delimiter in _DELIMITERS:
        if rows := _split_at(delimiter, lines):
            return rows
    if header is not None and (rows := _split_under(header, lines)):
        return rows
    return _split_blank_cells(lines, in_one_line)


def split_flat(line: str) -> Marks:
    """A square board in one line, with nothing to end its rows."""
    if names_its_empty_cells([line]):
        return as_square(_split_named_cells([line])[0])
    marks = split_marks(line)
    check_marks(marks)
    for delimiter in _DELIMITERS:
        fields = [field.strip() or BLANK for field in line.split(delimiter)]
        if len(fields) > 1 and _is_square(len(fields)) and all(len(f) == 1 for f in fields):
            return as_square(fields)
    is_gappy = BLANK * 2 in line.strip() or (len(marks) == 1 and line != marks[0])
    if BLANK in line and _is_square(len(line)) and len(line) >= SMALLEST_USUAL_SIDE**2:
        if _is_square(len(marks)) and not is_gappy and BLANK * 2 not in line:
            raise blanks_in_doubt()
        return as_square(list(line))
    if is_gappy and len(marks) < SMALLEST_USUAL_SIDE**2:
        raise blanks_in_doubt()
    return as_square(marks)


def as_square(cells: list[str]) -> Marks:
    check_marks(cells)
    if not _is_square(len(cells)):
        raise InvalidBoardError(
            f"{len(cells)} cells make no square: split the rows with '/', "
            "and end a single row with one"
        )
    side = math.isqrt(len(cells))
    return [cells[start : start + side] for start in range(0, len(cells), side)]


def blanks_in_doubt() -> InvalidBoardError:
    return InvalidBoardError("the blanks could mean gaps or empty cells: write '.' for empty")


def _is_square(count: int) -> bool:
    return count > 0 and math.isqrt(count) ** 2 == count


def _split_named_cells(lines: list[str]) -> Marks:
    words = [word for line in lines if (word := line.strip())]
    if not any(re.search(r"[\s,;]|-1", word) for word in words):
        return [list(word) for word in words]  # With no gaps, each digit is a cell.
    return [marks for word in words if (marks := split_marks(word))]


def _split_at(delimiter: str, lines: list[str]) -> Marks | None:
    """The rows of a spreadsheet, whose empty fields are empty cells."""
    filled = [line for line in lines if line.strip() or delimiter in line]
    rows = [[field.strip() or BLANK for field in line.split(delimiter)] for line in filled]
    if not rows or any(len(row) != len(rows[0]) or len(row) == 1 for row in rows):
        return None
    if any(len(mark) > 1 for row in rows for mark in row):
        return None
    is_small_or_full = len(rows) < SMALLEST_USUAL_SIDE or all(BLANK not in row[1:] for row in rows)
    is_indented = is_small_or_full and all(line.startswith("\t") for line in filled)
    if len(rows) == len(rows[0]) and not is_indented:
        return rows
    # A delimiter that indents or ends every row adds a blank column that nobody meant.
    if all(row[0] == BLANK for row in rows) or all(row[-1] == BLANK for row in rows):
        full = [split_marks(line) for line in filled]
        if len(rows) < SMALLEST_USUAL_SIDE or any(len(row) != len(rows) for row in full):
            raise blanks_in_doubt()
        return full
    return rows


def _split_under(header: str, lines: list[str]) -> Marks | None:
    """The rows, if each mark stands right under a column's label."""
    labels = [label.span() for label in re.finditer(r"[0-9]+|[A-Za-z]", header)]
    rows = []
    for line in filter(None, lines):
        row = [line[start:end].strip() or BLANK for start, end in labels]
        if [mark for mark in row if mark != BLANK] != split_marks(line):
            return None
        rows.append(row)
    return rows


def _split_blank_cells(lines: list[str], in_one_line: bool) -> Marks:
    """Stones and blanks: a full board, or a square one with a character for each cell."""
    width = max(map(len, [line for line in lines if line.strip()] or lines), default=0)
    padded = [line for line in lines if line.strip() or len(line) == width]
    is_square = len(padded) == width and all(len(line) == width for line in padded)
    has_blank_cells = is_square and width > 1 and any(BLANK in line for line in padded)
    is_full = _could_be_full(lines, in_one_line) and all(line.strip() for line in padded)
    # One indented column of stones is more likely a larger board that has lost its last blanks.
    is_indented_strip = all(len(line.strip()) == 1 and line[0].isspace() for line in padded)
    if is_full == has_blank_cells or (is_full and is_indented_strip):
        raise blanks_in_doubt()
    if is_full:
        return [split_marks(line) for line in padded]
    return [list(line) for line in padded]


def _could_be_full(lines: list[str], in_one_line: bool) -> bool:
    rows = [line.rstrip() for line in lines if line.strip()]
    if not rows:
        return False
    widths = {len(split_marks(row)) for row in rows}
    if len(widths) > 1:
        # Without any blank, rows of unequal length get the plainer error.
        return not any(BLANK in line for line in lines)
    shapes = {re.sub(r"\S", "X", row) for row in rows}
    if min(len(rows), *widths) >= SMALLEST_USUAL_SIDE or in_one_line:
        return len({shape.lstrip() for shape in shapes}) == 1 or in_one_line
    has_blank_row = "\n\n" in "\n".join(line.strip() for line in lines).strip()
    return len(shapes) == 1 and not has_blank_row
