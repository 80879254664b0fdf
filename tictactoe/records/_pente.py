"""The game text of pente.org. It skips the letter I, and counts rows from the bottom."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator

from .._game import Game
from .._run.checks import show
from ..errors import RecordError
from ..player import O, X
from ..variants import Pente
from ._record import Record, one_line, push, start_of, winner_of

SIGNATURE = re.compile(r'\s*\[[^\]\n"]{1,60}"')
COLUMNS = "ABCDEFGHJKLMNOPQRST"
SIDE = len(COLUMNS)
TAG_NAMES = {
    "Player 1 Name": "PB",
    "Player 2 Name": "PW",
    "Player 1 Rating": "BR",
    "Player 2 Rating": "WR",
    "Event": "EV",
    "Round": "RO",
    "Site": "PC",
    "Date": "DT",
}
RESULTS = {"1-0": "B+", "0-1": "W+", "1/2-1/2": "0", "*": ""}
OWN_TAGS = ("Game", "Rule", "Result")

_TAG = re.compile(r'\[([^\]"]{1,60})"(.*)"\s*\]')
_MOVE = re.compile(r"([A-HJ-T])([1-9][0-9]?)")


def read(text: str, _: Game) -> Iterator[Record | RecordError]:
    games: list[list[tuple[int, str]]] = []
    for number, raw in enumerate(text.split("\n"), 1):
        if line := raw.strip().lstrip("\ufeff"):
            if not games or (line[0] == "[" and games[-1][-1][1][0] != "["):
                games.append([])
            games[-1].append((number, line))
    for lines in games:
        try:
            yield _read_game(lines)
        except RecordError as error:
            yield error


def _read_game(lines: list[tuple[int, str]]) -> Record:
    tags: dict[str, str] = {}
    for number, line in lines:
        if line[0] == "[":
            tag = _TAG.fullmatch(line)
            if tag is None:
                raise RecordError(f'expected [Name "value"], not {show(line)}', line=number)
            name, value = " ".join(tag[1].split()), re.sub(r'\\(["\\])', r"\1", tag[2])
            if name == "Game" and value.strip().lower() not in ("pente", "speed pente"):
                raise RecordError(f"the game is {show(value)}, not Pente", line=number)
            tags[TAG_NAMES.get(name, name)] = value
    board = Pente(tournament=tags.get("Rule", "").lower() == "tournament")
    ending = None
    for number, line in lines:
        for word in [] if line[0] == "[" else re.sub(r"(?<![\w/-])[0-9]+\.", " ", line).split():
            move = _MOVE.fullmatch(word.upper())
            if ending is not None or not (move or word in RESULTS):
                expected = "nothing after the result" if ending else "a move such as 'K10'"
                raise RecordError(f"expected {expected}, not {show(word)}", line=number)
            if move:
                push(board, (SIDE - int(move[2]), COLUMNS.index(move[1])), word, number)
            else:
                ending = word
    if ending is None and not board.is_over and tags.get("Result", "*") in ("1-0", "0-1"):
        raise RecordError("the moves stop short of the result that ends them", line=lines[-1][0])
    result = RESULTS.get(ending or tags.get("Result", "*"), "")
    if board.winner and result and result != ("B+" if board.winner is X else "W+"):
        raise RecordError(f"the result contradicts {board.winner}'s win", line=lines[-1][0])
    tags = {name: value for name, value in tags.items() if name not in OWN_TAGS}
    return Record(board, {**tags, "RE": result} if result else tags)


def write(records: list[Record]) -> bytes:
    return "\n".join(map(_write_game, records)).encode()


def _write_game(record: Record) -> str:
    board = record.board
    if board._rules.game != "pente":
        raise RecordError("one file cannot hold both Pente and another game")
    if start_of(board) != board._empty():
        raise RecordError("Pente's game text has no room for set-up stones")
    drawn = board.is_over or record.tags.get("RE") == "0"
    result = {X: "1-0", O: "0-1", None: "1/2-1/2" if drawn else "*"}[winner_of(record)]
    names = {tag: name for name, tag in TAG_NAMES.items()}
    tags = {"Game": "Pente", **({"Rule": "Tournament"} if "rule" in board._options() else {})}
    for key, value in record.tags.items():
        if re.fullmatch(r"\w[\w ]{0,50}", key) and key not in (*OWN_TAGS, "RE"):
            tags[names.get(key, key)] = re.sub(r'(["\\])', r"\\\1", one_line(value))
    words = []
    for ply, move in enumerate(board.moves):
        row, col = board.coords(move)
        words += [f"{ply // 2 + 1}."] * (ply % 2 == 0) + [f"{COLUMNS[col]}{SIDE - row}"]
    header = "".join(f'[{name} "{value}"]\n' for name, value in {**tags, "Result": result}.items())
    return f"{header}\n{textwrap.fill(' '.join([*words, result]), 80, break_on_hyphens=False)}\n"
