"""Reads and writes game files: the arguments, the choice of format, and reports of bad games."""

from __future__ import annotations

import contextlib
import itertools
import mmap
import os
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import cast

from .. import _checks as checks
from .._checks import flag, show
from .._files import reading, writing
from .._game import Game, base_copy
from .._notation import game_files
from .._notation.game_files import SUFFIXES, Format
from .._trees import WinningTree
from ..board import Board
from ..errors import InvalidBoardError, RecordError
from ._reading import (
    MAX_GAME_CHARACTERS,
    MAX_GAME_PARTS,
    READABLE,
    STANDARD_SIDE,
    TOO_LARGE,
    Choices,
    Line,
    OnLeftOut,
)
from ._record import BranchedRecord, Record, checked

OnError = Callable[[RecordError], object]
Writable = Record | Game | WinningTree

MAX_GAMES = 1_000_000  # That `read` returns. `iterate` has no limit.


def read(
    path: checks.Path,
    *,
    board: Game | None = None,
    rule: str | None = None,
    on_error: OnError | None = None,
    encoding: str | None = None,
    rows_from_bottom: bool = False,
    drop_illegal_end: bool = False,
    on_left_out: OnLeftOut | None = None,
) -> list[Record]:
    """Return the games of a file, or of a folder's game files in order of their names.

    `board` gives the shape where the file does not (default 15×15).
    `rule` is for a file that names none, which otherwise has `board`'s. A damaged game, or one
    under an unknown rule or another than `rule`, raises `RecordError`; with `on_error`, that is
    called with the error instead, and the game is skipped. The text is UTF-8, unless a byte order
    mark, `encoding` or an SGF game's CA says otherwise.
    With `rows_from_bottom`, row 1 of a move list is the bottom one. With `drop_illegal_end`, a
    game whose last move is illegal is read up to it, and the tag `illegal` says what it was.
    A last move that renju forbids is always dropped so, and the tag RE says that O has won.
    `on_left_out` is called with a noun and a count, such as `("variation", 2)`, for what a record
    has no room for.

    >>> _ = Path("games.txt").write_text("h8 h7 i7")
    >>> [record.board.moves for record in read("games.txt")]
    [(112, 97, 98)]
    """
    name = checks.path(path)
    choices = _checked_choices(
        board, rule, on_error, rows_from_bottom, drop_illegal_end, on_left_out
    )
    with contextlib.closing(_games_at(name, encoding, choices, on_error, any_size=False)) as games:
        records = list(itertools.islice(games, MAX_GAMES + 1))
    if len(records) > MAX_GAMES:
        records.clear()  # The error's traceback would keep them all.
        cause = f"there are more than {MAX_GAMES:,} games: records.iterate reads them one at a time"
        raise RecordError(cause, name)
    return records


def iterate(
    path: checks.Path,
    *,
    board: Game | None = None,
    rule: str | None = None,
    on_error: OnError | None = None,
    encoding: str | None = None,
    rows_from_bottom: bool = False,
    drop_illegal_end: bool = False,
    on_left_out: OnLeftOut | None = None,
) -> Iterator[Record]:
    """Yield the games that `read` returns, one at a time, from a file of any size.

    The memory that it takes does not grow with the number of games. The file is opened when the
    first game is asked for, and a bad game raises `RecordError` only when its turn comes.

    >>> _ = Path("games.txt").write_text("h8 h7 i7\\nh8 i9")
    >>> sum(len(record.board.moves) for record in iterate("games.txt"))
    5
    """
    name = checks.path(path)
    choices = _checked_choices(
        board, rule, on_error, rows_from_bottom, drop_illegal_end, on_left_out
    )
    return _games_at(name, encoding, choices, on_error, any_size=True)


def _checked_choices(
    board: Game | None,
    rule: object,
    on_error: object,
    rows_from_bottom: object,
    drop_illegal_end: object,
    on_left_out: OnLeftOut | None,
) -> Choices:
    shape = Board(STANDARD_SIDE) if board is None else base_copy(board, "read")._empty()
    told = None if rule is None else checks.rule(rule)
    # A freestyle board may be there only for its shape.
    if told is not None and shape._rules.game not in ("freestyle", told):
        raise InvalidBoardError(f"rule={told} contradicts board=, which is {shape._rules.title}")
    _check_callback(on_error, "on_error")
    _check_callback(on_left_out, "on_left_out")
    return Choices(
        shape,
        told,
        flag(rows_from_bottom, "rows_from_bottom"),
        flag(drop_illegal_end, "drop_illegal_end"),
        on_left_out,
    )


