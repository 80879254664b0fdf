"""The records of China's contests between game programs. Row 1 is the bottom one.

    {[C5][first player][second player][result][date and place][event];B(H,8);W(G,9)}

C5 is five in a row. The first player is Black. Fields may be missing at the end.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import partial

from .._checks import show
from .._files.reading import ENCODING_ADVICE
from ..board import Board
from ..errors import RecordError
from ._reading import (
    MAX_GAME_PARTS,
    STANDARD_SIDE,
    TOO_LARGE,
    Choices,
    GameLines,
    Line,
    lines_of,
    moves_from_bottom,
    play,
    rule_of,
)
from ._record import Record, require_agreement

FIELDS = ("PB", "PW", "RE", "PC", "EV")  # Those after the game's code.
RESULTS = {"先手胜": "B+", "后手胜": "W+", "平局": "0", "和棋": "0"}

_BEFORE_A_GAME = re.compile(r"(?=\{\s{0,20}\[)")
_GAME = re.compile(r"\{((?:\s*\[[^\]]*\]){1,20})([^}]*)\}")
_FIELD = re.compile(r"\[([^\]]*)\]")
_DATE = re.compile(r"([0-9]{4}(?:[-./][0-9]{1,2}){2}(?: +[0-9]{1,2}(?::[0-9]{2}){1,2})?) *(.*)")
_MOVE = re.compile(r"([BW])\(([A-Z]),([0-9]{1,2})\)(MARK\[-?[0-9]\])?")  # MARK rates the move.


def read(chunks: Iterable[str], choices: Choices) -> Iterator[Record | RecordError]:
    game, reader = GameLines(), partial(_read_game, choices=choices)
    for number, line in lines_of(_with_advice(chunks)):
        for part in filter(None, _BEFORE_A_GAME.split(line)):
            if part[0] == "{" and game.lines:
                yield game.read_with(reader)
                game = GameLines()
            game.add((number, part))
    yield game.read_with(reader)


def _with_advice(chunks: Iterable[str]) -> Iterator[str]:
    """Add to an error of decoding the encoding that the contests use."""
    try:
        yield from chunks
    except RecordError as error:
        if not error.cause.endswith(ENCODING_ADVICE):
            raise
        cause = f"{error.cause}; a contest's record is usually gb18030"
        raise RecordError(cause, error.path, error.line) from None


def _read_game(lines: list[Line], choices: Choices) -> Record:
    line = lines[0][0]
    game = _GAME.fullmatch(" ".join(text for _, text in lines).rstrip(" \ufeff"))
    if game is None:
        cause = "expected a record as {[C5][first][second]...;B(H,8);W(G,9)}, and nothing after it"
        raise RecordError(cause, line=line)
    code, *fields = (field.strip() for field in _FIELD.findall(game[1]))
    if code.upper() != "C5":
        raise RecordError(f"the game's code is {show(code)}, and five in a row has C5", line=line)
    tags = {name: text for name, text in zip(FIELDS, fields, strict=False) if text}
    choices.leave_out("tag", len(fields[len(FIELDS) :]))
    if dated := _DATE.fullmatch(tags.get("PC", "")):
        del tags["PC"]
        tags |= {"DT": dated[1], "PC": dated[2]} if dated[2] else {"DT": dated[1]}
    if "RE" in tags:
        tags["RE"] = RESULTS.get(tags["RE"], tags["RE"])
    board, result = Board(STANDARD_SIDE, rule=rule_of([], choices)), tags.get("RE", "")
    moves = moves_from_bottom(board, _names(game[2], line, choices))
    tags.update(play(board, moves, choices, result=result))
    require_agreement(result, board.winner, line)
    return Record(board, tags)


def _names(text: str, line: int, choices: Choices) -> Iterator[Line]:
    words = "".join(unicodedata.normalize("NFKC", text).upper().split()).split(";", MAX_GAME_PARTS)
    if len(words) > MAX_GAME_PARTS:
        raise RecordError(TOO_LARGE, line=line)
    for ply, word in enumerate(filter(None, words)):
        move, due = _MOVE.fullmatch(word), "BW"[ply % 2]
        if move is None or move[1] != due:
            cause = f"move {ply + 1}: expected one such as {due}(H,8), not {show(word)}"
            raise RecordError(cause, line=line)
        choices.leave_out("mark", bool(move[4]))
        yield line, f"{move[2]}{int(move[3])}"
