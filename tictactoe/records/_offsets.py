"""Gomocup's openings, which are offsets from the centre: `8,-3, 6,-4`.

Other programs write pairs of numbers that count from a corner, or one digit for each cell. Those
look the same, so numbers are taken for offsets only where something shows that they are.
"""

from __future__ import annotations

import re

from .._checks import show
from .._game import Game
from .._notation.names import MAX_TEXT
from ..errors import RecordError
from ._movelist_layout import without_quotes
from ._reading import READABLE, WrittenMove

# On a board of this size nobody opens in the corner, so a first move of 0,0 is the centre.
GOMOKU_SIDE = 15

_NUMBERS = re.compile(r"-?[0-9]{1,3}([\s,;]+-?[0-9]{1,3})+[,;]?")
_OPENS_AT_ZERO = re.compile(r"0,0, +[0-9]+,[0-9]")


def is_numbers(line: str) -> bool:
    return len(line) < MAX_TEXT and _NUMBERS.fullmatch(line) is not None


def are_evident(text: str) -> bool:
    """Whether a line of numbers has a negative one, which only an offset can be."""
    lines = without_quotes(text).split("\n")
    return any("-" in line and is_numbers(line.strip()) for line in lines)


def read(number: int, line: str, board: Game, are_known: bool) -> list[WrittenMove]:
    opens_in_centre = min(board.rows, board.cols) >= GOMOKU_SIDE and _OPENS_AT_ZERO.match(line)
    if not (are_known or "-" in line or opens_in_centre):
        raise RecordError(
            f"the numbers {show(line)} could count from the centre or from a corner: write moves "
            f"such as 'h8', or put '# size={board.rows}x{board.cols} pairs=offsets' above offsets "
            f"from the centre; {READABLE}",
            line=number,
        )
    offsets = [int(offset) for offset in re.findall("-?[0-9]+", line)]
    if len(offsets) % 2:
        raise RecordError("offsets from the centre must come in pairs", line=number)
    return [
        ((y + board.rows // 2, x + board.cols // 2), f"{x},{y}", number)
        for x, y in zip(offsets[::2], offsets[1::2], strict=True)
    ]
