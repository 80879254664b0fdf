"""Cuts an SGF file into games, and decodes each by its own CA.

sgfmill parses each game's main line. Its parser of collections would not do: it needs the whole
file in memory, and stops at the first damaged game.
"""

from __future__ import annotations

import codecs
import contextlib
import re
from collections.abc import Iterable, Iterator

from .._files import reading
from ..errors import RecordError
from ._reading import MAX_GAME_CHARACTERS, MAX_GAME_PARTS, READABLE, TOO_LARGE

_VALUE_REST = r"[^\\\]]*(?:\\.[^\\\]]*)*\]"
VALUE = re.compile(rf"\[{_VALUE_REST}", re.DOTALL)

# No byte of "(;" is ever part of another character in the encodings that SGF files use.
_TREE_START = re.compile(rb"(?<!\\)\(\s{0,200};")
_LONGEST_TREE_START = 202
_CHARSET = re.compile(rb"(?<![A-Z])CA\s*\[\s*([\w.:-]{1,40})\s*\]")
_END_OF_VALUE = re.compile(_VALUE_REST, re.DOTALL)
_UP_TO_A_BRACKET = re.compile(rf"(?:[^\[()]+|{VALUE.pattern}){{0,1000}}", re.DOTALL)
# A value that only quotes SGF has a backslash before each "]".
_UNQUOTED_NODE = re.compile(rb"\(\s*;\s*[A-Za-z]{1,64}\[[^\]\\]{0,200}\]")
# Only the root of a game may have these properties, so a variation with one is the next game.
_ROOT = re.compile(
    rb"\(\s*;(?:\s*[A-Za-z]{1,64}(?:\s*\[(?:[^\\\]]|\\.)*\])+)*?\s*(?:FF|GM|SZ)\s*\[", re.DOTALL
)
_ROOT_LOOKAHEAD = 2_000
_PART_OF_A_GAME = re.compile(r"(?:;\s*[BW]\s*\[|\b(?:FF|GM|SZ)\[)[^)]*|\(\s*\Z")


def main_lines(
    chunks: Iterable[bytes], by_charset: bool
) -> Iterator[tuple[int, str, int] | RecordError]:
    """Yield the line at which each game starts, its SGF without the variations, and their number.

    Each game that may have been lost gives an error. Without `by_charset`, the bytes are UTF-8.
    """
    game, line, is_empty = None, 1, True
    codec = utf8 = reading.find_codec(None)
    for piece in _pieces(chunks):
        if _TREE_START.match(piece) and (game is None or game.is_cut_off_by(piece)):
            if game is not None:
                yield from game.errors_if_cut_off()
            game, is_empty = _Game(line), False
            codec = (by_charset and _declared_codec(piece)) or utf8
        text = reading.unify_line_endings(codec.decode(piece, "replace")[0])
        end = 0
        if game is not None:
            end = game.add(text, line)
            if game.depth == 0:
                yield game.main_line()
                game = None
        line += text.count("\n", 0, end)
        for stray in _PART_OF_A_GAME.finditer(text, end):
            line, end, is_empty = line + text.count("\n", end, stray.start()), stray.start(), False
            cause = "expected a game that starts with '(;': this stands outside any game"
            yield RecordError(cause, line=line)
        line += text.count("\n", end)
    if game is not None:
        yield from game.errors_if_cut_off()
    if is_empty:
        yield RecordError(f"expected a game that starts with '(;'; {READABLE}", line=1)


def _pieces(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Cut the bytes before each "(;", and wherever a piece outgrows the largest game."""
    held = bytearray()
    for chunk in chunks:
        searched, start = max(1, len(held) - _LONGEST_TREE_START), 0
        held += chunk
        for found in list(_TREE_START.finditer(held, searched)):
            yield bytes(held[start : found.start()])
            start = found.start()
        del held[:start]
        if len(held) > MAX_GAME_CHARACTERS + _LONGEST_TREE_START:
            yield bytes(held[:-_LONGEST_TREE_START])
            del held[:-_LONGEST_TREE_START]
    yield bytes(held)


def _declared_codec(root: bytes) -> codecs.CodecInfo | None:
    if declared := _CHARSET.search(root):
        with contextlib.suppress(LookupError, UnicodeError):
            codec = reading.find_codec(declared[1].decode())
            # A file that an editor has converted from UTF-16 still says that it is.
            return codec if codec.decode(b"(;\\+~", "replace")[0] == "(;\\+~" else None
    return None


class _Game:
    """Follows the brackets of one game, piece by piece, and keeps the text of its main line."""

    def __init__(self, line: int) -> None:
        self.line = line
        self.depth = 0
        self._length = self._variations = 0
        self._is_in_value = self._is_after_a_branch = False
        self._main_line: list[str] = []
        self._is_main_line_closed = False
        # The depth and line of each variation that lies in no closed one. If the game's own ")"
        # is missing, they may be the games that follow it.
        self._loose_variations: list[tuple[int, int]] = []

    def is_cut_off_by(self, piece: bytes) -> bool:
        """Whether a piece that starts with "(;" is the next game, and no part of this one."""
        pattern = _UNQUOTED_NODE if self._is_in_value else _ROOT
        return pattern.match(piece, 0, _ROOT_LOOKAHEAD) is not None

    def add(self, text: str, line: int) -> int:
        """Take the next piece, which starts on `line`. Return how much of it is this game's."""
        end = main_end = len(text)
        closers = ""
        for index in self._parentheses(text):
            if text[index] == "(":
                self.depth += 1
                self._variations += self._is_after_a_branch
                self._is_after_a_branch = False
                if self.depth > 1 and len(self._loose_variations) < MAX_GAME_PARTS:
                    self._loose_variations.append((self.depth, line))
                continue
            self._is_after_a_branch = True
            if not closers:
                main_end, closers = index, ")" * self.depth
            while self._loose_variations and self._loose_variations[-1][0] > self.depth:
                self._loose_variations.pop()
            self.depth -= 1
            if self.depth == 0:
                end = index + 1
                break
        self._length += end
        if not self._is_main_line_closed and self._length <= MAX_GAME_CHARACTERS:
            self._main_line.append(text[:main_end] + closers)
            self._is_main_line_closed = bool(closers)
        return end

    def _parentheses(self, text: str) -> Iterator[int]:
        """Yield the index of each one that stands outside the values."""
        index = 0
        if self._is_in_value:
            if not (rest := _END_OF_VALUE.match(text)):
                return
            index, self._is_in_value = rest.end(), False
        while index < len(text):
            if text[index] in "()":
                yield index
                index += 1
            elif (skipped := _UP_TO_A_BRACKET.match(text, index)) and skipped.end() > index:
                index = skipped.end()
            else:
                self._is_in_value = True
                return

    def main_line(self) -> tuple[int, str, int] | RecordError:
        if self._length > MAX_GAME_CHARACTERS:
            return RecordError(TOO_LARGE, line=self.line)
        return self.line, "".join(self._main_line), self._variations

    def errors_if_cut_off(self) -> Iterator[RecordError]:
        missing = "a value has no closing ']'" if self._is_in_value else "it has no closing ')'"
        yield RecordError(f"the SGF is damaged: {missing}", line=self.line)
        for _, line in self._loose_variations:
            cause = "this may be a game, or a variation of the damaged game above it"
            yield RecordError(cause, line=line)
        if len(self._loose_variations) == MAX_GAME_PARTS:
            cause = "more games after this line may be lost with the damaged game above it"
            yield RecordError(cause, line=self._loose_variations[-1][1])