def _check_callback(callback: object, name: str) -> None:
    if callback is not None and not callable(callback):
        raise TypeError(f"{name} must be callable, not {show(callback)}")


def _games_at(
    name: str, encoding: str | None, choices: Choices, on_error: OnError | None, any_size: bool
) -> Generator[Record, None, None]:
    def games_in(path: str) -> Iterator[Record]:
        chunks = reading.read_chunks(path, any_size=any_size)
        return _good_games(chunks, path, encoding, choices, on_error)

    if not os.path.isdir(name):
        yield from games_in(name)
        return
    files = game_files.files_in(name)
    paths = [path for path in files if game_files.holds_games(path, encoding)]
    if not paths:
        raise RecordError(f"the folder holds no game file; {READABLE}", name)
    choices.leave_out("other file", len(files) - len(paths))
    for path in paths:
        yield from games_in(path)


def _games(
    chunks: Iterator[bytes], name: str, encoding: str | None, choices: Choices
) -> Iterator[Record | RecordError]:
    """Hand the file to the reader of its format."""
    looked_at, chunks = itertools.tee(chunks)
    head = game_files.head_of(looked_at, name, encoding)
    del looked_at  # Or `tee` would keep the whole file for it.
    if not head:
        return iter([])
    format = game_files.format_of(head, name)
    if format is Format.SGF:
        from . import _sgf

        if not isinstance(choices.shape, Board):
            choices = replace(choices, shape=Board(STANDARD_SIDE))
        return _sgf.read(chunks, name, encoding, choices)
    if format is Format.RENJUNET:
        from . import _renjunet

        encoding = encoding or _renjunet.declared_encoding(head)
        return _renjunet.read(reading.decode_chunks(chunks, name, encoding), choices)
    text = reading.decode_chunks(chunks, name, encoding)
    if format is Format.CONTEST:
        from . import _contest

        return _contest.read(text, choices)
    if format is Format.PSQ:
        from . import _psq

        return _psq.read(text, choices)
    if format is Format.TAGGED:
        from . import _tagged

        reader = partial(_read_tagged, choices=choices)
        return (game.read_with(reader) for game in _tagged.split_games(text))
    if format is None or format is Format.MOVE_LIST:
        from . import _movelist

        return _movelist.read(text, head, choices)
    return iter([RecordError(f"this is {format.value}; {READABLE}")])


def _read_tagged(lines: list[Line], choices: Choices) -> Record:
    from . import _pente, _playok, _tagged

    game = _tagged.TaggedGame.of(lines)
    reader = _playok.read_game if _playok.is_from_playok(game) else _pente.read_game
    return reader(game, choices)


def _good_games(
    chunks: Generator[bytes, None, None],
    name: str,
    encoding: str | None,
    choices: Choices,
    on_error: OnError | None,
) -> Generator[Record, None, None]:
    with contextlib.closing(chunks):
        games = _games(chunks, name, encoding, choices)
        first = next(games, None) or RecordError("the file holds no game", line=1)
        # An error gives the game's number unless it is the only one, which the next game shows.
        second = next(games, None) if isinstance(first, RecordError) and on_error else None
        read_ahead = [first] if second is None else [first, second]
        for number, game in enumerate(itertools.chain(read_ahead, games), 1):
            if isinstance(game, Record):
                yield game
                continue
            place = f"game {number}: " if number > 1 or second is not None else ""
            report = RecordError(place + game.cause, name, game.line)
            if on_error is None:
                raise report
            on_error(report)


