"""Reading and writing game files: the arguments, the limits and the reports of bad games."""

from __future__ import annotations

import contextlib
import itertools
import mmap
import re
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import cast

from .. import _checks as checks
from .._checks import flag, show
from .._files import reading, writing
from .._game import Game, base_copy
from .._trees import WinningTree
from ..board import Board
from ..errors import InvalidBoardError, RecordError
from ._formats import DEFAULT_SIDE, parse, serialise_each
from ._reading import Choices
from ._record import Record, checked

OnError = Callable[[RecordError], object]
Writable = Record | Game | WinningTree

MAX_HELD_BYTES = 512 << 20  # Of the games that `read` returns.
# What a record takes beside its board and its texts, and each move's time and places in two lists.
RECORD_BYTES, MOVE_BYTES = 400, 40


def read(
    path: checks.Path,
    *,
    board: Game | None = None,
    rule: str | None = None,
    on_error: OnError | None = None,
    encoding: str | None = None,
    rows_from_bottom: bool = False,
    drop_illegal_end: bool = False,
) -> list[Record]:
    """Return a file's games. `board` gives the shape where the file does not (default 15×15).

    `rule` is for a file that names none, which otherwise has `board`'s. A damaged game, or one
    under an unknown rule or another than `rule`, raises `RecordError`; with `on_error`, that is
    called with the error instead, and the game is skipped. `encoding` overrides the guess.
    With `rows_from_bottom`, row 1 of a move list is the bottom one. With `drop_illegal_end`, a
    game whose last move is illegal is read up to it, and the tag `illegal` says what it was.
    A last move that renju forbids is always dropped so, and the tag RE says that O has won.

    >>> _ = Path("games.txt").write_text("h8 h7 i7")
    >>> [record.board.moves for record in read("games.txt")]
    [(112, 97, 98)]
    """
    name = checks.path(path)
    choices = _checked_choices(board, rule, on_error, rows_from_bottom, drop_illegal_end)
    records: list[Record] = []
    held = 0
    games = _good_games(_text(name, encoding, any_size=False), name, choices, on_error)
    with contextlib.closing(games):
        for record in games:
            shares_tags = bool(records) and record.tags is records[-1].tags
            held += _bytes_held(record, with_tags=not shares_tags)
            if held > MAX_HELD_BYTES:
                records.clear()  # The error's traceback would keep them all.
                raise RecordError(
                    f"the games take more than {MAX_HELD_BYTES >> 20} MB of memory: "
                    "records.iterate reads them one at a time",
                    name,
                )
            records.append(record)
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
) -> Iterator[Record]:
    """Yield the games that `read` returns, one at a time, from a file of any size.

    The memory that it takes does not grow with the number of games. The file is opened when the
    first game is asked for, and a bad game raises `RecordError` only when its turn comes.

    >>> _ = Path("games.txt").write_text("h8 h7 i7\\nh8 i9")
    >>> sum(len(record.board.moves) for record in iterate("games.txt"))
    5
    """
    name = checks.path(path)
    choices = _checked_choices(board, rule, on_error, rows_from_bottom, drop_illegal_end)
    return _good_games(_text(name, encoding, any_size=True), name, choices, on_error)


def _checked_choices(
    board: Game | None,
    rule: object,
    on_error: object,
    rows_from_bottom: object,
    drop_illegal_end: object,
) -> Choices:
    shape = Board(DEFAULT_SIDE) if board is None else base_copy(board, "read")._empty()
    told = None if rule is None else checks.rule(rule)
    # A freestyle board may be there only for its shape.
    if told is not None and shape._rules.game not in ("freestyle", told):
        raise InvalidBoardError(f"rule={told} contradicts board=, which is {shape._rules.title}")
    if on_error is not None and not callable(on_error):
        raise TypeError(f"on_error must be callable, not {show(on_error)}")
    return Choices(
        shape,
        told,
        flag(rows_from_bottom, "rows_from_bottom"),
        flag(drop_illegal_end, "drop_illegal_end"),
    )


def _text(name: str, encoding: str | None, any_size: bool) -> Generator[str, None, None]:
    with contextlib.closing(reading.read_chunks(name, any_size=any_size)) as chunks:
        head = next(chunks, b"")
        is_lenient = re.search(rb"\(\s*;|\0.*\0", head) is not None  # SGF, or no text at all.
        if not encoding and (declared := re.search(rb"CA\[([\w-]+)\]", head)):
            with contextlib.suppress(LookupError):
                encoding = reading.find_codec(declared[1].decode()).name
        errors = "replace" if is_lenient else "strict"
        yield from reading.decode_chunks(itertools.chain([head], chunks), name, encoding, errors)


def _good_games(
    chunks: Generator[str, None, None], name: str, choices: Choices, on_error: OnError | None
) -> Generator[Record, None, None]:
    with contextlib.closing(chunks):
        games = parse(chunks, name, choices)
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


def _bytes_held(record: Record, with_tags: bool) -> int:
    size = RECORD_BYTES + record.board.__sizeof__() + MOVE_BYTES * len(record.times)
    if any(record.comments):
        size += sum(map(sys.getsizeof, filter(None, record.comments)))
    if with_tags and record.tags:
        size += sum(map(sys.getsizeof, [record.tags, *record.tags, *record.tags.values()]))
    return size


def write(records: Iterable[Writable] | Writable, path: checks.Path) -> None:
    """Write records or boards, in the format that the suffix names: .psq, .sgf or .txt.

    A winning tree is written as SGF with variations. Raises `RecordError` if the format cannot
    hold the games. The file is replaced whole or not at all.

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
            for game in serialise_each(map(checked, records), name):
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


def to_bytes(records: Iterable[Writable] | Writable, suffix: str) -> bytes:
    """Return what `write` puts in a file with this suffix: ".psq", ".sgf" or ".txt". It is UTF-8.

    >>> to_bytes(Board.from_moves("b2 a1"), ".txt")
    b'# size=3x3\\nb2 a1\\n'
    """
    if isinstance(records, (Record, Game, WinningTree)):
        records = [records]
    return b"".join(serialise_each(map(checked, records), f"games{suffix}"))
