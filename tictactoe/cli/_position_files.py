"""The file that a command's position argument names: one grid, or games."""

from __future__ import annotations

import os
import re
from argparse import Namespace
from typing import NamedTuple

from .. import _checks as checks
from .. import records
from .._files import reading
from .._game import Game
from .._notation import names
from .._notation.game_files import GAME_SUFFIXES, Format, format_of_file
from .._notation.names import SMALLEST_USUAL_SIDE
from ..errors import InvalidBoardError, RecordError
from ..records import Record
from ._files import STANDARD_INPUT, as_regular_file
from ._position import (
    empty_variant,
    from_printed,
    from_text,
    is_move_list,
    names_a_file,
    rule,
    shape,
    typed,
)

MAX_POSITION_BYTES = 1 << 20  # The JSON of a long game's analysis has a position for each mistake.
# These have their own encodings, so that they may not decode as one text.
_NEVER_GRIDS = (Format.SGF, Format.PSQ, Format.RENJUNET, Format.CONTEST)
_ONLY_NUMBERS = re.compile(r"[-0-9\s,;]+")
# A comment, an SGF node, a tag, Piskvork's header, XML, a move's name, or bytes that are no text.
_GAME_FILE_SIGN = re.compile(
    r'^#|\(\s*;|^\[\w+ "|piskvorky|<\w|(?<![=,\w])[a-np-t][0-9]+[ ,]+[a-t][0-9]|[\x00-\x08]',
    re.IGNORECASE | re.MULTILINE,
)


class Input(NamedTuple):
    record: Record
    is_game_file: bool


def read(args: Namespace) -> Input:
    """The game or position that the arguments name, whether in a file or not."""
    if not names_a_file(args):
        return Input(Record(typed(args)), is_game_file=False)
    empty_variant(args)  # Contradictory options are refused before a file is read.
    with as_regular_file(str(args.position)) as (path, name):
        return _read_file(path, name, args)


def _read_file(path: str, name: str, args: Namespace) -> Input:
    board = position_in(path, name, args)
    if board is None:
        return _game_in_file(path, name, args)
    checks.bounded(args.number, "--number", 1, 1)
    return Input(Record(board), is_game_file=False)


def position_in(path: str, name: str, args: Namespace) -> Game | None:
    """The one position in a file, or `None` if its content says that it is a file of games."""
    if os.path.isdir(path) or os.path.getsize(path) > MAX_POSITION_BYTES:
        return None
    if format_of_file(path, args.encoding) in _NEVER_GRIDS:
        return None
    text = reading.read_text(path, args.encoding)
    is_typed = not text.strip() or names.SIZE.fullmatch(text) or is_move_list(text)
    if name == STANDARD_INPUT and is_typed and args.number == 1:
        return from_text(text, args)
    if _ONLY_NUMBERS.fullmatch(text):
        return _grid_of_numbers(text, path, name, args)
    try:
        return from_printed(text, args)
    except InvalidBoardError as error:
        if _looks_printed(text) and not path.lower().endswith(GAME_SUFFIXES):
            raise RecordError(str(error), name) from None
        return None


def _grid_of_numbers(text: str, path: str, name: str, args: Namespace) -> Game | None:
    """Bare numbers may be a grid of 0, 1 and 2, or the coordinates of moves."""
    try:
        board = from_printed(text, args)
    except InvalidBoardError:
        return None
    if min(board.rows, board.cols) < SMALLEST_USUAL_SIDE:
        return None
    try:
        _games_in_file(path, args)
    except RecordError:
        return board
    raise RecordError(
        "the numbers could be a grid or moves: write X, O and '.', or moves such as h8", name
    )


def _looks_printed(text: str) -> bool:
    """Whether the reader of grids can say more about a bad text than the reader of games."""
    if text.lstrip().startswith("{"):
        return True
    return not (_GAME_FILE_SIGN.search(text) or is_move_list(text) or not text.strip())


def _games_in_file(path: str, args: Namespace) -> list[Record]:
    empty: Game | None = empty_variant(args)
    if empty is None and (args.size or args.k is not None):
        empty = shape(args)
    return records.read(
        path,
        board=empty,
        rule=rule(args),
        encoding=args.encoding,
        rows_from_bottom=args.rows_from_bottom,
    )


def _game_in_file(path: str, name: str, args: Namespace) -> Input:
    games = _games_in_file(path, args)
    record = games[checks.bounded(args.number, "--number", 1, len(games)) - 1]
    if args.k not in (None, record.board.k) or args.turn not in (None, str(record.board.turn)):
        raise InvalidBoardError(f"-k or --turn contradicts the game in {name}")
    return Input(record, is_game_file=True)
