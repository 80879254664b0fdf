"""Games as tags in square brackets and then numbered moves, the way that chess writes them."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass

from .._checks import show
from ..errors import RecordError
from ._reading import MAX_GAME_PARTS, TOO_LARGE, GameLines, Line, lines_of
from ._record import SCORES

_TAG = re.compile(r'\[([^\]"]{1,60})"(.*)"\s*\]')
_GAME_TAG = re.compile(r'\[\s*Game(?:Type)?\s*"')
_MOVE_NUMBER = re.compile(r"(?<![\w/-])[0-9]+\.")


def split_games(chunks: Iterable[str]) -> Iterator[GameLines]:
    game, has_moves, has_game_tag = GameLines(), False, False
    for line in lines_of(chunks):
        is_tag = line[1][0] == "["
        is_game_tag = is_tag and _GAME_TAG.match(line[1]) is not None
        if (is_tag and has_moves) or (is_game_tag and has_game_tag):
            yield game
            game, has_moves, has_game_tag = GameLines(), False, False
        game.add(line)
        has_moves |= not is_tag
        has_game_tag |= is_game_tag
    yield game


@dataclass
class TaggedGame:
    tags: dict[str, str]
    move_lines: list[Line]
    first_line: int
    last_line: int

    @classmethod
    def of(cls, lines: list[Line]) -> TaggedGame:
        tags = dict(_read_tag(*line) for line in lines if line[1][0] == "[")
        return cls(tags, [line for line in lines if line[1][0] != "["], lines[0][0], lines[-1][0])

    def words(self, known: Container[str], expected: str) -> tuple[list[Line], str | None]:
        """The words between the move numbers, and the score after them if there is one.

        `known` has the words in upper case, and `expected` describes them.
        """
        found: list[Line] = []
        ending = None
        for number, line in self.move_lines:
            words = _MOVE_NUMBER.sub(" ", line).split(maxsplit=MAX_GAME_PARTS)
            if len(found) + len(words) > MAX_GAME_PARTS:
                raise RecordError(TOO_LARGE, line=number)
            for word in words:
                if ending is None and word.upper() in known:
                    found.append((number, word))
                elif ending is None and word in SCORES:
                    ending = word
                else:
                    wanted = "nothing after the result" if ending else expected
                    raise RecordError(f"expected {wanted}, not {show(word)}", line=number)
        return found, ending

    def result(self, ending: str | None, is_over: bool) -> str:
        """The tag RE if the first player is X, or else nothing if the game is not finished."""
        announced = self.tags.get("Result", "*")
        if ending is None and not is_over and announced in ("1-0", "0-1"):
            cause = "the moves stop short of the result that ends them"
            raise RecordError(cause, line=self.last_line)
        results = {SCORES.get(announced, ""), SCORES.get(ending or "*", "")} - {""}
        if len(results) > 1:
            cause = f"the moves end in {ending}, but Result is {announced}"
            raise RecordError(cause, line=self.last_line)
        return results.pop() if results else ""


def _read_tag(number: int, line: str) -> tuple[str, str]:
    tag = _TAG.fullmatch(line)
    if tag is None:
        raise RecordError(f'expected [Name "value"], not {show(line)}', line=number)
    name, value = " ".join(tag[1].split()), tag[2]
    return name, re.sub(r'\\(["\\])', r"\1", value) if "\\" in value else value
