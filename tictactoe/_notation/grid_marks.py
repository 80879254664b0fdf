"""What the mark in a cell means: a letter, a symbol or a number."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sized

from .. import _checks as checks
from .._checks import show
from ..errors import InvalidBoardError

Marks = list[list[str]]  # By row and column.

BLANK = " "
EMPTY_MARKS = frozenset("._-+·•∙⋅・□▢☐◻◽▫⬜⬛◼◾▪🔲🔳🟦🟫➖➕")
DISCS = ("●⚫", "○⚪")
# X's marks and O's. A grid keeps to one pair: beside a cross, a white disc may be an empty cell.
STONE_PAIRS = [("xX×✕✖✗✘❌❎", "oO◯〇⭕🅾"), DISCS, ("bB", "wW")]
STONES = {
    mark: stone
    for pair in STONE_PAIRS
    for stone, marks in zip((1, -1), pair, strict=True)
    for mark in marks
}
STONE_NUMBERS = {0: 0, 1: 1, -1: -1, 2: -1}

_DARK_SQUARES, _LIGHT_SQUARES = frozenset("⬛◼◾▪"), frozenset("⬜◻◽▫□")
_KEYPAD = [7, 8, 9, 4, 5, 6, 1, 2, 3]
_NUMBER = re.compile(r"-?[0-9]{1,3}")
_MARK = re.compile(r"-?[0-9]+|[^\s,;]")


def split_marks(text: str) -> list[str]:
    """Each number, and each other character but spaces, commas and semicolons."""
    return _MARK.findall(text)


def names_its_empty_cells(lines: Iterable[str]) -> bool:
    """Whether empty cells have a mark or a number, so that a blank is only a gap."""
    return any(mark in EMPTY_MARKS or mark.isdigit() for line in lines for mark in line)


def check_rectangle(rows: Iterable[Sized]) -> None:
    widths = [len(row) for row in rows]
    for number, width in enumerate(widths, 1):
        if width != widths[0]:
            raise InvalidBoardError(f"row {number} has {width} cells, but row 1 has {widths[0]}")
    checks.shape(len(widths), widths[0] if widths else 0, None)


def check_marks(marks: Iterable[str]) -> None:
    """Refuse the first mark that no cell can hold."""
    for mark in marks:
        if not (mark == BLANK or mark in EMPTY_MARKS or mark in STONES or _NUMBER.fullmatch(mark)):
            raise _no_cell(mark)


def read_marks(rows: Marks) -> list[int]:
    """The stones by cell: 1, -1 or 0."""
    marks = [mark for row in rows for mark in row]
    check_marks(marks)
    check_rectangle(rows)
    _check_one_set_of_symbols(set(marks))
    if any(_NUMBER.fullmatch(mark) for mark in marks):
        return _read_with_numbers(marks)
    return [STONES.get(mark, 0) for mark in marks]


def read_numbers(numbers: list[int]) -> list[int]:
    """The stones of a grid that has 0 for an empty cell, 1 for X, and -1 or 2 for O."""
    if -1 in numbers and 2 in numbers:
        raise InvalidBoardError("both -1 and 2 could mean O: use only one of them")
    return [STONE_NUMBERS[number] for number in numbers]


def _no_cell(mark: str) -> InvalidBoardError:
    return InvalidBoardError(f"{show(mark)} is not a cell: expected X, O, or '.' for empty")


def _check_one_set_of_symbols(marks: set[str]) -> None:
    used = [min(found) for x, o in STONE_PAIRS if (found := marks.intersection(x + o))]
    if len(used) > 1:
        raise InvalidBoardError(
            f"beside {show(used[0])}, {show(used[1])} could mean a stone or an empty cell: "
            "write X, O and '.'"
        )
    if marks & _DARK_SQUARES and marks & _LIGHT_SQUARES:
        raise InvalidBoardError(
            "black and white squares could mean stones or empty cells: write X, O and '.'"
        )


def _read_with_numbers(marks: list[str]) -> list[int]:
    """A number is either a stone's code, or the number of a cell that is still empty."""
    numbers = {cell: int(mark) for cell, mark in enumerate(marks) if _NUMBER.fullmatch(mark)}
    values = list(numbers.values())
    are_codes = len(numbers) == len(marks) and set(values) <= STONE_NUMBERS.keys()
    are_places = _number_the_empty_cells(numbers, marks)
    if are_codes and are_places:
        raise InvalidBoardError("the numbers could mean stones or empty cells: write X, O and '.'")
    if are_codes:
        return read_numbers(values)
    if set(values) == {0}:
        raise InvalidBoardError("'0' could mean O or an empty cell: write 'O' or '.'")
    if not are_places:
        raise InvalidBoardError(
            "the numbers neither label the rows and columns, nor count the cells in order, "
            "nor fill the grid with 0 (empty), 1 (X) and 2 or -1 (O)"
        )
    return [STONES.get(mark, 0) for mark in marks]


def _number_the_empty_cells(numbers: dict[int, int], marks: list[str]) -> bool:
    if any(mark == BLANK or mark in EMPTY_MARKS for mark in marks):
        return False
    orders = [list(range(first, first + len(marks))) for first in (0, 1)]
    if len(marks) == len(_KEYPAD):
        orders.append(_KEYPAD)
    return any(all(order[cell] == number for cell, number in numbers.items()) for order in orders)
