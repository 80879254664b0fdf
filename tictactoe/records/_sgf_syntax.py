"""Splits SGF into games and finds their main lines, in one pass that goes on after damage.

sgfmill's parser needs the whole text, and cannot say where the game after a damaged one begins.
"""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from .._checks import show
from ..errors import RecordError
from ._lines import MAX_GAME_CHARACTERS, MAX_GAME_PARTS, TOO_LARGE
from ._reading import READABLE

Properties = dict[str, list[str]]  # The values still have their escapes.
Node = tuple[int, Properties]  # With its line.

MAX_NESTING = 2_000
LOOKAHEAD = 2_000  # No pattern needs to see further than this to decide.

_OUTSIDE_GAMES = re.compile(
    r"(?P<start>\(\s*;)|(?P<stray>;\s*[BW]\s*\[|\b(?:FF|GM|SZ)\[)|(?P<close>\))|(?P<open>\()"
)
_BLANK_END = re.compile(r"\s*\Z")
_TOKEN = re.compile(
    # The first choice is a short cut for what nearly all of a file consists of.
    r"\s*(?:(?P<node>;)?(?P<name>[A-Z]{1,64})\[(?P<plain>[^\\\](]*)\]"
    r"|(?P<sign>[;()\[])|(?P<word>[A-Za-z]{1,64})|(?P<junk>[^\s;()\[]{1,40}))?"
)
# A value ends at "]". It was cut off if a game starts inside it, since a value that only quotes SGF
# has a backslash before each "]".
_GAME_IN_VALUE = r"\s{0,20};\s{0,20}[A-Za-z]{1,64}\[[^\]\\]{0,200}\]"
_VALUE_PIECE = re.compile(rf"[^\\\](]+|\\.|\((?!{_GAME_IN_VALUE})", re.DOTALL)
# Only the root of a game may have these properties, so a variation with one is the next game.
_ROOT = re.compile(
    r"\s*;(?:\s*[A-Za-z]{1,64}(?:\s*\[(?:[^\\\]]|\\.)*\])+)*?\s*(?:FF|GM|SZ)\s*\[", re.DOTALL
)


class _Window:
    """The part of the text around the place that has been reached."""

    def __init__(self, chunks: Iterable[str]) -> None:
        self.chunks = iter(chunks)
        self.text = ""
        self.position = 0
        self.dropped = 0  # The number of characters before `text`.
        self.refill_at = 0  # The position from which too little of the text is in sight.
        self._line, self._counted = 1, 0

    def has_more(self) -> bool:
        """Bring enough of what follows into sight, and say whether anything does."""
        while self.position >= self.refill_at:
            chunk = next(self.chunks, None)
            if chunk is None:
                self.refill_at = len(self.text) + 1
                break
            self.line()
            self.dropped += self.position
            self.text = self.text[self.position :] + chunk
            self.position = self._counted = 0
            self.refill_at = len(self.text) - LOOKAHEAD
        return self.position < len(self.text)

    def line(self) -> int:
        self._line += self.text.count("\n", self._counted, self.position)
        self._counted = self.position
        return self._line

    def offset(self) -> int:
        return self.dropped + self.position


def main_lines(chunks: Iterable[str]) -> Iterator[list[Node] | RecordError]:
    """Yield each game's main line, or an error for each game that may have been lost."""
    window, is_reported, is_empty = _Window(chunks), False, True
    while window.has_more():
        found = _OUTSIDE_GAMES.search(window.text, window.position)
        if found is None or found.start() >= window.refill_at:
            window.position = min(window.refill_at, len(window.text))
            continue
        window.position = found.start()
        if found.lastgroup == "start":
            yield from _GameParser(window).parse()
            is_reported = is_empty = False
            continue
        window.position = found.end()
        is_cut = found.lastgroup == "open" and _BLANK_END.match(window.text, found.end())
        if (found.lastgroup == "stray" or is_cut) and not is_reported:
            cause = "expected a game that starts with '(;': this stands outside any game"
            yield RecordError(cause, line=window.line())
            is_reported, is_empty = True, False
        elif found.lastgroup == "close":
            is_reported = False
    if is_empty:
        yield RecordError(f"expected a game that starts with '(;'; {READABLE}", line=1)


