"""The game text of pente.org. It skips the letter I, and counts rows from the bottom."""

from __future__ import annotations

import contextlib
import re
import textwrap
from collections.abc import Iterable, Iterator
from functools import partial

from .._checks import show
from ..errors import IllegalMoveError, RecordError
from ..player import O, X
from ..variants import Pente
from ._reading import (
    MAX_GAME_PARTS,
    READABLE,
    TOO_LARGE,
    Choices,
    GameLines,
    Line,
    WrittenMove,
    lines_of,
    play,
    refuse_told_rule,
)
from ._record import SCORES, Record, one_line, require_agreement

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
OWN_TAGS = ("Game", "Rule", "Result")
GAME_NAMES = ("pente", "speed pente")
LINE_WIDTH = 80
TOURNAMENT_PLIES = 3  # The rule bears on the first player's second stone.

_TAG = re.compile(r'\[([^\]"]{1,60})"(.*)"\s*\]')
_GAME_TAG = re.compile(r'\[\s*Game\s*"')
_MOVE_NUMBER = re.compile(r"(?<![\w/-])[0-9]+\.")
_CELLS = {
    f"{letter}{SIDE - row}": row * SIDE + col
    for row in range(SIDE)
    for col, letter in enumerate(COLUMNS)
}


def read(chunks: Iterable[str], choices: Choices) -> Iterator[Record | RecordError]:
    game, reader = GameLines(), partial(_read_game, choices=choices)
    has_moves = has_game_tag = False
    for line in lines_of(chunks):
        is_tag = line[1][0] == "["
        is_game_tag = is_tag and _GAME_TAG.match(line[1]) is not None
        if (is_tag and has_moves) or (is_game_tag and has_game_tag):
            yield game.read_with(reader)
            game, has_moves, has_game_tag = GameLines(), False, False
        game.add(line)
        has_moves |= not is_tag
        has_game_tag |= is_game_tag
    yield game.read_with(reader)


def _read_game(lines: list[Line], choices: Choices) -> Record:
    first_line, last_line = lines[0][0], lines[-1][0]
    tags = dict(_read_tag(*line) for line in lines if line[1][0] == "[")
    _require_pente(tags, choices, first_line)
    moves, ending = _read_moves([line for line in lines if line[1][0] != "["])
    board = Pente(tournament=_is_tournament(tags, moves, choices, first_line))
    refuse_told_rule(board, choices, first_line)
    dropped = play(board, moves, choices)
    announced = tags.get("Result", "*")
    if ending is None and not board.is_over and announced in ("1-0", "0-1"):
        raise RecordError("the moves stop short of the result that ends them", line=last_line)
    results = {SCORES.get(announced, ""), SCORES.get(ending or "*", "")} - {""}
    if len(results) > 1:
        raise RecordError(f"the moves end in {ending}, but Result is {announced}", line=last_line)
    tags = {name: value for name, value in tags.items() if name not in OWN_TAGS}
    if results:
        tags["RE"] = results.pop()
        require_agreement(tags["RE"], board.winner, last_line)
    return Record(board, tags | dropped)


def _read_tag(number: int, line: str) -> tuple[str, str]:
    tag = _TAG.fullmatch(line)
    if tag is None:
        raise RecordError(f'expected [Name "value"], not {show(line)}', line=number)
    name, value = " ".join(tag[1].split()), tag[2]
    if "\\" in value:
        value = re.sub(r'\\(["\\])', r"\1", value)
    if name == "Game" and value.strip().lower() not in GAME_NAMES:
        raise RecordError(f"the game is {show(value)}, not Pente; {READABLE}", line=number)
    return TAG_NAMES.get(name, name), value


def _require_pente(tags: dict[str, str], choices: Choices, line: int) -> None:
    """Gomoku sites and chess programs write such tags too, and their games have no captures."""
    is_named = "Game" in tags or "pente.org" in tags.get("PC", "").lower()
    if not is_named and not isinstance(choices.shape, Pente):
        raise RecordError(
            f'this tagged game has no [Game "Pente"], so it is not Pente; {READABLE}', line=line
        )


def _read_moves(lines: list[Line]) -> tuple[list[WrittenMove], str | None]:
    """The moves, and the score after them if there is one."""
    moves: list[WrittenMove] = []
    ending = None
    for number, line in lines:
        words = _MOVE_NUMBER.sub(" ", line).split(maxsplit=MAX_GAME_PARTS)
        if len(moves) + len(words) > MAX_GAME_PARTS:
            raise RecordError(TOO_LARGE, line=number)
        for word in words:
            cell = _CELLS.get(word.upper())
            if ending is not None or (cell is None and word not in SCORES):
                expected = "nothing after the result" if ending else "a move from A1 to T19"
                raise RecordError(f"expected {expected}, not {show(word)}", line=number)
            if cell is None:
                ending = word
            else:
                moves.append((cell, word, number))
    return moves, ending


def _is_tournament(
    tags: dict[str, str], moves: list[WrittenMove], choices: Choices, line: int
) -> bool:
    """pente.org has no tag for its tournament rule, which holds in all rated games."""
    if rule := tags.get("Rule", "").strip().lower():
        if rule not in ("tournament", "standard"):
            raise RecordError(f"the rule {show(tags['Rule'])} is not known for Pente", line=line)
        return rule == "tournament"
    if _is_rated(tags):
        # A stored game of our own may have this tag and yet break the rule.
        with contextlib.suppress(IllegalMoveError):
            Pente.from_moves([move for move, _, _ in moves[:TOURNAMENT_PLIES]], tournament=True)
            return True
    return isinstance(choices.shape, Pente) and choices.shape.tournament


def _is_rated(tags: dict[str, str]) -> bool:
    return tags.get("Rated", "").strip().lower() in ("y", "yes", "true")


def write(record: Record) -> bytes:
    board = record.board
    if record.start != board._empty():
        raise RecordError("Pente's game text has no room for set-up stones")
    result = {X: "1-0", O: "0-1", None: "1/2-1/2" if record.is_drawn else "*"}[record.winner]
    tags = {"Game": "Pente"}
    kept = _writable_tags(record.tags)
    if "rule" in board._options():
        tags["Rule"] = "Tournament"
    elif _is_rated(kept):
        tags["Rule"] = "Standard"
    tags.update(kept, Result=result)
    words = []
    for ply, move in enumerate(board.moves):
        if ply % 2 == 0:
            words.append(f"{ply // 2 + 1}.")
        row, col = board.coords(move)
        words.append(f"{COLUMNS[col]}{SIDE - row}")
    header = "".join(f'[{name} "{value}"]\n' for name, value in tags.items())
    moves = textwrap.fill(" ".join([*words, result]), LINE_WIDTH, break_on_hyphens=False)
    return f"{header}\n{moves}\n".encode()


def _writable_tags(tags: dict[str, str]) -> dict[str, str]:
    """Leaves out a tag whose name the reader would take for one that has a meaning of its own."""
    names = {tag: name for name, tag in TAG_NAMES.items()}
    kept = {}
    for key, value in tags.items():
        name = one_line(key)
        if re.fullmatch(r"\w[\w ]{0,50}", name) and name not in (*OWN_TAGS, "RE"):
            kept[names.get(name, name)] = re.sub(r'(["\\])', r"\\\1", one_line(value))
    return kept
