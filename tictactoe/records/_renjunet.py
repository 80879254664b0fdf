"""RenjuNet's database of tournament games, which is XML. Row 1 is the bottom one.

    <database>
      <rules><rule id="1" name="RIF" category="1"/></rules>
      <players><player id="1" name="Ann" surname="A"/>...</players>
      <games><game rule="1" black="1" white="2" bresult="0"><move>h8 h9</move></game></games>
    </database>

The tables come first, and a game names their rows by `id`.
"""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterable, Iterator
from xml.parsers import expat

from .._checks import show
from .._files import reading
from .._notation.names import MAX_TEXT, mirrored
from ..board import Board
from ..errors import RecordError
from ._reading import (
    MAX_GAME_CHARACTERS,
    MAX_GAME_PARTS,
    STANDARD_SIDE,
    TOO_LARGE,
    Choices,
    moves_from_bottom,
    play,
    rule_of,
)
from ._record import Record, require_agreement
from ._rule_names import WRITTEN, known_rule

MAX_TABLE_ROWS = 1_000_000
MAX_DEPTH = 100
LONGEST_FIELD = 200  # Of a table. It bounds the memory that the tables take.

RESULTS = {"1": "B+", "0.5": "0", "0": "W+"}  # By Black's points.
CATEGORIES = {"1": "renju", "2": "exact"}  # RenjuNet's gomoku is exactly five.
# The attributes that are kept as they are, with their tags.
PLAIN_TAGS = {"round": "RO", "id": "id", "swap": "swap", "btime": "btime", "wtime": "wtime"}

_DECLARED = re.compile(r"""<\?xml[^>]*\sencoding\s*=\s*["'](?!utf-?16)([\w.:-]{1,40})""", re.I)

Attributes = dict[str, str]


def declared_encoding(head: str) -> str | None:
    """UTF-16 needs no declaration, since it has a byte order mark."""
    if declared := _DECLARED.match(head):
        with contextlib.suppress(LookupError):
            return reading.find_codec(declared[1]).name
    return None


def read(chunks: Iterable[str], choices: Choices) -> Iterator[Record | RecordError]:
    database = _Database(choices)
    try:
        for chunk in chunks:
            database.feed(chunk)
            yield from database.take_games()
        database.parser.Parse("", True)
    except expat.ExpatError as error:
        cause = f"the XML is damaged: {expat.ErrorString(error.code)}"
        database.games.append(RecordError(cause, line=database.line))
    except RecordError as error:
        database.games.append(error)
    yield from database.take_games()


