"""Reduces the many ways to draw a grid to a few characters: marks, `|`, `+` and `=`."""

from __future__ import annotations

import re
import string
import unicodedata

from ..errors import InvalidBoardError
from .grid_marks import STONES
from .position_writing import FORBIDDEN

EMOJI_LETTERS = "".join(map(chr, range(0x1F1E6, 0x1F1E6 + 26)))  # 🇦 and the rest.
EMOJI_FORBIDDEN = "🚫"

_JUNCTIONS = "".join(map(chr, [*range(0x250C, 0x254C), *range(0x2552, 0x2571)]))
_HORIZONTALS, _VERTICALS = "─━═┄┅┈┉╌╍‾¯", "│┃║┆┇┊┋╎╏¦"
_AS_RULERS = str.maketrans(
    dict.fromkeys(_JUNCTIONS, "+")
    | dict.fromkeys(_HORIZONTALS, "=")
    | dict.fromkeys(_VERTICALS, "|")
)
_AS_POINTS = str.maketrans(
    dict.fromkeys(_JUNCTIONS, ".") | dict.fromkeys(_HORIZONTALS + _VERTICALS, " ")
)
# What a keyboard makes of a dash, a digit or a letter, in a grid and in a typed move alike.
KEYBOARD_SIGNS = (
    dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("\ufe0e\ufe0f\u20e3", "")  # These turn a sign into an emoji.
    | dict(zip(EMOJI_LETTERS, string.ascii_lowercase, strict=True))
)
_INVISIBLE = "\ufeff\u200b\x1a"  # The byte order mark, a space of no width, and DOS's end of file.
_PLAIN_SIGNS = str.maketrans(
    KEYBOARD_SIGNS
    | dict.fromkeys(_INVISIBLE, "")
    | dict.fromkeys("‾¯", "─")
    | dict.fromkeys("“”", '"')
    | dict.fromkeys("‘’", "'")
    | {EMOJI_FORBIDDEN: FORBIDDEN}
)
_CHAT_NAMES = {
    ":x:": "X",
    ":o:": "O",
    ":o2:": "O",
    ":white_large_square:": "⬜",
    ":black_large_square:": "⬛",
    ":white_circle:": "⚪",
    ":black_circle:": "⚫",
}
_CHAT_NAME = re.compile("|".join(_CHAT_NAMES))
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,40}m")
_LINE_END = re.compile(r"\r\r?\n|\r")
_CODE_FENCE = re.compile(r"^[ \t]*```(?:[a-z]{1,20})?[ \t]*$|`", re.MULTILINE)
_LABEL_WORD = re.compile(r"\b(?:row|column|col) ?(?=[0-9]|[a-t]\b)", re.IGNORECASE)
_BOLD = re.compile(r"\*\*(\w{1,3})\*\*")
_BRACKETED = re.compile(r"\[ ?([0-9]{1,3}|[^\[\]\s]?) {0,2}\]|\((\w)\)")
_QUOTED = re.compile(r"""(["'])([^"'\n]*)\1""")


def plain_text(text: str) -> str:
    """The text without what terminals, editors and chat programs add to it."""
    text = _COLOUR.sub("", _LINE_END.sub("\n", text))
    text = unicodedata.normalize("NFKC", text.translate(_PLAIN_SIGNS))
    text = _CHAT_NAME.sub(lambda name: _CHAT_NAMES[name[0]], text)
    return _CODE_FENCE.sub("", text)


def split_lines(text: str) -> list[str]:
    """A slash ends a row as a new line does. Between bars, the spaces around it are no cells."""
    is_padded = "|" in text and text.count("/") == text.count(" / ")
    return re.split(r" / |\n" if is_padded else r"[/\n]", text)


def without_bold(text: str) -> str:
    return _BOLD.sub(r"\1", text)


def plain_drawing(text: str) -> str:
    """The grid without box drawing, and without the brackets or quotes around its marks."""
    text = _LABEL_WORD.sub("", without_bold(text))
    text = _BRACKETED.sub(lambda found: f" {found[1] or found[2] or '.'} ", text)
    text = _QUOTED.sub(lambda found: "." if found[2] in ("", " ") else found[2], text)
    with_stones = [line for line in split_lines(text) if not STONES.keys().isdisjoint(line)]
    if any(_has_points(line) for line in with_stones):
        return text.translate(_AS_POINTS)
    if any("+-" in line or "-+" in line for line in with_stones):
        raise InvalidBoardError(
            "beside a stone, '-' and '+' could mean lines or empty cells: write '.' for empty"
        )
    return text.translate(_AS_RULERS)


def _has_points(line: str) -> bool:
    """Gomoku programs put stones on the crossings, so that a crossing is an empty cell."""
    return any(junction in line for junction in _JUNCTIONS)
