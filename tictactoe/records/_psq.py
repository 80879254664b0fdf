"""Piskvork's format, in which Gomocup publishes its games.

Piskvorky 20x20, 11:11, 0    The size, the two players' levels, and which of them began.
10,10,250                    A move a line: column and row from 1, and milliseconds.
one.zip                      The two players, if the file names them.
two.zip
-1                           A code for how the game ended.
2,Freestyle1                 From Gomocup's judge: the winner, 1 or 2, or 0 for none; the league.

Only the league shows the rule.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial

from .._checks import RULES, default_k, shape, show
from .._game import Game
from ..board import Board
from ..errors import InvalidBoardError, RecordError
from ..player import O, X
from ._reading import (
    READABLE,
    Choices,
    GameLines,
    Line,
    WrittenMove,
    WrittenRule,
    lines_of,
    play,
    rule_of,
)
from ._record import RESULTS, Record, has_stones, loss_of, one_line, require_game
from ._rule_names import WRITTEN, known_rule, speaks_of_a_rule

# Piskvork stops reading after the names, so a last line of our own does no harm. The first of these
# marks stored files in which the digit is the winner's colour, and 0 says nothing.
COLOURS_LINE = "Colours: X,O"
RESULT_PREFIX = "Result: "
UNKNOWN = "?"

PERSON_PREFIX = "homo-"  # Piskvork takes any other name for a program, which it tries to start.
PERSON_LEVEL, PROGRAM_LEVEL = 0, 12  # From 1 to 11, Piskvork would set its own time for a move.
NORMAL_END, SAVED = 0, -1
LOSS_CODES = {15: "T", -2: "F"}  # A time-out and an error, with their reasons in RE.
MAX_MILLISECONDS = 10**15 - 1

_HEADER = re.compile(r"piskvorky\s+([0-9]{1,4})\s*x\s*([0-9]{1,4})\s*(,.*)?", re.IGNORECASE)
_SECOND_BEGAN = re.compile(r",[^,]*,\s*1[\s,]*")
_MOVE = re.compile(r"(-?[0-9]{1,9}\s*,\s*-?[0-9]{1,9})\s*(?:,\s*(-?[0-9]{1,15})\s*)?,?")
_MOVE_START = re.compile(r"-?[0-9]+\s*[,;]|[0-9]+\s+[0-9]+(\s+[0-9]+)?\Z")
_CODE = re.compile(r"-?[0-9]{1,2}")
_LEAGUE = re.compile(r"([012])\s*,\s*([^\W\d].*)")
_LEAGUE_NAME = re.compile(r"[A-Za-z][-\w]*", re.ASCII)  # Such as Freestyle15_1.
_PROGRAM = re.compile(r".*\.(exe|zip|jar|bat|com)", re.IGNORECASE)


@dataclass
class Trailer:
    """What follows the moves."""

    names: list[str] = field(default_factory=list)
    code: int = SAVED
    digit: int | None = None
    league: WrittenRule | None = None
    result: str | None = None
    has_colours_line: bool = False


def read(chunks: Iterable[str], choices: Choices) -> Iterator[Record | RecordError]:
    """A file has one game, but files that were joined end to end read as a collection."""
    game, reader = GameLines(), partial(_read_game, choices=choices)
    for line in lines_of(chunks):
        text = line[1]
        if text[0] in "Pp" and text[:10].lower() == "piskvorky " and game.lines:
            yield game.read_with(reader)
            game = GameLines()
        game.add(line)
    yield game.read_with(reader)


def _read_game(lines: list[Line], choices: Choices) -> Record:
    rows, cols, second_began = _read_header(*lines[0])
    cells = _cells_by_coordinates(rows, cols)
    moves: list[WrittenMove] = []
    times = []
    for number, line in lines[1:]:
        if not (move := _MOVE.fullmatch(line)):
            break
        point, spent = move.groups()
        # A cell's number is the faster to play, but only a pair can name a point off the board.
        moves.append((cells[point] if point in cells else _row_and_column(point), line, number))
        times.append(int(spent) / 1000 if spent and spent[0] != "-" else None)
    trailer = _read_trailer(lines[1 + len(moves) :])
    board = _empty_board(rows, cols, trailer.league, choices, lines[0][0])
    dropped = play(board, moves, choices, result=_stated_result(trailer))
    league = trailer.league[0] if trailer.league else None
    tags = {} if league is None or league in WRITTEN.values() else {"EV": league}
    tags.update(_players(trailer, second_began))
    # Gomocup's judge has let moves off the board stand, so either side may have lost after one.
    is_in_doubt = bool(dropped) and isinstance(moves[-1][0], tuple) and not board.is_over
    if not is_in_doubt and (result := _result(board, trailer)):
        tags["RE"] = result
    for name, text in dropped.items():
        tags.setdefault(name, text)
    return Record(board, tags, times[:-1] if dropped else times)


def _empty_board(
    rows: int, cols: int, league: WrittenRule | None, choices: Choices, line: int
) -> Board:
    """A private tournament may call its league anything, which then says nothing of the rule."""
    rule = rule_of([league] if league and speaks_of_a_rule(league[0]) else [], choices)
    try:
        return Board(rows, cols, rule=rule)
    except InvalidBoardError as error:
        raise RecordError(str(error), line=line) from None


@lru_cache(maxsize=8)
def _cells_by_coordinates(rows: int, cols: int) -> dict[str, int]:
    points = ((row, col) for row in range(rows) for col in range(cols))
    return {f"{col + 1},{row + 1}": cell for cell, (row, col) in enumerate(points)}


def _row_and_column(point: str) -> tuple[int, int]:
    x, y = (int(number.strip()) for number in point.split(","))
    return y - 1, x - 1


def _read_header(number: int, line: str) -> tuple[int, int, bool]:
    """The rows, the columns, and whether the second of the two players moved first."""
    header = _HEADER.fullmatch(line)
    if header is None:
        cause = f"expected 'Piskvorky WIDTHxHEIGHT', not {show(line)}; {READABLE}"
        raise RecordError(cause, line=number)
    try:
        rows, cols, _ = shape(int(header[2]), int(header[1]), None)
    except InvalidBoardError as error:
        raise RecordError(str(error), line=number) from None
    return rows, cols, _SECOND_BEGAN.fullmatch(header[3] or "") is not None


def _read_trailer(lines: list[Line]) -> Trailer:
    """Any part may be missing and a name may be a number, so this works back from the end."""
    trailer, rest = Trailer(), list(lines)
    if rest and rest[-1][1] == COLOURS_LINE:
        trailer.has_colours_line = True
        rest.pop()
    elif rest and rest[-1][1].startswith(RESULT_PREFIX):
        trailer.result = rest.pop()[1].removeprefix(RESULT_PREFIX)
    if rest and (league := _LEAGUE.fullmatch(rest[-1][1])):
        trailer.digit, trailer.league = int(league[1]), (league[2], rest.pop()[0])
    if rest and _CODE.fullmatch(rest[-1][1]):
        trailer.code = int(rest.pop()[1])
    for index, (number, line) in enumerate(rest):
        if index == 2 or _MOVE_START.match(line):
            # If a good move follows, the damage is in the line at which the moves broke off.
            number, line = rest[0] if _MOVE.fullmatch(line) else (number, line)
            cause = f"expected a move as 'x,y,milliseconds', not {show(line)}"
            raise RecordError(cause, line=number)
        trailer.names.append(line)
    return trailer


def _players(trailer: Trailer, second_began: bool) -> dict[str, str]:
    keys = ("PW", "PB") if second_began else ("PB", "PW")
    players = {}
    for key, name in zip(keys, trailer.names, strict=False):
        if name.startswith(PERSON_PREFIX) and not trailer.has_colours_line:
            name = name.removeprefix(PERSON_PREFIX)
            if name not in ("", "1", "2"):  # Piskvork's own names for people.
                players[key] = name.strip()
        elif name != UNKNOWN:
            players[key] = name
    return players


def _stated_result(trailer: Trailer) -> str:
    """The result as far as it does not depend on who is to move."""
    if trailer.result is not None:
        return trailer.result
    return RESULTS[None] if trailer.digit == 0 and not trailer.has_colours_line else ""


def _result(board: Game, trailer: Trailer) -> str:
    """The tag RE, or nothing if the game is not finished."""
    if trailer.result is not None:
        return "" if trailer.result == UNKNOWN else trailer.result
    if board.is_over:
        return RESULTS[board.winner]
    if trailer.has_colours_line:
        return RESULTS[X if trailer.digit == 1 else O] if trailer.digit else ""
    if trailer.code in LOSS_CODES:
        return loss_of(board.turn, LOSS_CODES[trailer.code])
    if trailer.digit is None:
        return ""
    # The judge counts from whoever moved first after the opening, whose length is not in the file.
    # But a game without a line is always lost by the side that failed to move.
    return loss_of(board.turn) if trailer.digit else RESULTS[None]


def write(record: Record) -> bytes:
    board, tags = record.board, record.tags
    require_game(board, RULES, "a .psq file", ": use .txt")
    start = record.start
    if has_stones(start) or start.turn is O or board.k != default_k(board.rows, board.cols):
        raise RecordError(
            "a .psq file has no room for set-up stones, O first or another k: use .sgf"
        )
    # Stored records may have their players as player1 and player2, in the order of a .psq file.
    names = [
        _name(tags.get("PB", tags.get("player1", "")), 1),
        _name(tags.get("PW", tags.get("player2", "")), 2),
    ]
    levels = [PERSON_LEVEL if name.startswith(PERSON_PREFIX) else PROGRAM_LEVEL for name in names]
    lines = [f"Piskvorky {board.cols}x{board.rows}, {levels[0]}:{levels[1]}, 0"]
    for move, time in zip(board.moves, record.times, strict=True):
        row, col = board.coords(move)
        milliseconds = "" if time is None else f",{round(min(time * 1000, MAX_MILLISECONDS))}"
        lines.append(f"{col + 1},{row + 1}{milliseconds}")
    lines += names + _write_ending(record)
    return "".join(f"{line}\r\n" for line in lines).encode()


def _name(text: str, seat: int) -> str:
    """The player's line. Only the file name of a program stands there by itself."""
    name = one_line(text.replace("\ufeff", ""))
    is_misleading = _MOVE_START.match(name) or name.lower().startswith(("piskvorky", PERSON_PREFIX))
    if _PROGRAM.fullmatch(name) and not is_misleading:
        return name
    if name in ("1", "2"):
        return f"{PERSON_PREFIX} {name}"  # The space tells it from a person without a name.
    return PERSON_PREFIX + (name or str(seat))


def _write_ending(record: Record) -> list[str]:
    board, winner = record.board, record.winner
    result = RESULTS[board.winner] if board.is_over else one_line(record.tags.get("RE", ""))
    trailer = Trailer(code=NORMAL_END if board.is_over else SAVED)
    for code, reason in LOSS_CODES.items():
        if result == loss_of(board.turn, reason):
            trailer.code = code
    lines = [str(trailer.code)]
    event, rule = record.tags.get("EV", ""), board._rules.game
    has_league = _LEAGUE_NAME.fullmatch(event) is not None and known_rule(event) == rule
    if winner or record.is_drawn or has_league or rule != "freestyle":
        trailer.digit = {X: 1, O: 2, None: 0}[winner]
        lines.append(f"{trailer.digit},{event if has_league else WRITTEN[rule]}")
    if _result(board, trailer) != result:
        lines.append(RESULT_PREFIX + (result or UNKNOWN))
    return lines
