"""Plain lists of moves: a game a line, under optional headers such as `# size=5x6 k=4`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from .._game import Game
from .._run.checks import default_k, show
from .._text.names import MAX_TEXT, read_size, split_moves
from .._text.positions import read_number
from ..board import Board
from ..errors import RecordError, TicTacToeError
from ..player import O, Player
from ..variants import TerniLapilli
from ._record import Record, has_stones, one_line, push, require_game, start_of

_HEADER = re.compile(r"#\s*(size|game)\s*=", re.IGNORECASE)
_TAG = re.compile(r"#\s*(\w{1,50}):(.*)")
_NUMBERED = re.compile(r"([0-9]{1,4})[.)]")
_ONE_MOVE = re.compile(r"[A-Za-z][0-9]+(-[A-Za-z][0-9]+)?[,;]?")
_OFFSETS = re.compile(r"-?[0-9]{1,3}([\s,;]+-?[0-9]{1,3})+[,;]?")
_NAME = re.compile("[A-Za-z][0-9]+(?:-[A-Za-z][0-9]+)?")


@dataclass
class Section:
    header: tuple[int, str] | None
    lines: list[tuple[int, str]] = field(default_factory=list)
    tags: dict[str, str] = field(default_factory=dict)


def read(text: str, shape: Game) -> Iterator[Record | RecordError]:
    sections = [Section(None)]
    for number, raw in enumerate(text.split("\n"), 1):
        line = raw.strip().strip('"\ufeff')
        if _HEADER.match(line):
            sections.append(Section((number, line)))
        elif sections[-1].header and (tag := _TAG.fullmatch(raw.strip())):
            sections[-1].tags[tag[1]] = tag[2].strip()
        elif line.strip(",; \t") and not line.startswith("#"):
            sections[-1].lines.append((number, line))
    for section in sections:
        try:
            start = _start(section.header[1]) if section.header else shape
        except TicTacToeError as error:
            yield RecordError(str(error), line=section.header and section.header[0])
            continue
        for lines in _games(section):
            try:
                yield Record(_play(start.copy(), lines), dict(section.tags))
            except RecordError as error:
                yield error


def _games(section: Section) -> list[list[tuple[int, str]]]:
    """A line goes on with the game before it if its move number says so, or all have one move."""
    if all(_ONE_MOVE.fullmatch(line) for _, line in section.lines):
        return [section.lines] if section.lines or section.header else []
    games: list[list[tuple[int, str]]] = []
    plies = 0
    for number, line in section.lines:
        numbered = _NUMBERED.match(line)
        due = (plies + 1, plies / 2 + 1)
        if not (games and plies and numbered and int(numbered[1]) in due):
            games.append([])
            plies = 0
        games[-1].append((number, line))
        plies += len(_NAME.findall(line[:MAX_TEXT]))
    return games


def _start(header: str) -> Game:
    words = re.sub(r"\s*=\s*", "=", header[1:MAX_TEXT].lower()).split()
    options = dict(word.partition("=")[::2] for word in words)
    if options.pop("game", None) == "terni":
        return TerniLapilli.from_string(" ".join([".../.../...", *map("=".join, options.items())]))
    turn = options.pop("turn", "x").upper()
    if "size" not in options or options.keys() - {"size", "k"} or turn not in ("X", "O"):
        raise RecordError(f"expected a header such as '# size=5x6 k=4 turn=O', not {show(header)}")
    k = read_number(options["k"], "k") if "k" in options else None
    return Board(*read_size(options["size"]), k, turn=Player[turn])


def _play(board: Game, lines: list[tuple[int, str]]) -> Game:
    for number, line in lines:
        if len(line) < MAX_TEXT and _OFFSETS.fullmatch(line):
            offsets = [int(offset) for offset in re.findall("-?[0-9]+", line)]
            if len(offsets) % 2:
                raise RecordError("offsets from the centre must come in pairs", line=number)
            for x, y in zip(offsets[::2], offsets[1::2], strict=True):
                push(board, (y + board.rows // 2, x + board.cols // 2), f"{x},{y}", number)
            continue
        try:
            names = split_moves(line)
        except TicTacToeError as error:
            raise RecordError(str(error), line=number) from None
        for name in names:
            push(board, name, name, number)
    return board


def write(records: list[Record]) -> bytes:
    return "".join(map(_write_game, records)).encode()


def _write_game(record: Record) -> str:
    board = record.board
    require_game(board, ["freestyle", "terni"], "a move list")
    start, is_freestyle = start_of(board), board._rules.game == "freestyle"
    if has_stones(start) or (start.turn is O and not is_freestyle):
        raise RecordError("a move list has no room for set-up stones: use .sgf")
    if is_freestyle:
        header = [f"size={start.rows}x{start.cols}"]
        header += [f"k={start.k}"] * (start.k != default_k(start.rows, start.cols))
        header += ["turn=O"] * (start.turn is O)
    else:
        header = ["game=terni", *map("=".join, start._options().items())]
    tags = [f"# {key}: {one_line(text)}" for key, text in record.tags.items()]
    moves = " ".join(map(board.name, board.moves))
    return "\n".join([f"# {' '.join(header)}", *filter(_TAG.fullmatch, tags), moves, ""])
