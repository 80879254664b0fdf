"""The names of cells, moves and sizes, and the signs that grids are written with."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol, TypeVar

from .._checks import MAX_SIDE, show
from ..errors import IllegalMoveError, InvalidBoardError

MAX_TEXT = 50_000  # The longest game of terni lapilli has 41,000 characters.
COLUMNS = "abcdefghijklmnopqrst"
# Lines that are no content: Markdown's round a block of code, and Excel's above a table.
FENCE_LINE, SEPARATOR_LINE = "```(?:[a-z]{1,20})?", r'"?sep=[,;\t|]?"?[,;\t]*'
SIZE = re.compile(r"\s*([0-9]{1,9})\s*(?:[xX×]\s*([0-9]{1,9})\s*)?")
SMALLEST_USUAL_SIDE = 3  # A smaller board is an unlikely reading of a doubtful text.

FORBIDDEN = "*"  # An empty cell that renju forbids to X.
FORBIDDEN_LEGEND = f"({FORBIDDEN} is forbidden to X)"
EMOJI_LETTERS = "".join(map(chr, range(0x1F1E6, 0x1F1E6 + 26)))  # 🇦 and the rest.
EMOJI_FORBIDDEN = "🚫"
# What a keyboard makes of a dash, a digit or a letter, in a grid and in a typed move alike.
KEYBOARD_SIGNS = (
    dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("\ufe0e\ufe0f\u20e3", "")  # These turn a sign into an emoji.
    | dict(zip(EMOJI_LETTERS, "abcdefghijklmnopqrstuvwxyz", strict=True))
)

_NAME = re.compile(r"\s*([A-Za-z])([1-9][0-9]?)\s*")
_MOVE_OR_GAP = re.compile(r"([A-Za-z][0-9]+(?:-[A-Za-z][0-9]+)?)|[0-9]+[.)]+|[\s,;_\ufeff]+")


class Grid(NamedTuple):
    rows: int
    cols: int
    stones: list[int]  # By cell: 1, -1 or 0.


class Pushable(Protocol):
    def push(self, move: Any) -> None: ...


PushableT = TypeVar("PushableT", bound=Pushable)


def cell_name(row: int, col: int) -> str:
    return f"{COLUMNS[col]}{row + 1}"


# Those of the largest board, by row * MAX_SIDE + col.
CELL_NAMES = tuple(cell_name(row, col) for row in range(MAX_SIDE) for col in range(MAX_SIDE))
_KNOWN_NAMES = frozenset(CELL_NAMES)


def read_name(name: str) -> tuple[int, int]:
    """The row and column of a name such as "b2"."""
    match = _NAME.fullmatch(name) if len(name) < 20 else None
    if match is None:
        raise IllegalMoveError(
            f"{show(name)} is not a cell's name: expected a column letter and a row, such as 'b2'"
        )
    return int(match[2]) - 1, ord(match[1].lower()) - ord("a")


def plain_moves(text: str) -> str:
    """Without the full-width letters, digits and commas of an East Asian keyboard."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text).replace("、", ",")


def split_moves(text: str) -> list[str]:
    """The names in a list of moves, without separators and move numbers."""
    if len(text) > MAX_TEXT:
        raise IllegalMoveError(
            f"a move list has at most {MAX_TEXT:,} characters, not {len(text):,}"
        )
    if _KNOWN_NAMES.issuperset(words := text.replace(",", " ").split()):
        return words
    text, names, position = plain_moves(text), [], 0
    while position < len(text):
        match = _MOVE_OR_GAP.match(text, position)
        if match is None:
            raise IllegalMoveError(f"expected a move such as 'h8' at {show(text[position:])}")
        if match[1]:
            names.append(match[1])
        position = match.end()
    return names


def push_all(board: PushableT, moves: Iterable[Any] | str) -> PushableT:
    """Play the moves, which may be one text, and return the board."""
    if isinstance(moves, (bytes, bytearray)):
        raise TypeError("moves must be a string or an iterable of moves, not bytes")
    for move in split_moves(moves) if isinstance(moves, str) else moves:
        board.push(move)
    return board


def mirrored(move: str, rows: int) -> str:
    """The move with its rows counted from the other edge. A row off the board stays as it is."""

    def mirror(row: re.Match[str]) -> str:
        return str(rows + 1 - int(row[0])) if 1 <= int(row[0]) <= rows else row[0]

    return re.sub("(?<=[A-Za-z])[0-9]{1,2}(?![0-9])", mirror, move)


def read_size(text: str) -> tuple[int, int]:
    """Rows and columns, from "4" or "5x6"."""
    size = SIZE.fullmatch(text)
    if size is None:
        raise InvalidBoardError(f"{show(text)} is not a size: expected one such as 4 or 5x6")
    return int(size[1]), int(size[2] or size[1])
