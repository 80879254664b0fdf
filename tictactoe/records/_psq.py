"""Piskvork's format, in which Gomocup publishes its games."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .._run.checks import default_k, show
from ..board import Board
from ..errors import InvalidBoardError, RecordError
from ..player import O, X
from ._record import RESULTS, Record, has_stones, one_line, push, require_game, start_of, winner_of

SIGNATURE = re.compile(r"\s*piskvorky", re.IGNORECASE)
COLOURS = "Colours: X,O"  # Our own last line. Piskvork lists the names in no order of colour.

_HEADER = re.compile(r"piskvorky\s+([0-9]{1,4})\s*x\s*([0-9]{1,4})\s*(,.*)?", re.IGNORECASE)
_MOVE = re.compile(r"(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})\s*(?:,\s*(-?[0-9]{1,15})\s*)?,?")
_LEAGUE = re.compile(r"([012])\s*,\s*([A-Za-z].*)")
_MOVE_START = re.compile(r"-?[0-9]+\s*[,;]|[0-9]+\s+[0-9]+(\s+[0-9]+)?\Z")
_OTHER_RULE = re.compile("standard|renju|caro|exact", re.IGNORECASE)


def read(text: str, _: Board) -> Iterator[Record | RecordError]:
    """A file has one game, but files that were joined end to end read as a collection."""
    lines = [
        (number, line.strip("\ufeff \t\xa0")) for number, line in enumerate(text.split("\n"), 1)
    ]
    lines = [(number, line) for number, line in lines if line]
    starts = [i for i, (_, line) in enumerate(lines) if i == 0 or line[:10].lower() == "piskvorky "]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        try:
            yield _read_game(lines[start:end])
        except RecordError as error:
            yield error


def _read_game(lines: list[tuple[int, str]]) -> Record:
    number, line = lines[0]
    header = _HEADER.fullmatch(line)
    if header is None:
        raise RecordError(f"expected 'Piskvorky WIDTHxHEIGHT', not {show(line)}", line=number)
    try:
        board = Board(int(header[2]), int(header[1]))
    except InvalidBoardError as error:
        raise RecordError(str(error), line=number) from None
    moves = []
    for number, line in lines[1:]:
        move = _MOVE.fullmatch(line)
        if move is None:
            break
        moves.append((number, move))
    # The rule comes last, but explains why moves would look illegal.
    names, league, coloured = _read_trailer(lines[1 + len(moves) :])
    for number, move in moves:
        push(board, (int(move[2]) - 1, int(move[1]) - 1), move[0], number)
    times = [int(move[3]) / 1000 if move[3] and move[3][0] != "-" else None for _, move in moves]
    return Record(board, _tags(board, names, league, coloured), times)


def _read_trailer(lines: list[tuple[int, str]]) -> tuple[list[str], re.Match[str] | None, bool]:
    coloured = bool(lines) and lines[-1][1] == COLOURS
    names = [line for _, line in lines[:2]] if coloured and len(lines) == 5 else []
    league = None
    for number, line in lines[len(names) : len(lines) - coloured]:
        if found := _LEAGUE.fullmatch(line):
            league = found
            if _OTHER_RULE.search(league[2]):
                raise RecordError(f"the rule is {show(league[2])}, not freestyle", line=number)
        elif _MOVE_START.match(line) or (len(names) == 2 and not re.fullmatch("-?[0-9]", line)):
            number, line = lines[0] if _MOVE.fullmatch(line) else (number, line)
            raise RecordError(
                f"expected a move as 'x,y,milliseconds', not {show(line)}", line=number
            )
        elif not re.fullmatch("-?[0-9]", line):
            names.append(line)
    return names, league, coloured


def _tags(
    board: Board, names: list[str], league: re.Match[str] | None, coloured: bool
) -> dict[str, str]:
    """The league's digit says which name won, so a game with a line shows who had which colour."""
    tags, digit = {}, int(league[1]) if league else 0
    if league and league[2] != "Freestyle":
        tags["EV"] = league[2]
    keys = ["player1", "player2"]
    if coloured or (board.winner and digit):
        keys = ["PB", "PW"] if coloured or (board.winner is X) == (digit == 1) else ["PW", "PB"]
    tags.update((key, name) for key, name in zip(keys, names, strict=False) if name != "?")
    if board.is_over:
        tags["RE"] = RESULTS[board.winner]
    elif digit and coloured:
        tags["RE"] = RESULTS[X if digit == 1 else O]
    elif 0 < digit <= len(names):
        tags["winner"] = names[digit - 1]
    return tags


def write(records: list[Record]) -> bytes:
    if len(records) != 1:
        raise RecordError(f"a .psq file holds one game, not {len(records)}: use .sgf")
    board, tags = records[0].board, records[0].tags
    require_game(board, ["freestyle"], "a .psq file", ": use .txt")
    start = start_of(board)
    if has_stones(start) or start.turn is O or board.k != default_k(board.rows, board.cols):
        raise RecordError(
            "a .psq file has no room for set-up stones, O first or another k: use .sgf"
        )
    lines = [f"Piskvorky {board.cols}x{board.rows}, {board.cols // 2 + 1}:{board.rows // 2 + 1}, 0"]
    for move, time in zip(board.moves, records[0].times, strict=True):
        row, col = board.coords(move)
        milliseconds = "" if time is None else f",{min(round(time * 1000), 10**15 - 1)}"
        lines.append(f"{col + 1},{row + 1}{milliseconds}")
    coloured = "player1" not in tags
    names = [
        _name(tags.get(key, "")) for key in (("PB", "PW") if coloured else ("player1", "player2"))
    ]
    if coloured:
        digit = {X: 1, O: 2, None: 0}[winner_of(records[0])]
    else:
        digit = names.index(tags["winner"]) + 1 if tags.get("winner") in names else 0
    league = tags["EV"] if re.fullmatch(r"Freestyle[0-9]*", tags.get("EV", "")) else "Freestyle"
    lines += [*names, "-1", f"{digit},{league}", *[COLOURS] * coloured]
    return "".join(f"{line}\r\n" for line in lines).encode()


def _name(text: str) -> str:
    """One line that cannot be taken for a move or a header."""
    name = one_line(text.replace("\ufeff", "")) or "?"
    return f"_{name}" if _MOVE_START.match(name) or SIGNATURE.match(name) else name
