"""The text of PlayOK's gomoku, which is exactly five with Swap2. Row 1 is the bottom one.

The two seats take turns at the words between the move numbers, whatever their colours:

    1. c3 d5 2. f4 white 3. -- e6 4. g5 f7 1-0

The first seat has placed three stones, the second has chosen White, and the first has nothing to
do in its next turn. The tags Black and White, and the result, speak of the seats.
"""

from __future__ import annotations

import re

from .._checks import show
from ..board import Board
from ..errors import InvalidBoardError, RecordError
from ..player import O, Player, X
from ._reading import STANDARD_SIDE, Choices, Line, cells_by_name, moves_from_bottom, play, rule_of
from ._record import RESULTS, Record, named_winner, require_agreement
from ._tagged import TaggedGame

CHOICES = {"BLACK": X, "WHITE": O}
NOTHING = "--"
SEAT_TAGS = ({"Black": "P{}", "BlackElo": "{}R"}, {"White": "P{}", "WhiteElo": "{}R"})
TAG_NAMES = {"Event": "EV", "Site": "PC", "Date": "DT", "Round": "RO"}
UNKNOWN = ("", "?", "-")

_GOMOKU = re.compile(r"\s*61\s*(?:,\s*([0-9]{1,4})\s*)?(?:,.*)?")  # The game, and the board's side.


def is_from_playok(game: TaggedGame) -> bool:
    site = game.tags.get("Site", "").lower()
    return "playok" in site or "kurnik" in site or bool(_GOMOKU.fullmatch(_game_type(game)))


def _game_type(game: TaggedGame) -> str:
    return game.tags.get("GameType", "")


def read_game(game: TaggedGame, choices: Choices) -> Record:
    board = _empty_board(game, choices)
    known = {*map(str.upper, cells_by_name(board.rows, board.cols, True)), *CHOICES, NOTHING}
    words, ending = game.words(known, f"a move on {board.rows}x{board.cols}")
    names = [(line, word) for line, word in words if word[-1].isdigit()]
    dropped = play(board, moves_from_bottom(board, names), choices)
    first_seat = _colour_of_first_seat(words)
    tags = _read_tags(game, first_seat)
    if result := game.result(ending, board.is_over):
        winner = named_winner(result)
        tags["RE"] = RESULTS[winner.opponent if winner and first_seat is O else winner]
        require_agreement(tags["RE"], board.winner, game.last_line)
    return Record(board, dropped | tags)


def _empty_board(game: TaggedGame, choices: Choices) -> Board:
    gomoku = _GOMOKU.fullmatch(_game_type(game))
    if gomoku is None:
        cause = f"PlayOK's GameType for gomoku is '61,15', not {show(_game_type(game))}"
        raise RecordError(cause, line=game.first_line)
    try:
        return Board(int(gomoku[1] or STANDARD_SIDE), rule=rule_of([], choices, usual="exact"))
    except InvalidBoardError as error:
        raise RecordError(str(error), line=game.first_line) from None


def _colour_of_first_seat(words: list[Line]) -> Player:
    """The last stone shows it by its turn, or a choice that no stone has yet followed."""
    colour, stones = X, 0
    for turn, (_, word) in enumerate(words):
        if chosen := CHOICES.get(word.upper()):
            # The second seat chooses after three stones, and the first after five.
            colour = chosen.opponent if stones == 3 else chosen
        elif word != NOTHING:
            colour = X if turn % 2 == stones % 2 else O
            stones += 1
    return colour


def _read_tags(game: TaggedGame, first_seat: Player) -> dict[str, str]:
    names = dict(TAG_NAMES)
    for seat, letter in zip(SEAT_TAGS, "BW" if first_seat is X else "WB", strict=True):
        names |= {name: pattern.format(letter) for name, pattern in seat.items()}
    return {
        names.get(name, name): value
        for name, value in game.tags.items()
        if name not in ("GameType", "Result") and value not in UNKNOWN
    }
