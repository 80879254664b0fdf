"""Sizes and positions, spelled alike in every command."""

from __future__ import annotations

import os
import re
from argparse import ArgumentParser, Namespace

from .. import _checks as checks
from .._game import Game
from .._notation import names
from ..board import Board
from ..errors import IllegalMoveError, InvalidBoardError
from ..player import Player, X
from ..variants import Pente, TerniLapilli
from . import _arguments
from ._files import InputPath

MOVES_SIDE = 15
POSITION_HELP = (
    "a size (4, or 5x6 for 5 rows and 6 columns), a grid (X.O/.X./..O), moves (h8 h7 i7), "
    "a file with a game or a grid, or - for standard input"
)
RULE_HELP = "freestyle, exact or renju, where the position does not say (default: freestyle)"
# By --game: its class, and for each of its --rule the argument that that sets.
VARIANTS: dict[str, tuple[type[Pente | TerniLapilli], dict[str, dict[str, bool]]]] = {
    "terni": (
        TerniLapilli,
        {"no-centre": {"centre_opening": False}, "anywhere": {"adjacent": False}},
    ),
    "pente": (Pente, {"tournament": {"tournament": True}}),
}

# These are compiled only if they are used.
_FILE_NAME = r"[^\n|]*\.(?![xXoObBwW]+$)[A-Za-z]{2,4}$"
_FIRST_MOVE = r"\ufeff?\s*([0-9]+[.)]\s*)?[A-Za-z][1-9]"
_NUMBERED_GRID = r"[/|]|[0-9oO][xX]|[xX](?:[0-9]?[oO]|[0-9]{2})"
_BAD_SIZE = r"\s*[-+]?[0-9][-0-9.xX×*]{0,7}\s*"
_GAME_OPTION = re.compile(r"^ *game=(\S*)", re.MULTILINE)
_PENTE_STATUS = re.compile(r"^[\w ]{1,20}; pairs captured", re.MULTILINE)


def add_shape(parser: ArgumentParser) -> None:
    parser.add_argument("-k", type=int, help="how many in a row win (default: min(rows, cols, 5))")
    parser.add_argument("--size", help=f"the board, where moves do not say (default: {MOVES_SIDE})")
    parser.add_argument(
        "--rows-from-bottom",
        action="store_true",
        help="the moves count row 1 from the bottom, as renju sites do",
    )
    _arguments.add_encoding(parser)


def add_position(parser: ArgumentParser, default: str | None = None) -> None:
    parser.add_argument(
        "position",
        type=InputPath,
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
        choices=[*checks.RULES, *(name for _, known in VARIANTS.values() for name in known)],
        metavar="RULE",
        help=f"{RULE_HELP}; no-centre or anywhere for terni lapilli; tournament for Pente",
    )
    parser.add_argument("--number", type=int, default=1, metavar="N", help="a file's N-th game")


def rule(args: Namespace) -> str | None:
    """The rule of a `Board` that `--rule` names, if it names one."""
    named = [name for name in checks.RULES if name in args.rule]
    if len(named) > 1:
        raise ValueError(f"--rule {named[0]} contradicts --rule {named[1]}")
    return named[0] if named else None


def shape(args: Namespace) -> Board:
    size = names.read_size(args.size or str(MOVES_SIDE))
    return Board(*size, args.k, rule=rule(args) or "freestyle")


def is_file(text: str) -> bool:
    """A size stays a size even if a file has its name, and "../.." stays a grid."""
    if text == "-" or names.SIZE.fullmatch(text):
        return False
    if os.path.isdir(text):
        return bool(text.strip("-xXoO._/")) and not is_move_list(text)
    return os.path.exists(text) or bool(re.match(_FILE_NAME, text))


def board(args: Namespace) -> Game:
    """The position that the arguments name."""
    if not names_a_file(args):
        return typed(args)
    from . import _position_files  # The readers of files take longer to load than most commands.

    return _position_files.read(args).record.board


def names_a_file(args: Namespace) -> bool:
    text = args.position and str(args.position)
    return text == "-" or (text is not None and is_file(text))


def typed(args: Namespace) -> Game:
    """The position on the command line, or else the command's default."""
    text, empty = args.position and str(args.position), empty_variant(args)
    if text is None and empty is not None:
        text = f"{empty.rows}x{empty.cols}"
    if text is None:
        text = args.size or args.default_position
    if text is None:
        raise ValueError("expected a size, a position or a file (see --help)")
    return from_text(text, args)


