"""The Gomocup protocol's lines: reading commands, classifying answers, and writing positions."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import zip_longest

from .._checks import show
from ..board import Board
from ..errors import InvalidBoardError
from ..player import O, X


def first_word(line: str) -> tuple[str, str]:
    """A line's first word in upper case, and the rest of it."""
    word, rest = [*line.split(None, 1), "", ""][:2]
    return word.upper(), rest


_NUMBERS = re.compile(r"-?[0-9]{1,18}(\s*,\s*-?[0-9]{1,18})*")


class Refusal(Exception):
    """The text of an ERROR answer."""


def read_numbers(text: str, count: int) -> list[int]:
    if not _NUMBERS.fullmatch(text.strip()) or text.count(",") != count - 1:
        raise Refusal(f"expected {count} {'numbers' if count > 1 else 'number'}, not {show(text)}")
    return [int(number.strip()) for number in text.split(",")]


def write_points(cells: Iterable[int], cols: int) -> str:
    return " ".join(f"{cell % cols},{cell // cols}" for cell in cells)


# The number in `INFO rule` is a mask of bits.

RULE_NUMBERS = {"freestyle": 0, "exact": 1, "renju": 4}
UNSUPPORTED_RULES = {2: "a continuous game", 8: "caro"}


def rule_of(mask: int) -> str:
    """The rule that a mask names. Renju has its own overline rule, so it overrides bit 1."""
    if mask & ~sum(RULE_NUMBERS.values()):
        asked = " and ".join(
            name for bit, name in UNSUPPORTED_RULES.items() if mask > 0 and mask & bit
        )
        raise Refusal(
            f"rule {mask}{f' ({asked})' if asked else ''} is not supported: "
            "only freestyle (0), exactly five (1) and renju (4) are"
        )
    return "renju" if mask & RULE_NUMBERS["renju"] else "exact" if mask else "freestyle"


# An outside engine's answers.

_POINT = r"(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})"
_PATTERNS: dict[str, re.Pattern[str]] = {
    "ok": re.compile(r"OK\b", re.IGNORECASE),
    "error": re.compile(r"ERROR\b", re.IGNORECASE),
    "unknown": re.compile(r"UNKNOWN\b", re.IGNORECASE),
    "suggestion": re.compile(rf"SUGGEST\s+{_POINT}\Z", re.IGNORECASE),
    "move": re.compile(rf"{_POINT}\Z"),
    "moves": re.compile(rf"{_POINT}(\s+{_POINT})+\Z"),
    "swap": re.compile(r"SWAP\Z", re.IGNORECASE),
}


def kind_of_answer(line: str) -> str | None:
    """Classify a line from an engine. MESSAGE, DEBUG and other chatter give `None`."""
    for kind, pattern in _PATTERNS.items():
        if pattern.match(line):
            return kind
    return None


def points_in(answer: str) -> list[tuple[int, int]]:
    """Return the x and y of each move in an answer, or of a suggestion."""
    return [(int(x), int(y)) for x, y in re.findall(_POINT, answer)]


# A position as the lines that a manager sends.


def require_evident_colours(board: Board) -> None:
    """An engine hears only of own stones and the opponent's, and must work out who is X."""
    stones = board._grid().stones
    if stones.count(X) - stones.count(O) != (board.turn is O):
        raise InvalidBoardError(
            "under renju, a Gomocup engine needs a position in which X began and nobody passed"
        )


def position_lines(board: Board) -> list[str]:
    """BOARD with the stones in an order that they could have been played in, or BEGIN."""
    played = set(board.moves)
    cells = [cell for cell in range(board.rows * board.cols) if cell not in played]
    cells = [*cells, *board.moves][::-1]
    theirs = [cell for cell in cells if board[cell] is board.turn.opponent]
    own = [cell for cell in cells if board[cell] is board.turn]
    latest_first = [cell for pair in zip_longest(theirs, own) for cell in pair if cell is not None]
    stones = [_stone(board, cell, owner=True) for cell in reversed(latest_first)]
    return ["BOARD", *stones, "DONE"] if stones else ["BEGIN"]


def swap2_lines(board: Board, owners: bool = False) -> list[str]:
    return ["SWAP2BOARD", *(_stone(board, cell, owners) for cell in board.moves), "DONE"]


def _stone(board: Board, cell: int, owner: bool) -> str:
    point = write_points([cell], board.cols)
    return f"{point},{1 if board[cell] is board.turn else 2}" if owner else point