def write(
    records: Iterable[Writable] | Writable,
    path: checks.Path,
    *,
    on_left_out: OnLeftOut | None = None,
) -> None:
    """Write records or boards, in the format that the suffix names: .psq, .sgf or .txt.

    A winning tree is written as SGF with variations. Raises `RecordError` if the format cannot
    hold the games. The file is replaced whole or not at all. `on_left_out` is called with a noun
    and a count for the tags, times and comments that the format has no room for.

    >>> write(Board.from_moves("b2 a1"), "game.txt")
    >>> print(Path("game.txt").read_text(), end="")
    # size=3x3
    b2 a1
    """
    import tempfile

    name = checks.path(path)
    if isinstance(records, (Record, Game, WinningTree)):
        records = [records]
    elif records is None:
        raise TypeError(
            "write takes records, boards or trees, not None; a draw has no winning tree"
        )
    # The text waits on the disk and not in memory, since the games may come from `iterate`.
    with tempfile.SpooledTemporaryFile(reading.CHUNK_BYTES) as draft:
        try:
            for game in _serialise_each(map(checked, records), name, on_left_out):
                draft.write(game)
                if draft.tell() > reading.MAX_FILE_BYTES:
                    break  # `write_whole` refuses it.
        except RecordError as error:
            if error.path is not None:  # It comes from the file that is being read.
                raise
            raise RecordError(error.cause, name) from None
        is_in_memory = draft.tell() <= reading.CHUNK_BYTES
        draft.seek(0)
        if is_in_memory:
            writing.write_whole(name, draft.read())
            return
        with mmap.mmap(draft.fileno(), 0, access=mmap.ACCESS_READ) as data:
            writing.write_whole(name, cast(bytes, data))


def to_bytes(
    records: Iterable[Writable] | Writable, suffix: str, *, on_left_out: OnLeftOut | None = None
) -> bytes:
    """Return what `write` puts in a file with this suffix: ".psq", ".sgf" or ".txt". It is UTF-8.

    >>> to_bytes(Board.from_moves("b2 a1"), ".txt")
    b'# size=3x3\\nb2 a1\\n'
    """
    if isinstance(records, (Record, Game, WinningTree)):
        records = [records]
    return b"".join(_serialise_each(map(checked, records), f"games{suffix}", on_left_out))


def _serialise_each(
    records: Iterable[Record], name: str, on_left_out: OnLeftOut | None
) -> Iterator[bytes]:
    """The bytes of the file `name`, a game at a time."""
    _check_callback(on_left_out, "on_left_out")
    suffix = game_files.suffix_of(name)
    if suffix not in SUFFIXES:
        raise RecordError(f"the suffix must be one of {', '.join(SUFFIXES)}, not {show(suffix)}")
    remaining = iter(records)
    first = next(remaining, None)
    if first is None:
        raise RecordError("there is no game to write")
    if suffix == ".psq" and (others := sum(1 for _ in remaining)):
        raise RecordError(f"a .psq file holds one game, not {others + 1}: use .sgf")
    write = _writer(suffix, first)
    for record in itertools.chain([first], remaining):
        if isinstance(record, BranchedRecord) and suffix != ".sgf":
            raise RecordError(f"a {suffix} file cannot hold a tree's variations: use .sgf")
        if suffix == ".txt" and _is_pente(record) != _is_pente(first):
            raise RecordError("one file cannot hold both Pente and another game")
        separator = b"\n" if _is_pente(record) and record is not first else b""
        game = _readable(write(record), suffix)
        if on_left_out is not None and suffix != ".sgf":  # SGF keeps everything.
            _report_losses(record, game, name, on_left_out)
        yield separator + game


def _report_losses(record: Record, game: bytes, name: str, on_left_out: OnLeftOut) -> None:
    """Read the written game again, and count what has not come back."""
    choices = Choices(Board(STANDARD_SIDE), None, False, False, None)
    again = next(_games(iter([game]), name, None, choices))
    if isinstance(again, RecordError):
        raise again
    losses = {
        "tag": sum(bool(text) and key not in again.tags for key, text in record.tags.items()),
        "time": again.times.count(None) - record.times.count(None),
        "comment": again.comments.count("") - record.comments.count(""),
    }
    for noun, number in losses.items():
        if number > 0:
            on_left_out(noun, number)


def _is_pente(record: Record) -> bool:
    return bool(record.board._rules.game == "pente")


def _writer(suffix: str, first: Record) -> Callable[[Record], bytes]:
    if suffix == ".psq":
        from . import _psq

        return _psq.write
    if suffix == ".sgf":
        from . import _sgf

        return _sgf.write
    from . import _movelist, _pente

    return _pente.write if _is_pente(first) else _movelist.write


def _readable(game: bytes, suffix: str) -> bytes:
    """Refuse to write a game that is too large to be read again."""
    parts = game.count(b"]" if suffix == ".sgf" else b"\n")
    if len(game) > MAX_GAME_CHARACTERS or parts > MAX_GAME_PARTS:
        raise RecordError(TOO_LARGE)
    return game
