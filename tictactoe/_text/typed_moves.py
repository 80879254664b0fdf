"""Reads a move as a person types it in a chat.

No error repeats the text, so a bot can send one on without fear of a mention or of markup in it.
"""

from __future__ import annotations

import re
import unicodedata
from typing import Any

from .._run.checks import show
from ..errors import IllegalMoveError
from .names import COLUMNS, cell_name

LONGEST_TEXT = 100

# What keyboards and chats add: no-width spaces, and what makes a digit an emoji; other dashes.
_PLAIN = str.maketrans("‐‑‒–—−→", "------>", "\ufeff\u200b\ufe0e\ufe0f\u20e3")
_WRAPPING = " \t\r\n.!?\"'`*_‘’“”"
_NAME = re.compile(r"([a-z]) ?([0-9]{1,3})")
_NUMBER_FIRST = re.compile(r"([0-9]{1,3}) ?([a-z])")
_PAIR = re.compile(r"(?:\( ?)?([0-9]{1,3})(?: ?[,;] ?| )([0-9]{1,3})(?: ?\))?")
_DIGIT = re.compile(r"[0-9]")
_SLIDE = re.compile(r"(.+?) ?(?:->|-|>|\bto\b) ?(.+)|([a-z] ?[0-9]) ?([a-z] ?[0-9])|(\S+) (\S+)")


def parse(board: Any, text: object) -> int:
    """`board` is any board, in the package's own class."""
    if not isinstance(text, str):
        raise TypeError(f"parse takes a string, not {show(text)}")
    if board.is_over:
        raise IllegalMoveError("The game is over.")
    words = _plain(text) if len(text) <= LONGEST_TEXT else ""
    is_sliding = board._ends(board.legal_moves()[0])[0] is not None
    move: int = board.cell(_slide(board, words) if is_sliding else _cell(board, words))
    target = board._ends(move)[1]
    if board[target] is not None:
        raise IllegalMoveError(f"{board.name(target)} is taken by {board[target]}.")
    try:
        board._after(move)
    except IllegalMoveError as error:
        raise IllegalMoveError(f"{error}.") from None
    return move


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text.translate(_PLAIN))
    return " ".join(text.lower().strip(_WRAPPING).split())


def _slide(board: Any, words: str) -> str:
    found = _SLIDE.fullmatch(words)
    ends = [_place(board, end) for end in found.groups() if end] if found else [None]
    if None in ends:
        example = board.name(board.legal_moves()[0])
        raise IllegalMoveError(f"That is not a move. Type from where to where, such as {example}.")
    return "-".join(_name(board, *end) for end in ends if end)


def _cell(board: Any, words: str) -> str:
    if (place := _place(board, words)) is not None:
        return _name(board, *place)
    legal = board.legal_moves()
    row, col = board.coords(legal[len(legal) // 2])
    digit = f", a digit such as {3 * row + col + 1}" * _has_digits(board)
    raise IllegalMoveError(
        f"That is not a move. Type a name such as {cell_name(row, col)}{digit}, "
        f"or a row and a column such as {row + 1},{col + 1}."
    )


def _has_digits(board: Any) -> bool:
    return bool(board.rows == board.cols == 3)


def _place(board: Any, words: str) -> tuple[int, int] | None:
    """The row and the column from 0, which may be off the board."""
    if found := _NAME.fullmatch(words):
        return int(found[2]) - 1, ord(found[1]) - ord("a")
    if found := _NUMBER_FIRST.fullmatch(words):
        return int(found[1]) - 1, ord(found[2]) - ord("a")
    if found := _PAIR.fullmatch(words):
        return int(found[1]) - 1, int(found[2]) - 1
    if _has_digits(board) and _DIGIT.fullmatch(words):
        if words == "0":
            raise IllegalMoveError("That is off the board. The cells go from 1 to 9.")
        return divmod(int(words) - 1, 3)
    return None


def _name(board: Any, row: int, col: int) -> str:
    if not (0 <= row < board.rows and 0 <= col < board.cols):
        raise IllegalMoveError(
            f"That is off the board. Rows go from 1 to {board.rows}, and columns from "
            f"a to {COLUMNS[board.cols - 1]}, or 1 to {board.cols}."
        )
    return cell_name(row, col)
