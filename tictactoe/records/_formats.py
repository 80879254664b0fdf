"""Chooses a file's format."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator

from .._game import Game, base_copy
from .._run.checks import show
from .._text import files, output
from ..board import Board
from ..errors import RecordError
from . import _movelist, _pente, _psq
from ._record import Record, checked

SUFFIXES = (".psq", ".sgf", ".txt")
DEFAULT_SIDE = 15

_SGF = re.compile(r"\s*\(\s*;")


def read(
    path: files.Path,
    *,
    board: Game | None = None,
    on_error: Callable[[RecordError], object] | None = None,
    encoding: str | None = None,
) -> list[Record]:
    """Return a file's games. `board` gives the shape where the file does not (default 15×15).

    A damaged game, or one under another rule, raises `RecordError`; with `on_error`, that is
    called with the error instead, and the game is skipped. `encoding` overrides the guess.

    >>> _ = Path("games.txt").write_text("h8 h7 i7")
    >>> [record.board.moves for record in read("games.txt")]
    [(112, 97, 98)]
    """
    name = files.name_of(path)
    shape = Board(DEFAULT_SIDE) if board is None else base_copy(board, "read")._empty()
    if on_error is not None and not callable(on_error):
        raise TypeError(f"on_error must be callable, not {show(on_error)}")
    text = files.read_text(name, encoding)
    games = list(_parse(text, _suffix(name), shape, fail_fast=on_error is None))
    records = []
    for number, game in enumerate(games or [RecordError("the file holds no game", line=1)], 1):
        if isinstance(game, Record):
            records.append(game)
            continue
        error = RecordError(f"game {number}: " * (len(games) > 1) + game.cause, name, game.line)
        if on_error is None:
            raise error
        on_error(error)
    return records


def write(records: Iterable[Record | Game] | Record | Game, path: files.Path) -> None:
    """Write records or boards, in the format that the suffix names: .psq, .sgf or .txt.

    Raises `RecordError` if the format cannot hold them. The file is replaced whole or not at all.

    >>> write(Board.from_moves("b2 a1"), "game.txt")
    >>> print(Path("game.txt").read_text(), end="")
    # size=3x3
    b2 a1
    """
    name = files.name_of(path)
    if isinstance(records, (Record, Game)):
        records = [records]
    try:
        games = [checked(item) for item in records]
        data = serialise(games, name)
    except RecordError as error:
        raise RecordError(error.cause, name) from None
    output.write_whole(name, data)


def _suffix(name: str) -> str:
    return os.path.splitext(name)[1].lower()


def _parse(text: str, suffix: str, shape: Game, fail_fast: bool) -> Iterator[Record | RecordError]:
    """The content decides where it can, since files get renamed."""
    plain = shape if isinstance(shape, Board) else Board(DEFAULT_SIDE)
    if not text.strip():
        return
    if _pente.SIGNATURE.match(text):
        games = _pente.read(text, shape)
    elif _psq.SIGNATURE.match(text) or (suffix == ".psq" and not _SGF.match(text)):
        games = _psq.read(text, plain)
    elif _SGF.match(text) or suffix == ".sgf":
        from . import _sgf

        games = _sgf.read(text, plain)
    else:
        games = _movelist.read(text, shape)
    for game in games:
        yield game
        if fail_fast and isinstance(game, RecordError):
            return


def serialise(records: list[Record], name: str) -> bytes:
    suffix = _suffix(name)
    if suffix not in SUFFIXES:
        raise RecordError(f"the suffix must be one of {', '.join(SUFFIXES)}, not {show(suffix)}")
    if not records:
        raise RecordError("there is no game to write")
    if suffix == ".psq":
        return _psq.write(records)
    if suffix == ".sgf":
        from . import _sgf

        return _sgf.write(records)
    if any(record.board._rules.game == "pente" for record in records):
        return _pente.write(records)
    return _movelist.write(records)
