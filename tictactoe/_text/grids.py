"""Reads a grid of stones from text or from an array."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from .._run import checks
from .._run.checks import MAX_SIDE, show
from ..errors import InvalidBoardError
from .names import COLUMNS

_STONES = {"x": 1, "o": -1, ".": 0, "-": 0, "_": 0}
_RULER = re.compile(r"[-+=|\s]*")


class Grid(NamedTuple):
    rows: int
    cols: int
    stones: list[int]  # By cell: 1, -1 or 0.


def read_grid(text: str) -> Grid:
    lines = [line for line in re.split(r"[/\r\n]", text) if line.strip()]
    rulers = [line for line in lines if _RULER.fullmatch(line) and ("+" in line or "=" in line)]
    lines = [line for line in lines if line not in rulers]
    labelled = len(lines) > 1 and _is_header(lines[0])
    if labelled:
        lines = [_without_label(line, number) for number, line in enumerate(lines[1:], 1)]
    if not lines:
        raise InvalidBoardError("the position is empty: expected a grid such as 'X.O/.X./..O'")
    framed = _is_framed(lines, rulers)
    rows = [_read_row(line, framed) for line in lines]
    if len(rows) == 1 and not (labelled or rulers or "/" in text):
        flat, side = rows[0], math.isqrt(len(rows[0]))
        if side * side != len(flat) or not flat:
            raise InvalidBoardError(
                f"{len(flat)} cells make no square: split the rows with '/', "
                "and end a single row with one"
            )
        rows = [flat[start : start + side] for start in range(0, len(flat), side)]
    return _rectangle(rows)


def _is_header(line: str) -> bool:
    letters = re.sub(r"[\s|,]", "", line).lower()
    return bool(letters) and COLUMNS.startswith(letters)


def _without_label(line: str, number: int) -> str:
    match = re.fullmatch(rf"\s*{number}(?![0-9])(.*)", line)
    if match is None:
        raise InvalidBoardError(f"under column letters, expected row {number} at {show(line)}")
    return match[1]


def _is_framed(lines: list[str], rulers: list[str]) -> bool:
    """Whether the outer bars are a frame, or have an empty cell beyond them."""
    if not all(line.strip()[:1] == "|" == line.strip()[-1:] for line in lines):
        return False
    crossed = [ruler.strip() for ruler in rulers if "+" in ruler]
    bars = lines[0].count("|")
    if crossed:
        return crossed[0].strip("+|").count("+") != bars
    blank_beyond = all(line[0] != "|" and (line[-1] != "|" or bars == 2) for line in lines[1:])
    return bars > 1 and not (blank_beyond and bars + 1 == len(lines))


def _read_row(line: str, framed: bool) -> list[int]:
    fields = line.split("|")
    if len(fields) > 1:
        fields = [field.strip() or "." for field in (fields[1:-1] if framed else fields)]
    return [_read_mark(mark) for mark in re.sub(r"[\s,]", "", "".join(fields))]


def _read_mark(mark: str) -> int:
    if mark == "0":
        raise InvalidBoardError("'0' could mean O or an empty cell: write 'O' or '.'")
    if mark.lower() not in _STONES:
        raise InvalidBoardError(f"{show(mark)} is not a cell: expected X, O, or '.' for empty")
    return _STONES[mark.lower()]


def _rectangle(rows: list[list[int]]) -> Grid:
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InvalidBoardError(
                f"row {number} has {len(row)} cells, but row 1 has {len(rows[0])}"
            )
    height, width, _ = checks.shape(len(rows), len(rows[0]) if rows else 0, None)
    return Grid(height, width, [stone for row in rows for stone in row])


def read_array(array: Any) -> Grid:
    """A NumPy array or nested lists."""
    if hasattr(array, "ndim") and array.ndim != 2:
        raise InvalidBoardError(f"the array must have 2 dimensions, not {array.ndim}")
    if not hasattr(array, "ndim") and not isinstance(array, (list, tuple)):
        raise TypeError(f"expected a NumPy array or nested lists, not {show(array)}")
    return _rectangle([[_read_item(item) for item in _short(row)] for row in _short(array)])


def _short(items: Any) -> Sequence[Any]:
    if not isinstance(items, (list, tuple)) and not getattr(items, "ndim", 0):
        raise InvalidBoardError(f"each row must be a list of cells, not {show(items)}")
    if any(side > MAX_SIDE for side in getattr(items, "shape", [len(items)])):
        raise InvalidBoardError(f"a board has at most {MAX_SIDE} rows and columns")
    return items.tolist() if hasattr(items, "tolist") else items  # type: ignore[no-any-return]


def _read_item(item: Any) -> int:
    if getattr(item, "ndim", None) == 0:
        item = item.item()
    if item is None or (isinstance(item, str) and not item.strip()):
        return 0
    if isinstance(item, str):
        return _read_mark(item.strip())
    if isinstance(item, (int, float)) and not isinstance(item, bool) and item in (1, 0, -1):
        return int(item)
    raise InvalidBoardError(f"{show(item)} is not a cell: expected 1 (X), -1 (O) or 0")
