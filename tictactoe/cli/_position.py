"""Sizes, positions and game files, spelled alike in every command."""

from __future__ import annotations

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from .. import records
from .._game import Game
from .._run import checks
from .._text import names, positions
from ..board import Board
from ..errors import InvalidBoardError
from ..records._formats import SUFFIXES
from ..records._record import Record
from ..variants import Pente, TerniLapilli

if TYPE_CHECKING:
    pass

MOVES_SIDE = 15
POSITION_HELP = (
    "a size (4, or 5x6 for 5 rows and 6 columns), a grid (X.O/.X./..O), moves (h8 h7 i7), "
    "a game file, or - for standard input"
)
# By --game: its class, and for each of its --rule the argument that that sets.
VARIANTS: dict[str, tuple[type[Pente | TerniLapilli], dict[str, dict[str, bool]]]] = {
    "terni": (
        TerniLapilli,
        {"no-centre": {"centre_opening": False}, "anywhere": {"adjacent": False}},
    ),
    "pente": (Pente, {"tournament": {"tournament": True}}),
}


def add_shape(parser: ArgumentParser) -> None:
    parser.add_argument("-k", type=int, help="how many in a row win (default: min(rows, cols, 5))")
    parser.add_argument("--size", help=f"the board, where moves do not say (default: {MOVES_SIDE})")


def add_position(parser: ArgumentParser, default: str | None = None) -> None:
    parser.add_argument(
        "position",
        metavar="POSITION",
        nargs="?",
        help=POSITION_HELP + (f" (default: {default})" if default else ""),
    )
    parser.set_defaults(default_position=default)
    add_shape(parser)
    parser.add_argument("--turn", type=str.upper, choices=["X", "O"], help="the side to move")
    parser.add_argument("--game", choices=["plain", *VARIANTS], default="plain")
    parser.add_argument(
        "--rule",
        action="append",
        default=[],
        choices=[rule for _, rules in VARIANTS.values() for rule in rules],
        help="an option of terni lapilli or Pente",
    )
    parser.add_argument("--number", type=int, default=1, metavar="N", help="a file's N-th game")


def shape(args: Namespace) -> Board:
    return Board(*names.read_size(args.size or str(MOVES_SIDE)), args.k)


def is_file(text: str) -> bool:
    """A size stays a size even if a file has its name."""
    if text == "-" or names.SIZE.fullmatch(text):
        return False
    return text.lower().endswith(SUFFIXES) or (os.path.exists(text) and not os.path.isdir(text))


def game(args: Namespace) -> Record:
    """The game or position that the arguments name."""
    text, empty = args.position, _empty_variant(args)
    if text == "-":
        text = sys.stdin.read(names.MAX_TEXT + 1)
    elif text is not None and is_file(text):
        return _game_in_file(text, empty or shape(args), args)
    if text is None and empty is None:
        text = args.size or args.default_position
        if text is None:
            raise ValueError("expected a size, a position or a file (see --help)")
    turn = args.turn and positions.read_turn([], args.turn, None)
    if empty is not None:
        return Record(_variant_position(empty, text, turn))
    if names.SIZE.fullmatch(text):
        return Record(Board(*names.read_size(text), args.k, turn=turn or Board().turn))
    if _is_move_list(text):
        start = Board(shape(args).rows, shape(args).cols, args.k, turn=turn or Board().turn)
        return Record(names.push_all(start, text))
    if re.match(r"\s*[-+]?[0-9]", text):
        names.read_size(text)
    return Record(Board.from_string(text, args.k, turn))


def _is_move_list(text: str) -> bool:
    return re.match(r"\ufeff?\s*([0-9]+[.)]\s*)?[A-Za-z][1-9]", text) is not None


def _game_in_file(path: str, empty: Game, args: Namespace) -> Record:
    games = records.read(path, board=empty)
    record = games[checks.bounded(args.number, "--number", 1, len(games)) - 1]
    if args.k not in (None, record.board.k) or args.turn not in (None, str(record.board.turn)):
        raise InvalidBoardError(f"-k or --turn contradicts the game in {path}")
    return record


def _empty_variant(args: Namespace) -> Pente | TerniLapilli | None:
    variant, rules = VARIANTS.get(args.game, (None, {}))
    options: dict[str, bool] = {}
    for rule in args.rule:
        if rule not in rules:
            raise ValueError(f"--rule {rule} does not apply to --game {args.game}")
        options.update(rules[rule])
    if variant is not None and (args.k is not None or args.size is not None):
        raise ValueError(f"-k and --size do not apply to --game {args.game}")
    return None if variant is None else variant(**options)


def _variant_position(empty: Pente | TerniLapilli, text: str | None, turn: Any) -> Game:
    sized = text is not None and names.SIZE.fullmatch(text)
    if text and sized and names.read_size(text) != (empty.rows, empty.cols):
        raise InvalidBoardError(f"this game is played on {empty.rows}x{empty.cols}, not on {text}")
    if text is not None and not sized and not _is_move_list(text):
        rules = [f"{name}={value}" for name, value in empty._options().items()]
        return type(empty).from_string(" ".join([text, *rules]), turn)
    if turn not in (None, empty.turn):
        raise InvalidBoardError("X begins this game: --turn applies only to a grid")
    return names.push_all(empty, "" if text is None or sized else text)
