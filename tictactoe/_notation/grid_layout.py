"""Finds the rows of a printed grid among its labels and rulers.

A line such as "1 2 3" may be a header or a row of numbered cells. So `readings` gives every way
to take the labels, and the caller keeps the one whose cells make sense.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import InvalidBoardError
from . import grid_labels, grid_rulers
from .grid_bars import split_at_bars
from .grid_cells import SMALLEST_USUAL_SIDE, as_square, split_flat, split_rows
from .grid_marks import BLANK, Marks, check_marks, names_its_empty_cells, split_marks


class Reading(NamedTuple):
    lines: list[str]  # The rows and rulers, without their labels.
    header: str | None = None
    has_row_labels: bool = False

    @property
    def has_labels(self) -> bool:
        return self.header is not None or self.has_row_labels


def readings(lines: list[str]) -> Iterator[Reading]:
    """Each way to take the lines' labels, starting with the way that takes the most."""
    for body, header in _without_headers(lines):
        rows = [line for line in body if _is_filled(line)]
        if len(rows) > 1 or (rows and header is not None):
            after_left = grid_labels.without_left_labels(rows)
            after_both = after_left and grid_labels.without_right_labels(after_left)
            for unlabelled in (after_both, after_left, grid_labels.without_right_labels(rows)):
                if unlabelled:
                    yield Reading(unlabelled, header, has_row_labels=True)
        yield Reading(body, header)


def _is_filled(line: str) -> bool:
    return bool(line.replace("|", "").strip()) and not grid_rulers.is_drawn(line)


def _without_headers(lines: list[str]) -> Iterator[tuple[list[str], str | None]]:
    filled = [index for index, line in enumerate(lines) if _is_filled(line)]
    if filled and sum(bool(line.strip()) for line in lines) > 1:
        first, last = filled[0], filled[-1]
        # A row of dashes beyond a line makes that line a row; a frame there does not.
        above = None if _has_row(lines[:first]) else grid_labels.header_width(lines[first])
        below = None if _has_row(lines[last + 1 :]) else grid_labels.header_width(lines[last])
        if above and above == below and first < last:
            yield lines[first + 1 : last], lines[first]
        if above:
            yield lines[first + 1 :], lines[first]
        if below:
            yield lines[:last], lines[last]
    yield lines, None


def _has_row(lines: list[str]) -> bool:
    return any("|" in line and not grid_rulers.is_drawn(line) for line in lines)


def marks_of(reading: Reading, in_one_line: bool) -> Marks:
    """The cells of a reading. `in_one_line` says that its rows ended in `/`."""
    lines, header = reading.lines, reading.header
    width = grid_labels.header_width(header) if header else None
    # A stray word is a plainer cause than any doubt about the rulers around it.
    check_marks(sign for line in lines for sign in line if sign.isalpha())
    rulers: set[int] = set()
    if not reading.has_row_labels:
        rulers = grid_rulers.find_rulers(lines, in_one_line, header is not None)
    body = [line for index, line in enumerate(lines) if index not in rulers]
    rows = [line for line in body if line.strip()]
    if not rows and not reading.has_row_labels and not _is_blank_square(body):
        raise _no_grid()
    has_blank_fields = any("\t" in line and not line.strip() for line in body)
    is_flat = len(rows) == 1 and not (reading.has_labels or rulers or in_one_line)
    if is_flat and (names_its_empty_cells(rows) or not has_blank_fields):
        if "|" in rows[0]:
            return _split_flat_with_bars(rows[0])
        if names_its_empty_cells(rows) or _is_alone(rows[0], body):
            return split_flat(rows[0])
    if any("|" in row for row in rows):
        marks = _split_table(reading, rulers, width)
    else:
        marks = split_rows(body, header, in_one_line)
    if not marks:
        raise _no_grid()
    if width is not None and all(len(row) == len(marks[0]) != width for row in marks):
        raise InvalidBoardError(
            f"{width} columns are labelled, but a row has {len(marks[0])} cells"
        )
    return marks


def _no_grid() -> InvalidBoardError:
    return InvalidBoardError("the position is empty: expected a grid such as 'X.O/.X./..O'")