def from_text(text: str, args: Namespace) -> Game:
    """A size, a list of moves, or a grid."""
    if names.SIZE.fullmatch(text):
        return _start(names.read_size(text), args)
    if is_move_list(text):
        return _play_moves(text, args)
    if re.fullmatch(_BAD_SIZE, text):
        names.read_size(text)
    return from_printed(text, args)


def is_move_list(text: str) -> bool:
    """A numbered grid, such as "X23/4O6/789", begins like one."""
    text = names.plain_moves(text)
    return re.match(_FIRST_MOVE, text) is not None and not re.search(_NUMBERED_GRID, text)


def _turn(args: Namespace) -> Player | None:
    return Player[args.turn] if args.turn else None


def _start(size: tuple[int, int] | None, args: Namespace) -> Game:
    """The empty board, of the size in the arguments unless `size` gives another."""
    empty = empty_variant(args)
    if empty is None:
        rows, cols = size or names.read_size(args.size or str(MOVES_SIDE))
        return Board(rows, cols, args.k, turn=_turn(args) or X, rule=rule(args) or "freestyle")
    if size is not None and size != (empty.rows, empty.cols):
        raise InvalidBoardError(
            f"this game is played on {empty.rows}x{empty.cols}, not on {size[0]}x{size[1]}"
        )
    if _turn(args) not in (None, empty.turn):
        raise InvalidBoardError("X begins this game: --turn applies only to a grid")
    return empty


def _play_moves(text: str, args: Namespace) -> Game:
    board = _start(None, args)
    for written in names.split_moves(text):
        move = names.mirrored(written, board.rows) if args.rows_from_bottom else written
        try:
            board.push(move)
        except IllegalMoveError as error:
            cause = str(error) if move == written else f"{written}, counted from the top: {error}"
            is_size_assumed = args.size is None and args.game == "plain"
            if is_size_assumed and _needs_larger_board(written):
                cause += f"; {MOVES_SIDE}x{MOVES_SIDE} was assumed: give the board with --size"
            raise IllegalMoveError(cause, reason=error.reason) from None
    return board


def _needs_larger_board(move: str) -> bool:
    try:
        return max(names.read_name(move)) >= MOVES_SIDE
    except IllegalMoveError:
        return False


def from_printed(text: str, args: Namespace) -> Game:
    """A grid, or the text or JSON that a command printed."""
    if text.lstrip().startswith("{"):
        text = _position_in_json(text)
    named = {found.lower() for found in _GAME_OPTION.findall(text)}
    if _PENTE_STATUS.search(text):
        named.add("pente")
    if args.game != "plain":
        named.add(args.game)
    if not named:
        return Board.from_string(text, args.k, _turn(args), rule=rule(args))
    if len(named) > 1 or not named <= VARIANTS.keys():
        raise InvalidBoardError(
            f"expected one game, of {' and '.join(VARIANTS)}, not {checks.show(sorted(named))}"
        )
    kind, _ = VARIANTS[named.pop()]
    empty = empty_variant(args) or kind()
    if args.k not in (None, empty.k):
        raise InvalidBoardError(f"-k does not apply to {empty._rules.title}")
    if rule(args):
        raise InvalidBoardError(f"--rule {rule(args)} does not apply to {empty._rules.title}")
    rules = [f"{name}={value}" for name, value in empty._options().items()]
    return kind.from_string("\n".join([_GAME_OPTION.sub("", text), *rules]), _turn(args))


def _position_in_json(text: str) -> str:
    import json

    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InvalidBoardError(f"the JSON is damaged: {error}") from None
    if not isinstance(data.get("position"), str):
        raise InvalidBoardError('the JSON has no "position", as that of solve and analyse has')
    position: str = data["position"]
    return position if data.get("game", "plain") == "plain" else f"{position}\ngame={data['game']}"


def empty_variant(args: Namespace) -> Pente | TerniLapilli | None:
    variant, rules = VARIANTS.get(args.game, (None, {}))
    options: dict[str, bool] = {}
    for name in args.rule:
        if name in rules:
            options.update(rules[name])
        elif variant is not None or name not in checks.RULES:
            raise ValueError(f"--rule {name} does not apply to --game {args.game}")
    if variant is not None and (args.k is not None or args.size is not None):
        raise ValueError(f"-k and --size do not apply to --game {args.game}")
    return None if variant is None else variant(**options)
