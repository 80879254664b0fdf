"""The limits on one game, and the lines of a text within them."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator

from ..errors import RecordError
from ._record import Record

MAX_GAME_CHARACTERS = 4_000_000
# A line or an SGF value takes far more memory than its few characters, so they are counted too.
MAX_GAME_PARTS = 100_000
TOO_LARGE = (
    f"a game has at most {MAX_GAME_CHARACTERS:,} characters, "
    f"and {MAX_GAME_PARTS:,} lines or SGF values"
)

Line = tuple[int, str]  # Its number, from 1, and its text.


def lines_of(chunks: Iterable[str]) -> Iterator[Line]:
    """The lines that are not blank, stripped. One that no game has room for is cut short."""
    number, length = 1, 0
    pieces: list[str] = []  # Of the line that goes on in the next chunk.
    for chunk in chunks:
        *whole, rest = chunk.split("\n")
        if whole:
            # Only the first line can be too long, and few chunks have a BOM.
            others = map(_stripped if "\ufeff" in chunk else str.strip, whole[1:])
            texts = itertools.chain([_stripped("".join(pieces) + whole[0])], others)
            for line in enumerate(texts, number):
                if line[1]:
                    yield line
            number += len(whole)
            pieces, length = [], 0
        if length <= MAX_GAME_CHARACTERS:
            pieces.append(rest)
            length += len(rest)
    if text := _stripped("".join(pieces)):
        yield number, text


def _stripped(line: str) -> str:
    if len(line) > MAX_GAME_CHARACTERS:
        return line  # It must stay too long, or the loss of its end would go unnoticed.
    return line.strip().lstrip("\ufeff").lstrip()  # Joined files have a BOM in the middle.


class GameLines:
    """The lines of one game. Past the limits, they are no longer kept."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.characters = 0
        self.is_too_large = False

    def add(self, line: Line) -> None:
        self.characters += len(line[1])
        if self.characters <= MAX_GAME_CHARACTERS and len(self.lines) < MAX_GAME_PARTS:
            self.lines.append(line)
        else:
            self.is_too_large = True
            self.lines = self.lines or [line]  # The error needs a line's number.

    def read_with(self, reader: Callable[[list[Line]], Record]) -> Record | RecordError:
        if self.is_too_large:
            return RecordError(TOO_LARGE, line=self.lines[0][0])
        try:
            return reader(self.lines)
        except RecordError as error:
            return error