def _is_blank_square(lines: list[str]) -> bool:
    rows = [line for line in lines if line]
    empty_rows = (BLANK * len(rows), "\t" * (len(rows) - 1))
    return len(rows) >= SMALLEST_USUAL_SIDE and all(row in empty_rows for row in rows)


def _is_alone(row: str, lines: list[str]) -> bool:
    """Whether no blank line around this one could be a row of the same board."""
    if len(split_marks(row)) >= SMALLEST_USUAL_SIDE**2:
        return True
    if any(line != row and len(line) == len(row) for line in lines):
        return False
    if len(lines) > 2 and len(row) < SMALLEST_USUAL_SIDE**2:
        raise InvalidBoardError("the blank lines could be rows of empty cells: write '.' for empty")
    return True


def _split_flat_with_bars(line: str) -> Marks:
    """In a single line, the bars part either the cells or the rows."""
    fields = line.strip("|").split("|") if line[0] == line[-1] == "|" else line.split("|")
    if all(len(field) == len(fields) for field in fields) and not names_its_empty_cells(fields):
        return split_rows(fields, None, in_one_line=True)
    if len(fields) > 1 and all(len(field) == len(fields) for field in fields):
        is_spaced_out = all(field != field.strip() for field in fields)
        if not is_spaced_out:
            return [list(field) for field in fields]
    return as_square(split_at_bars([line], [], None)[0])


def _split_table(reading: Reading, rulers: set[int], width: int | None) -> Marks:
    lines = reading.lines
    numbered = [(index, line) for index, line in enumerate(lines) if line.strip()]
    groups = itertools.groupby(numbered, key=lambda item: item[0] in rulers)
    band_heights = [len(list(band)) for is_ruler, band in groups if not is_ruler]
    rows = [line for index, line in numbered if index not in rulers]
    if width is None and reading.has_row_labels:
        width = _width_beside_labels(rows)
    marks = split_at_bars(rows, [lines[index] for index in sorted(rulers)], width)
    if len(band_heights) > 1 and min(band_heights) > 1:
        return _without_spacers(marks, band_heights)
    has_heading = len(band_heights) == 2 and band_heights[0] == 1 and not reading.has_labels
    if has_heading and _is_blank(marks[0]) and _is_markdown(lines, rulers):
        return _without_blank_heading(marks)
    return marks


def _width_beside_labels(rows: list[str]) -> int | None:
    """With no header, only a square shows whether a bar beside the labels has a cell before it."""
    if names_its_empty_cells(rows):
        return None
    bars = rows[0].count("|")
    has_outer_bar = all(row.lstrip()[0] == "|" for row in rows)
    if has_outer_bar and abs(bars - len(rows)) > 1:
        raise InvalidBoardError(
            "the bar beside the labels could have blank cells before it: write '.' for empty"
        )
    return len(rows) if has_outer_bar else bars + 1


def _is_blank(row: list[str]) -> bool:
    return all(mark == BLANK for mark in row)


def _without_spacers(marks: Marks, band_heights: list[int]) -> Marks:
    """Tall cells have a line of bare bars above or below their marks."""
    rows = iter(marks)
    bands = [list(itertools.islice(rows, height)) for height in band_heights]
    filled = [[row for row in band if not _is_blank(row)] for band in bands]
    if any(len(band) > 1 for band in filled):
        return marks
    if len(marks) == len(marks[0]):
        raise InvalidBoardError(
            "the lines of bare bars could be spacing or rows: write '.' for empty"
        )
    return [band[0] if band else [BLANK] * len(marks[0]) for band in filled]


def _is_markdown(lines: list[str], rulers: set[int]) -> bool:
    return len(rulers) == 1 and "+" not in lines[min(rulers)] and "|" in lines[min(rulers)]


def _without_blank_heading(marks: Marks) -> Marks:
    """A Markdown table must have a heading, which is the first row or is left blank."""
    width = len(marks[0])
    has_blank_cells = any(BLANK in row for row in marks[1:])
    if names_its_empty_cells(mark for row in marks for mark in row) and not has_blank_cells:
        return marks[1:]
    if len(marks) == width:
        return marks
    if len(marks) - 1 == width >= SMALLEST_USUAL_SIDE:
        return marks[1:]
    raise InvalidBoardError(
        "the table's blank first line could be a heading or a row: write '.' for empty"
    )
