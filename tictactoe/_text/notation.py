"""Moves and positions as text and as nested lists. Nothing here knows the rules."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from .._run import checks
from .._run.checks import MAX_SIDE, show
from ..errors import IllegalMoveError, InvalidBoardError
from ..player import O, Player, X

if TYPE_CHECKING:
    from .._game import Game

GameT = TypeVar("GameT", bound="Game")

MAX_TEXT = 50_000  # The longest game of terni lapilli has 41,000 characters.
COLUMNS = "abcdefghijklmnopqrst"
SIZE = re.compile(r"\s*([0-9]{1,9})\s*(?:[xX×]\s*([0-9]{1,9})\s*)?")
MARKS = {1: "X", -1: "O", 0: "."}

_STONES = {"x": 1, "o": -1, ".": 0, "-": 0, "_": 0}
_NAME = re.compile(r"\s*([A-Za-z])([1-9][0-9]?)\s*")
_MOVE_OR_GAP = re.compile(r"([A-Za-z][0-9]+(?:-[A-Za-z][0-9]+)?)|[0-9]+[.)]+|[\s,;_\ufeff]+")
_OPTION = re.compile(r"(?<![A-Za-z])([A-Za-z]{1,12})=(?!=)(\S*)")
_RULER = re.compile(r"[-+=|\s]*")


class Grid(NamedTuple):
    rows: int
    cols: int
    stones: list[int]  # By cell: 1, -1 or 0.


def cell_name(row: int, col: int) -> str:
    return f"{COLUMNS[col]}{row + 1}"


def read_name(name: str) -> tuple[int, int]:
    """The row and column of a name such as "b2"."""
    match = _NAME.fullmatch(name) if len(name) < 20 else None
    if match is None:
        raise IllegalMoveError(
            f"{show(name)} is not a cell's name: expected a column letter and a row, such as 'b2'"
        )
    return int(match[2]) - 1, ord(match[1].lower()) - ord("a")


def split_moves(text: str) -> list[str]:
    """The names in a list of moves, without separators and move numbers."""
    if len(text) > MAX_TEXT:
        raise IllegalMoveError(
            f"a move list has at most {MAX_TEXT:,} characters, not {len(text):,}"
        )
    names, position = [], 0
    while position < len(text):
        match = _MOVE_OR_GAP.match(text, position)
        if match is None:
            raise IllegalMoveError(f"expected a move such as 'h8' at {show(text[position:])}")
        if match[1]:
            names.append(match[1])
        position = match.end()
    return names


def usual_turn(stones: Sequence[int]) -> Player | None:
    """Who is to move if X began and the players alternated."""
    return {0: X, 1: O}.get(sum(stones))


def write_position(grid: Grid, options: dict[str, str]) -> str:
    rows = ["".join(marks) for marks in _marks_by_row(grid)]
    return " ".join(["/".join(rows) + "/" * (grid.rows == 1), *_write_options(options)])


def write_diagram(grid: Grid, options: dict[str, str]) -> str:
    width = len(str(grid.rows))
    lines = [" " * (width + 1) + " ".join(COLUMNS[: grid.cols])]
    lines += [f"{n:>{width}} {' '.join(row)}" for n, row in enumerate(_marks_by_row(grid), 1)]
    if options:
        lines.append(" ".join(_write_options(options)))
    return "\n".join(lines)


def _write_options(options: dict[str, str]) -> list[str]:
    return [f"{name}={value}" for name, value in options.items()]


def _marks_by_row(grid: Grid) -> list[list[str]]:
    marks = [MARKS[stone] for stone in grid.stones]
    return [marks[start : start + grid.cols] for start in range(0, len(marks), grid.cols)]


def read_position(text: object, known: Sequence[str]) -> tuple[Grid, dict[str, str]]:
    """A grid as people type it, and the `name=value` options that follow it."""
    if not isinstance(text, str):
        raise TypeError(f"a position must be a string, not {show(text)}")
    if len(text) > MAX_TEXT:
        raise InvalidBoardError(
            f"a position has at most {MAX_TEXT:,} characters, not {len(text):,}"
        )
    options: dict[str, str] = {}
    for name, value in _OPTION.findall(text):
        if name.lower() not in known:
            raise InvalidBoardError(f"unknown option {name}=; expected {'=, '.join(known)}=")
        if options.setdefault(name.lower(), value) != value:
            raise InvalidBoardError(f"{name}= is given twice, with different values")
    return _read_grid(_OPTION.sub("", text).replace("\ufeff", "")), options


def read_number(text: str, name: str) -> int:
    if not re.fullmatch("[0-9]{1,4}", text):
        raise InvalidBoardError(f"{name}= must be a small whole number, not {show(text)}")
    return int(text)


def read_size(text: str) -> tuple[int, int]:
    """Rows and columns, from "4" or "5x6"."""
    size = SIZE.fullmatch(text)
    if size is None:
        raise InvalidBoardError(f"{show(text)} is not a size: expected one such as 4 or 5x6")
    return int(size[1]), int(size[2] or size[1])


def read_turn(stones: Sequence[int], written: str | None, given: object) -> Player:
    """The side to move, from the text's `turn=`, the caller's argument, or the counts."""
    turn = None if given is None else checks.player(given, "turn", InvalidBoardError)
    if written is not None:
        if written.upper() not in ("X", "O"):
            raise InvalidBoardError(f"turn= must be X or O, not {show(written)}")
        if turn not in (None, Player[written.upper()]):
            raise InvalidBoardError(
                f"the argument turn={turn} contradicts the text's turn={written}"
            )
        return Player[written.upper()]
    turn = turn or usual_turn(stones)
    if turn is None:
        raise InvalidBoardError(
            f"X has {stones.count(1)} stones and O has {stones.count(-1)}: expected equal counts "
            "or one X more; give turn to set such a position up on purpose"
        )
    return turn


def _read_grid(text: str) -> Grid:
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


def push_all(board: GameT, moves: Iterable[Any] | str) -> GameT:
    if isinstance(moves, (bytes, bytearray)):
        raise TypeError("moves must be a string or an iterable of moves, not bytes")
    for move in split_moves(moves) if isinstance(moves, str) else moves:
        board.push(move)
    return board


# Where stones move or are captured, a grid does not show what came before it. So the variants'
# `moves=` start from the empty board, or from the position in `from=`, which has ";" for " " and
# ":" for "=".


def history_from_start(start: Game) -> dict[str, str]:
    """`start` is a copy of the board, which this takes back to its start."""
    names = [start.name(start.pop()) for _ in start.moves]
    moves = {"moves": ",".join(reversed(names))}
    if start == start._empty():
        return moves
    return {"from": start.to_string().replace(" ", ";").replace("=", ":"), **moves}


def read_start(text: str, known: Sequence[str]) -> tuple[Grid, dict[str, str]]:
    return read_position(text.replace(";", " ").replace(":", "="), known)


def replay(start: GameT, moves: str, end: GameT) -> GameT:
    try:
        push_all(start, moves)
    except IllegalMoveError as error:
        raise InvalidBoardError(f"moves= does not lead to this grid: {error}") from None
    if start._grid() != end._grid() or start._options() != end._options():
        raise InvalidBoardError("moves= does not lead to this grid")
    return start