class _Database:
    """Follows the parser's events. It keeps the tables, and one game at a time."""

    def __init__(self, choices: Choices) -> None:
        self.choices = choices
        self.games: list[Record | RecordError] = []
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartDoctypeDeclHandler = self._refuse_doctype
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self._add_text
        self._has_begun, self._blank_lines = False, 0
        self._path: list[str] = []  # The elements that are open.
        self._characters = 0  # Since the last element that ended outside a game.
        self._rows: dict[tuple[str, str], tuple[str, str]] = {}  # See `_summary`.
        self._game: Attributes | None = None
        self._game_line = 0
        self._texts: dict[str, list[str]] = {}  # Those of the game, by element.

    @property
    def line(self) -> int:
        return self._blank_lines + self.parser.CurrentLineNumber

    def feed(self, text: str) -> None:
        if not self._has_begun:  # XML allows nothing before its declaration.
            rest = text.lstrip()
            self._blank_lines += text.count("\n", 0, len(text) - len(rest))
            text, self._has_begun = rest, bool(rest)
        self._characters += len(text)
        if self._characters > MAX_GAME_CHARACTERS:
            raise RecordError(TOO_LARGE, line=self.line)
        self.parser.Parse(text)

    def take_games(self) -> list[Record | RecordError]:
        games, self.games = self.games, []
        return games

    def _refuse_doctype(self, *_: object) -> None:
        """Entities can be declared only there, and they can grow a small file without bound."""
        cause = "XML with a DTD or entities (<!DOCTYPE) is not read, and RenjuNet's has none"
        raise RecordError(cause, line=self.line)

    def _start(self, name: str, attributes: Attributes) -> None:
        self._path.append(name)
        if len(self._path) > MAX_DEPTH or len(self._rows) > MAX_TABLE_ROWS:
            cause = (
                f"a database has at most {MAX_DEPTH} levels and {MAX_TABLE_ROWS:,} rows of tables"
            )
            raise RecordError(cause, line=self.line)
        if self._game is not None:
            if name == "game":
                raise RecordError("the XML is damaged: a game is inside another", line=self.line)
        elif name == "game":
            self._game, self._game_line, self._texts = attributes, self.line, {}
        elif name in ("rule", "player", "tournament", "opening"):
            title, detail = _summary(name, attributes)
            key = name, attributes.get("id", "")[:LONGEST_FIELD]
            self._rows[key] = title[:LONGEST_FIELD], detail[:LONGEST_FIELD]

    def _add_text(self, text: str) -> None:
        if self._game is not None:
            self._texts.setdefault(self._path[-1], []).append(text)

    def _end(self, name: str) -> None:
        self._path.pop()
        if name == "game" and self._game is not None:
            game, self._game = self._game, None
            try:
                self.games.append(self._read_game(game, self._game_line))
            except RecordError as error:
                self.games.append(error)
        if self._game is None:
            self._characters = 0

    def _read_game(self, game: Attributes, line: int) -> Record:
        tags = self._read_tags(game, line)
        board, result = Board(STANDARD_SIDE, rule=self._rule(game, line)), tags.get("RE", "")
        names = "".join(self._texts.get("move", ())).split(maxsplit=MAX_GAME_PARTS)
        moves = moves_from_bottom(board, [(line, name) for name in names])
        tags.update(play(board, moves, self.choices, result=result))
        require_agreement(result, board.winner, line)
        return Record(board, tags)

    def _rule(self, game: Attributes, line: int) -> str:
        row = self._rows.get(("rule", game.get("rule", "")))
        if row is None and self.choices.rule is None:
            cause = "the game's rule is in no table above it: say which it is with rule= or --rule"
            raise RecordError(cause, line=line)
        return rule_of([(row[1], line)] if row else [], self.choices)

    def _read_tags(self, game: Attributes, line: int) -> dict[str, str]:
        points = game.get("bresult", "").strip().removesuffix(".0")
        if points and points not in RESULTS:
            raise RecordError(f"bresult must be 1, 0.5 or 0, not {show(points)}", line=line)
        event, date = self._row("tournament", game.get("tournament"))
        tags = {
            "PB": self._row("player", game.get("black"))[0],
            "PW": self._row("player", game.get("white"))[0],
            "RE": RESULTS.get(points, ""),
            "EV": event,
            "DT": date,
            "RU": self._row("rule", game.get("rule"))[0],
            "ON": self._row("opening", game.get("opening"))[0],
            "GC": "".join(self._texts.get("info", ())).strip(),
            "alt": mirrored(game.get("alt", "")[:MAX_TEXT], STANDARD_SIDE),
            **{tag: game.get(name, "") for name, tag in PLAIN_TAGS.items()},
        }
        return {name: text for name, text in tags.items() if text}

    def _row(self, table: str, key: str | None) -> tuple[str, str]:
        row = self._rows.get((table, key or ""))
        self.choices.leave_out("unknown name", row is None and bool(key))
        return row or ("", "")


def _summary(table: str, row: Attributes) -> tuple[str, str]:
    """A row's name, and a tournament's date or a name for a rule that `rule_of` can judge."""
    name = row.get("name", "").strip()
    if table == "player":
        return f"{name} {row.get('surname', '')}".strip(), ""
    if table == "rule":
        category = row.get("category", "2" if name.lower().startswith("gomoku") else "")
        rule = known_rule(name) or CATEGORIES.get(category)
        return name, WRITTEN[rule] if rule else name
    return name, row.get("start") or row.get("year", "")