@dataclass
class _GameParser:
    """Reads from a game's "(" to its ")", or to where the next game shows that it has none."""

    window: _Window
    nodes: list[Node] = field(default_factory=list)
    damage: RecordError | None = None
    depth: int = 0
    is_main_line: bool = True
    values_kept: int = 0
    previous: str = ""  # The last token: one of ";()", or "name" or "value".
    name: str = ""
    # The depth and line of each branch that lies in no closed one. If the game's own ")" is
    # missing, they may be the games that follow it.
    loose_branches: list[tuple[int, int]] = field(default_factory=list)

    def parse(self) -> Iterator[list[Node] | RecordError]:
        window = self.window
        first_line, last_offset = window.line(), window.offset() + MAX_GAME_CHARACTERS
        while window.has_more() and self._take_token():
            if window.dropped + window.position > last_offset and self.damage is None:
                self.damage = RecordError(TOO_LARGE, line=first_line)
        if self.depth == 0:
            yield self.damage or self.nodes
            return
        # The error belongs to the game's last line, and not to the first of the next game.
        after_break = window.text[max(window.position - 1, 0) : window.position] == "\n"
        cause = "the SGF is damaged: the game has no closing ')'"
        yield self.damage or RecordError(cause, line=max(first_line, window.line() - after_break))
        for _, line in self.loose_branches:
            cause = "this may be a game, or a variation of the damaged game above it"
            yield RecordError(cause, line=line)
        if len(self.loose_branches) == MAX_GAME_PARTS:
            cause = "all that comes before this line is lost with the damaged game above it"
            yield RecordError(cause, line=window.line())

    def _take_token(self) -> bool:
        """Return whether the game goes on."""
        window = self.window
        token = _TOKEN.match(window.text, window.position)
        assert token is not None  # The pattern matches the empty text too.
        kind = token.lastgroup
        if kind is not None and token.start(kind) >= window.refill_at:
            # After much white space, the end of the token may not be in sight yet.
            start = token.end() - len(token[0].lstrip())
            if start > window.position:
                window.position = start
                return True
        window.position = token.end()
        if kind == "plain":
            if token["node"]:
                self._begin_node()
            self._begin_property(token["name"])
            self._add_value(token["plain"])
        elif kind == "word":
            # Old files spell AB as AddBlack.
            self._begin_property(re.sub("[a-z]", "", token["word"]) or token["word"].upper())
        elif kind == "junk":
            self._fail(f"{show(token['junk'])} is out of place")
        elif token["sign"] == ";":
            self._begin_node()
        elif token["sign"] == "[":
            return self._take_long_value()
        elif token["sign"] == "(":
            return self._open_branch()
        elif token["sign"] == ")":
            return self._close_branch()
        return True

    def _fail(self, cause: str) -> None:
        if self.damage is None:
            self.damage = RecordError(f"the SGF is damaged: {cause}", line=self.window.line())

    def _follow(self, token: str, allowed_before: tuple[str, ...]) -> None:
        if self.previous not in allowed_before:
            lacks_value = self.previous == "name"
            what = f"a {token}" if token.isalpha() else f"'{token}'"
            self._fail(f"{self.name} has no value" if lacks_value else f"{what} is out of place")
        self.previous = token

    def _begin_node(self) -> None:
        self._follow(";", ("value", "(", ";"))
        if self.is_main_line and self.damage is None:
            if len(self.nodes) > 1 and not self.nodes[-1][1]:
                self.nodes.pop()  # An empty node says nothing, and no limit counts it.
            self.nodes.append((self.window.line(), {}))

    def _begin_property(self, name: str) -> None:
        self._follow("name", ("value", ";"))
        self.name = name

    def _add_value(self, value: str) -> None:
        self._follow("value", ("name", "value"))
        if self.is_main_line and self.damage is None:
            self.nodes[-1][1].setdefault(self.name, []).append(value)
            self.values_kept += 1
            if self.values_kept > MAX_GAME_PARTS:
                self.damage = RecordError(TOO_LARGE, line=self.nodes[0][0])

    def _take_long_value(self) -> bool:
        window, value, first_line = self.window, io.StringIO(), self.window.line()
        while window.has_more() and (piece := _VALUE_PIECE.match(window.text, window.position)):
            window.position = piece.end()
            if value.tell() <= MAX_GAME_CHARACTERS:  # Beyond that, `parse` refuses the game.
                value.write(piece[0])
        if window.text.startswith("]", window.position):
            window.position += 1
            self._add_value(value.getvalue())
            return True
        cause = "the SGF is damaged: a value has no closing ']'"
        self.damage = self.damage or RecordError(cause, line=first_line)
        return False

    def _open_branch(self) -> bool:
        window = self.window
        if self.depth:
            if _ROOT.match(window.text, window.position, window.position + LOOKAHEAD):
                window.position -= 1
                return False
            if len(self.loose_branches) < MAX_GAME_PARTS:
                self.loose_branches.append((self.depth + 1, window.line()))
        self._follow("(", ("value", ")", ";", ""))
        self.depth += 1
        if self.depth > MAX_NESTING:
            self._fail(f"variations nest at most {MAX_NESTING:,} deep")
        return True

    def _close_branch(self) -> bool:
        self._follow(")", ("value", ")", ";"))
        while self.loose_branches and self.loose_branches[-1][0] > self.depth:
            self.loose_branches.pop()
        self.is_main_line = False
        self.depth -= 1
        return self.depth > 0
