"""Reads a move as a person types it in a chat.

No error repeats the text, so a bot can send one on without fear of a mention or of markup in it.
"""

from __future__ import annotations

import re
import unicodedata
from typing import Any

from .._checks import show
from ..errors import IllegalMoveError
from .names import KEYBOARD_SIGNS, cell_name

LONGEST_TEXT = 100

_PLAIN = str.maketrans(KEYBOARD_SIGNS | {"→": ">"})
_WRAPPING = " \t\r\n.,!?。\"'`*_‘’“”()[]"
_NAME = re.compile(r"([a-z]) ?[-,]? ?([0-9]{1,3})")  # h8
_NUMBER_FIRST = re.compile(r"([0-9]{1,3}) ?([a-z])")  # 8h
_PAIR = re.compile(r"([0-9]{1,3})(?: ?[,;] ?| )([0-9]{1,3})")  # 8,8
_DIGIT = re.compile(r"[0-9]")
_SLIDES = (
    re.compile(r"([a-z] ?[0-9]),? ?([a-z] ?[0-9])"),  # a1 b2
    re.compile(r"(?:from )?(.+?) ?(?:->|-|>|\bto\b) ?(.+)"),  # a1-b2, 1-5 or 1,1 to 2,2
)


def parse(board: Any, text: object) -> int:
    """`board` is any board, in the package's own class."""
    if not isinstance(text, str):
        raise TypeError(f"parse takes a string, not {show(text)}")
    if board.is_over:
        raise IllegalMoveError("The game is over.", reason="game over")
    words = _plain(text) if len(text) <= LONGEST_TEXT else ""
    move: int = board.cell(_slide(board, words) if must_slide(board) else _cell(board, words))
    source, target = board._ends(move)
    if source is not None and board[source] is not board.turn:
        raise IllegalMoveError(f"You have no stone on {board.name(source)}.", reason="forbidden")
    if board[target] is not None:
        raise IllegalMoveError(f"{board.name(target)} is taken by {board[target]}.", reason="taken")
    try:
        board._after(move)
    except IllegalMoveError as error:
        raise IllegalMoveError(f"{error}.", reason=error.reason) from None
    return move


def _plain(text: str) -> str:
    """Without what keyboards and chats add, such as spaces of no width and marks of direction."""
    text = "".join(each for each in text if unicodedata.category(each) != "Cf")
    text = unicodedata.normalize("NFKC", text.translate(_PLAIN))
    return " ".join(text.lower().strip(_WRAPPING).split())


def must_slide(board: Any) -> bool:
    return board._rules.slides and board._ends(board.legal_moves()[0])[0] is not None


def _slide(board: Any, words: str) -> str:
    """Two bare numbers are no slide, since they are a row and a column while stones are placed."""
    for found in filter(None, (pattern.fullmatch(words) for pattern in _SLIDES)):
        source, target = (_place(board, end.strip(_WRAPPING)) for end in found.groups())
        if source is not None and target is not None:
            return f"{_name(board, *source)}-{_name(board, *target)}"
    example = board.name(board.legal_moves()[0])
    raise IllegalMoveError(f"That is not a move. Type from where to where, such as {example}.")


def example_move(board: Any) -> int:
    """One to show to a player, which can be played if any can."""
    legal: list[int] = board.legal_moves() or [0]
    return legal[len(legal) // 2]


def _cell(board: Any, words: str) -> str:
    if (place := _place(board, words)) is not None:
        return _name(board, *place)
    row, col = board.coords(example_move(board))
    digit = f", a digit such as {3 * row + col + 1}" if _has_digits(board) else ""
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
            raise IllegalMoveError(
                "That is off the board. The cells go from 1 to 9.", reason="off the board"
            )
        return divmod(int(words) - 1, 3)
    return None


def _name(board: Any, row: int, col: int) -> str:
    if not (0 <= row < board.rows and 0 <= col < board.cols):
        last = cell_name(board.rows - 1, board.cols - 1)
        raise IllegalMoveError(
            f"That is off the board, which goes from a1 to {last}, "
            f"or from 1,1 to {board.rows},{board.cols}.",
            reason="off the board",
        )
    return cell_name(row, col)
