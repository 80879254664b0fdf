"""Tells the lines that are drawn between a grid's rows from the rows themselves."""

from __future__ import annotations

import re

from .._checks import show
from ..errors import InvalidBoardError
from .grid_marks import EMPTY_MARKS, split_marks

_STROKES = frozenset("-_+=")
_DRAWN = re.compile(r"[-_+=|:\s]*")
_SPACED_OUT = re.compile(r"[\s|]*[-_+](?:[\s|]+[-_+])*[\s|]*")


def is_drawn(line: str) -> bool:
    """Whether the line has strokes and nothing else. It may yet be a row of empty cells."""
    return bool(_DRAWN.fullmatch(line)) and not _STROKES.isdisjoint(line)


def find_rulers(lines: list[str], in_one_line: bool, under_header: bool) -> set[int]:
    """The indices of the rulers. Nobody rules with dashes between rows that end in `/`."""
    drawn = [index for index, line in enumerate(lines) if is_drawn(line)]
    if in_one_line:
        return {index for index in drawn if _has_crossings(lines[index]) or "=" in lines[index]}
    rows = [line for line in lines if line.strip() and not is_drawn(line)]
    models = rows or [line for line in lines if _SPACED_OUT.fullmatch(line)]
    rulers = {index for index in drawn if _cannot_be_a_row(lines[index], models)}
    others = [index for index, line in enumerate(lines) if line.strip() and index not in rulers]
    doubtful = [index for index in drawn if index not in rulers]
    if not doubtful or not rows or any(others[0] < index < others[-1] for index in rulers):
        return rulers
    if _are_rulers([lines[index] for index in others], rows, under_header):
        return rulers.union(doubtful)
    return rulers


def _has_crossings(line: str) -> bool:
    return "+" in line and ("-" in line or "_" in line)


def _cell_count(line: str) -> int:
    fields = line.strip().strip("|").split("|") if line.count("|") == 2 else line.split("|")
    return sum(len(split_marks(field)) or 1 for field in fields)


def _cannot_be_a_row(line: str, rows: list[str]) -> bool:
    """Whether a line of strokes differs in its build from the lines that are surely rows."""
    is_spaced_out = bool(_SPACED_OUT.fullmatch(line))
    if "=" in line or ":" in line or (_has_crossings(line) and not is_spaced_out):
        return True
    if not rows:
        return False
    if all("|" in row for row in rows):
        if "|" not in line:
            return True
        if is_spaced_out:
            rows_are_padded = all("| " in row.strip() for row in rows) and len(rows[0]) > len(line)
            return rows_are_padded and " " not in line
        return all(_cell_count(line) > _cell_count(row) for row in rows)
    if is_spaced_out:
        return "+" in line and _cell_count(line) != _cell_count(rows[0])
    # Among rows such as "X--", four dashes are a slip of the finger.
    looks_like_a_row = any(line.strip()[0] in row and " " not in row.strip() for row in rows)
    return not looks_like_a_row and all(_cell_count(line) > _cell_count(row) for row in rows)


def _are_rulers(lines: list[str], rows: list[str], under_header: bool) -> bool:
    """Decide on lines such as `---` or `-|-|-`, which could as well be rows of empty cells."""
    places = [index for index, line in enumerate(lines) if is_drawn(line)]
    example = lines[places[0]].strip()
    strokes = [sign for sign in example if sign in _STROKES]
    width, has_bars = len(strokes), "|" in example
    text = "".join(rows)
    is_square_if_ruled = len(rows) == width > 1
    if strokes[0] in text:
        could_be_markdown = under_header and example[0] == "|" and places[0] == 0
        if could_be_markdown and len(lines) == width + 1:
            raise _doubt(example)
        return False
    has_blanks = has_bars and any(_has_blank_cell(row) for row in rows)
    if places not in _places_of_rulers(len(lines), example[0] == "|", under_header):
        if has_blanks and strokes[0] == "-":
            raise _doubt(example)
        return False
    has_other_empties = any(sign in EMPTY_MARKS or sign.isdigit() for sign in text)
    if has_blanks or (has_other_empties and strokes[0] == "+"):
        return True
    if is_square_if_ruled and (has_bars or has_other_empties):
        return True
    # One or two full rows may well stand beside empty ones, but three that alternate hardly do.
    is_square_as_cells = len(lines) == width and len(rows) <= 2
    if not has_other_empties and (is_square_as_cells or width == 1):
        return False
    raise _doubt(example)


def _has_blank_cell(row: str) -> bool:
    fields = row.split("|")
    is_framed = not fields[0].strip() and not fields[-1].strip()
    return any(not field.strip() for field in (fields[1:-1] if is_framed else fields))


def _places_of_rulers(count: int, is_table: bool, under_header: bool) -> list[list[int]]:
    """After each row, before each row, above and below them all, or under a table's header."""
    places = [list(range(1, count, 2)), list(range(0, count, 2)), [0, count - 1]]
    if under_header:
        places.append([0])
    elif is_table:
        places.append([1])
    return places


def _doubt(line: str) -> InvalidBoardError:
    return InvalidBoardError(
        f"{show(line)} could mean a ruler or a row of empty cells: "
        "leave the rulers out, and write '.' for empty"
    )
