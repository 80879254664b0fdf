"""The game text of pente.org. It skips the letter I, and counts rows from the bottom."""

from __future__ import annotations

import contextlib
import re
import textwrap

from .._checks import show
from ..errors import IllegalMoveError, RecordError
from ..player import O, X
from ..variants import Pente
from ._reading import READABLE, Choices, WrittenMove, play, refuse_told_rule
from ._record import Record, one_line, require_agreement
from ._tagged import TaggedGame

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

_CELLS = {
    f"{letter}{SIDE - row}": row * SIDE + col
    for row in range(SIDE)
    for col, letter in enumerate(COLUMNS)
}


def read_game(game: TaggedGame, choices: Choices) -> Record:
    tags = {TAG_NAMES.get(name, name): value for name, value in game.tags.items()}
    _require_pente(tags, choices, game.first_line)
    words, ending = game.words(_CELLS, "a move from A1 to T19")
    moves: list[WrittenMove] = [(_CELLS[word.upper()], word, line) for line, word in words]
    board = Pente(tournament=_is_tournament(tags, moves, choices, game.first_line))
    refuse_told_rule(board, choices, game.first_line)
    dropped = play(board, moves, choices)
    tags = {name: value for name, value in tags.items() if name not in OWN_TAGS}
    if result := game.result(ending, board.is_over):
        require_agreement(result, board.winner, game.last_line)
        tags["RE"] = result
    return Record(board, tags | dropped)


def _require_pente(tags: dict[str, str], choices: Choices, line: int) -> None:
    """Gomoku sites and chess programs write such tags too, and their games have no captures."""
    if tags.get("Game", "pente").strip().lower() not in GAME_NAMES:
        raise RecordError(f"the game is {show(tags['Game'])}, not Pente; {READABLE}", line=line)
    is_named = "Game" in tags or "pente.org" in tags.get("PC", "").lower()
    if not is_named and not isinstance(choices.shape, Pente):
        raise RecordError(
            'the tags do not say what the game is, as [Game "Pente"] or PlayOK\'s '
            '[GameType "61,15"] would: if it is Pente, give board=Pente() or --game pente; '
            f"{READABLE}",
            line=line,
        )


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
