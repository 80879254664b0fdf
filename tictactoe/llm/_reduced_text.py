"""Takes out of an answer what does not matter: reasoning, markup, and how each cell is spelt."""

from __future__ import annotations

import re
import unicodedata

from .._game import Game
from .._notation import typed_moves
from ..errors import IllegalMoveError

_THOUGHT = "(?:think|thinking|thought|reasoning|scratchpad)"
# It starts with a single class of characters, for which `re` scans five times as fast.
_REASONING_TAG = re.compile(
    rf"[<\[](?:(?P<start>{_THOUGHT}[>\]]|\|channel\|>analysis)"
    rf"|/{_THOUGHT}[>\]]|\|channel\|>final<\|message\|>)",
    re.IGNORECASE,
)
_MARKUP = re.compile(
    r"~~[^~]{0,200}~~"  # What is struck out.
    r"|\\(?:text|math)[a-z]{0,4}|\\[()\[\], ]|\\left|\\right\b|[*`$#\"“”\ue000-\uf8ff]"
    r"|(?<=\b[a-z])_(?=[0-9])"
)
_FROM_ZERO = re.compile(r"\b(?:0|zero)[ -](?:based|index)|\b(?:from|starting at) (?:0|zero)\b")
_NUMBER = re.compile(r"\b[0-9]+\b")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_ORDINAL = re.compile(rf"\b({'|'.join(_ORDINALS)}|[0-9]{{1,2}}(?:st|nd|rd|th)) (row|column)\b")
_ROW = r"row'? ?[:=]? ?'?([0-9]{1,3})'?"
_COLUMN = r"col(?:umn)?'? ?[:=]? ?'?([0-9]{1,3}|[a-z])\b'?"
_JOINT = r"[,;]?\s?(?:(?:and|in|of) )?(?:the )?'?"
_CELL = re.compile(
    rf"\b{_ROW}{_JOINT}{_COLUMN}"
    rf"|\b{_COLUMN}{_JOINT}{_ROW}"
    r"|\br([0-9]{1,2})c([0-9]{1,2})\b"
    r"|[(\[] ?([0-9]{1,2}) ?, ?([0-9]{1,2}) ?[)\]]"
    r"|(?:(?<![a-z0-9])|(?<=\b[a-c][1-3]))([a-wyz])([0-9]{1,2})(?=[a-c][1-3]\b|[^a-z0-9]|$)"
)
_PLACE = re.compile(
    r"\b(?:(top|upper|bottom|lower)[ -](left|right)"
    r"|(?:^|(?<=the )|(?<=: ))(?:cent(?:er|re)|middle))\b"
    r"(?: corner| cell| square| position)?(?: of the board)?"
    r"(?![ -](?:corner|cell|square|position|row|col|left|right|top|bottom|edge|side|(?:of|on|in) ))"
)

FIRST_TOKEN, TOKENS = 0xE000, 0x1900  # Unicode's area for private use.
TOKEN = "[\ue000-\uf8ff]"
_SLIDE = re.compile(rf"(?:from )?({TOKEN}) ?(?:[-–→]|->|\\?to|\\rightarrow)? ?({TOKEN})")
_RESTATED = re.compile(rf"<?({TOKEN})>?(?: ?[(,]? ?\1\)?)?")  # As in "c3 (row 3, column 3)".


def without_reasoning(answer: str) -> str:
    """A chat template may have opened the reasoning, so that the answer has only its end."""
    if "<" not in answer and "[" not in answer:  # This is quicker still than the pattern.
        return answer
    kept: list[str] = []
    is_inside, position = False, 0
    for tag in _REASONING_TAG.finditer(answer):
        if not is_inside and tag["start"]:
            kept.append(answer[position : tag.start()])
        elif not is_inside:
            kept.clear()
        is_inside, position = bool(tag["start"]), tag.end()
    if is_inside:
        raise IllegalMoveError("The answer ends within its reasoning.")
    return "\n".join([*kept, answer[position:]])


class ReducedText:
    """`text` has one private character, a *token*, for each mention of a move.

    `spellings` has each token's move, in words that `Board.parse` reads.
    """

    def __init__(self, board: Game, text: str) -> None:
        self.board = board
        self.tokens: dict[str, str] = {}  # By spelling.
        self.spellings: dict[str, str] = {}
        text = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
        text = _MARKUP.sub("", text.replace("e.g.", "for example"))  # Its dots end no sentence.
        text = "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))
        if _FROM_ZERO.search(text):  # Its rows and columns would be read one too low.
            text = _NUMBER.sub("?", text)
        text = _CELL.sub(self._cell, _ORDINAL.sub(_as_number, text))
        if not self.tokens:  # Beside a cell's name, "the centre" only describes.
            text = _PLACE.sub(self._place, text)
        if typed_moves.must_slide(board):
            text = _SLIDE.sub(self._slide, text)
        self.text = _RESTATED.sub(r"\1", text)

    def _token(self, spelling: str) -> str:
        if spelling not in self.tokens:
            if len(self.tokens) == TOKENS:
                raise IllegalMoveError("The answer names too many cells.")
            token = self.tokens[spelling] = chr(FIRST_TOKEN + len(self.tokens))
            self.spellings[token] = spelling
        return self.tokens[spelling]

    def _cell(self, found: re.Match[str]) -> str:
        row = found[1] or found[4] or found[5] or found[7] or found[10]
        col = found[2] or found[3] or found[6] or found[8] or found[9]
        return self._token(f"{int(row)},{int(col) if col.isdigit() else ord(col) - ord('a') + 1}")

    def _place(self, found: re.Match[str]) -> str:
        rows, cols = self.board.rows, self.board.cols
        if found[1]:
            row = 1 if found[1] in ("top", "upper") else rows
            return self._token(f"{row},{1 if found[2] == 'left' else cols}")
        return self._token(f"{rows // 2 + 1},{cols // 2 + 1}") if rows * cols % 2 else found[0]

    def _slide(self, found: re.Match[str]) -> str:
        return self._token(f"{self.spellings[found[1]]} to {self.spellings[found[2]]}")


def _as_number(found: re.Match[str]) -> str:
    word = found[1]
    return f"{found[2]} {_ORDINALS.index(word) + 1 if word in _ORDINALS else word[:-2]}"
