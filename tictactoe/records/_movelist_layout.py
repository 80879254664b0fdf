"""Finds which lines of a move list make up each game, and which tags belong to it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from .._notation.game_files import MOVE_LIST_HEADER
from .._notation.names import FENCE_LINE, MAX_TEXT, SEPARATOR_LINE, plain_moves
from ..errors import RecordError
from ._reading import TOO_LARGE, GameLines, Line, OnLeftOut, WrittenRule
from ._record import LOSSES, SCORES
from ._rule_names import speaks_of_a_rule

TAG = re.compile(r"#\s*(\w{1,50}):(.*)")
NAME = re.compile("[A-Za-z][0-9]+(?:-[A-Za-z][0-9]+)?")

# Each game gets its own copy of the tags above it. With more tags than this the games share one
# dictionary, since the copies would cost the product of the two counts.
MAX_COPIED_TAGS = 50

_RULE_REMARK = re.compile(r"#\s*(?:rules?|ru|(?P<game>game))\s*[:=](?P<name>.*)", re.IGNORECASE)
_SHAPE_REMARK = re.compile(r"#\s*(size|sz|k)\s*[:=]\s*([0-9]{1,2}(?:x[0-9]{1,2})?)", re.IGNORECASE)
_MOVE_NUMBER = re.compile(r"(?<![\w-])([0-9]{1,4})[.)]")
_NUMBER_OR_MOVE = re.compile(f"{_MOVE_NUMBER.pattern}|{NAME.pattern}")
_ONE_MOVE = re.compile(rf"({NAME.pattern}|-?[0-9]{{1,3}}\s*[,;\s]\s{{0,9}}-?[0-9]{{1,3}})[,;]?")
_SPREADSHEET_ERROR = re.compile(r"#(N/A|DIV/0!|[A-Z]{3,5}[!?])([,;\t]|\Z)")  # It is no remark.
_NO_CONTENT = re.compile(rf"[,; \t]*|{FENCE_LINE}|{SEPARATOR_LINE}", re.IGNORECASE)
_LONGEST_MOVE = 30
_MAX_RULE_REMARKS = 10  # Above one game. Each game below them has to go through them all.


@dataclass
class Header:
    line: int
    text: str


@dataclass
class ListedGame:
    text: GameLines
    tags: dict[str, str]
    remarked: dict[str, str]  # The size and k, if a remark above the game states them.
    rule_remarks: list[WrittenRule]
    shares_tags: bool = False  # With the game before it.


def split_games(
    lines: Iterable[Line], leave_out: OnLeftOut
) -> Iterator[Header | ListedGame | RecordError]:
    section = _Section(has_header=False)
    new_rules: dict[str, WrittenRule] = {}  # The remarks on the rule since the last line of moves.
    for number, raw in lines:
        line = without_quotes(raw) if len(raw) <= MAX_TEXT else raw
        if not line.startswith("#") or _SPREADSHEET_ERROR.match(line):
            if not _NO_CONTENT.fullmatch(line):
                if new_rules:
                    section.rule_remarks, new_rules = list(new_rules.values()), {}
                yield from section.add((number, line))
        elif MOVE_LIST_HEADER.match(line):
            yield from section.finish()
            section = _Section(has_header=True)
            yield Header(number, line)
        elif section.has_header and TAG.fullmatch(raw):
            section.new_tags.add((number, raw))
        elif stated := _SHAPE_REMARK.fullmatch(line):
            name = "k" if stated[1].lower() == "k" else "size"
            section.remarked = section.remarked | {name: stated[2].lower()}
        elif (name := _rule_in_remark(line)) and len(new_rules) < _MAX_RULE_REMARKS:
            new_rules[name] = name, number
        else:
            leave_out("remark", 1)
    if new_rules:  # No game follows, so they can only mean the last one.
        section.add_rules_to_last_game(list(new_rules.values()))
    yield from section.finish()


def without_quotes(text: str) -> str:
    """Undo what a spreadsheet does to its cells: quotation marks, and a minus sign for a hyphen."""
    return plain_moves(text).replace('"', "").replace("\u2212", "-").strip()


def _rule_in_remark(line: str) -> str:
    """The name in a remark such as "# Rule: renju". But "# Game: 4" counts the games."""
    remark = _RULE_REMARK.match(line)
    name = remark["name"].strip(",; \t") if remark else ""
    if remark and remark["game"] and not any(map(str.isalpha, name)):
        return ""
    return name if speaks_of_a_rule(name) else ""


class _Section:
    """The lines under one header. If each of them has one move, they are all one game."""

    def __init__(self, has_header: bool) -> None:
        self.has_header = has_header
        self.new_tags = GameLines()  # Those since the last game began.
        self.tags: dict[str, str] = {}
        self.remarked: dict[str, str] = {}
        self.rule_remarks: list[WrittenRule] = []
        self.single_moves: GameLines | None = GameLines()  # None once a line has had more.
        self.game: ListedGame | None = None
        self.numbering = _Numbering()

    def add(self, line: Line) -> Iterator[ListedGame | RecordError]:
        """Take a line of moves, and yield the games that it shows to be complete."""
        if self.single_moves is not None:
            text = line[1]
            is_one_move = len(text) <= _LONGEST_MOVE and _ONE_MOVE.fullmatch(text)
            if is_one_move or (_is_ending(text) and self.single_moves.lines):
                self.single_moves.add(line)
                return
            earlier, self.single_moves = self.single_moves, None
            if earlier.is_too_large:
                yield RecordError(TOO_LARGE, line=earlier.lines[0][0])
            else:
                for single in earlier.lines:
                    yield from self.add(single)
        if self.game is None or not self.numbering.goes_on(self.game.text.lines, line[1]):
            if self.game is not None:
                yield self.game
            self.game, self.numbering = self._new_game(GameLines()), _Numbering()
        self.game.text.add(line)

    def add_rules_to_last_game(self, remarks: list[WrittenRule]) -> None:
        self.rule_remarks = self.rule_remarks + remarks
        if self.game is not None:
            self.game.rule_remarks = self.rule_remarks

    def finish(self) -> Iterator[ListedGame]:
        if self.game is not None:
            if self.new_tags.lines:  # They stand below the last game.
                self.game.tags = self.game.tags | self._take_new_tags(self.game.text)
                self.game.shares_tags = False
            yield self.game
        elif self.single_moves is not None and (self.single_moves.lines or self.has_header):
            yield self._new_game(self.single_moves)

    def _new_game(self, text: GameLines) -> ListedGame:
        if not self.new_tags.lines:
            return ListedGame(text, self.tags, self.remarked, self.rule_remarks, shares_tags=True)
        inherited = self.tags if len(self.tags) <= MAX_COPIED_TAGS else {}
        self.tags = inherited | self._take_new_tags(text)
        return ListedGame(text, self.tags, self.remarked, self.rule_remarks)

    def _take_new_tags(self, text: GameLines) -> dict[str, str]:
        """The tags count towards the size of the game whose text this is."""
        taken, self.new_tags = self.new_tags, GameLines()
        if taken.is_too_large:
            text.add(taken.lines[0])
            text.is_too_large = True
        found = (TAG.fullmatch(line) for _, line in taken.lines)
        return {tag[1]: tag[2].strip() for tag in found if tag}


class _Numbering:
    """Follows the move numbers of one game. People number plies or pairs of them."""

    def __init__(self) -> None:
        self.plies = self.lines_counted = 0
        self.skipped = 0  # The ply that "1..." leaves out.
        self.room = 0  # For moves under the last number.

    def goes_on(self, above: list[Line], text: str) -> bool:
        """Whether the line has the number that is due, or what the last number has room for."""
        numbered = _MOVE_NUMBER.search(text, 0, MAX_TEXT) if _may_have_numbers(text) else None
        if numbered is None and _is_ending(text):
            return True
        if numbered is None and len(above) == 1 and not _may_have_numbers(above[0][1]):
            return False  # The usual case, for which nothing need be counted.
        for _, earlier in above[self.lines_counted :]:
            self._count(earlier[:MAX_TEXT])
        self.lines_counted = len(above)
        if numbered is None:
            return 0 < len(NAME.findall(text, 0, MAX_TEXT)) <= self.room
        plies = self.plies + len(NAME.findall(text, 0, numbered.start()))
        return self.plies > 0 and int(numbered[1]) in (plies + 1, (plies + self.skipped) / 2 + 1)

    def _count(self, text: str) -> None:
        self.skipped |= not self.plies and text.startswith("1...")
        for number in _NUMBER_OR_MOVE.findall(text):
            if not number:
                self.plies, self.room = self.plies + 1, self.room - 1
            elif int(number) == (self.plies + self.skipped) / 2 + 1:
                self.room = 2
            else:
                self.room = int(int(number) == self.plies + 1)
        if ends_in_result(text):
            self.room = 0


def _may_have_numbers(text: str) -> bool:
    return "." in text or ")" in text


def require_first_move(number: int, text: str) -> None:
    """Refuse a game's first line if its move numbers show the middle of a game, or two games.

    One number proves nothing, since people also number the games of a list.
    """
    numbers = _MOVE_NUMBER.findall(text, 0, MAX_TEXT) if _may_have_numbers(text) else []
    if len(numbers) > 1 and int(numbers[0]) > 1 and int(numbers[1]) > 1 and not NAME.match(text):
        cause = f"move number {numbers[0]} neither begins a game nor follows the line above"
        raise RecordError(cause, line=number)
    first_move = NAME.search(text, 0, MAX_TEXT) if numbers else None
    if first_move and "1" in _MOVE_NUMBER.findall(text, first_move.end(), MAX_TEXT):
        raise RecordError("the move numbers start again: give each game a line", line=number)


def starts_with_number(text: str) -> bool:
    return _MOVE_NUMBER.match(text) is not None


def ends_in_result(text: str) -> bool:
    return _is_ending(text.rpartition(" ")[2])


def _is_ending(text: str) -> bool:
    return text in SCORES or text.lower() in LOSSES
