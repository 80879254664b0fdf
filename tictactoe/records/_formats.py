"""Chooses a file's format."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from .._checks import show
from ..board import Board
from ..errors import RecordError
from . import _movelist, _pente, _psq
from ._lines import MAX_GAME_CHARACTERS, MAX_GAME_PARTS, TOO_LARGE
from ._movelist_layout import HEADER
from ._reading import READABLE, Choices
from ._record import BranchedRecord, Record

SUFFIXES = (".psq", ".sgf", ".txt")
DEFAULT_SIDE = 15
HEAD_CHARACTERS = 8_000  # This much of the start of a file decides its format.
FOREIGN_SUFFIXES = {
    ".rec": "a Gomotur record",
    ".sav": "a game saved by Yixin",
    ".rif": "a RenjuNet database",
    ".lib": "a RenLib library",
    ".pos": "a binary position",
}

_SGF = re.compile(r"\s*\(\s*;")
_MOVES_FIRST = re.compile(r"\s*(#|(1[.)]\s*)?[A-Za-z][0-9]{1,2}(?![0-9]))")
_CONTROL_CODE = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")
_FEWEST_CODES_IN_BINARY = 2  # One may be a slip in a file of text.


def parse(chunks: Iterator[str], name: str, choices: Choices) -> Iterator[Record | RecordError]:
    """The games of a text. The content decides the format where it can, as files get renamed."""
    head, text = _look_ahead(chunks)
    suffix = _suffix(name)
    if not head.strip():
        return iter([])
    if _pente.SIGNATURE.match(head):
        return _pente.read(text, choices)
    if _psq.SIGNATURE.match(head):
        return _psq.read(text, choices)
    is_sgf = _SGF.match(head) is not None
    if not is_sgf and (kind := _foreign_kind(head, suffix)):
        return iter([RecordError(f"this is {kind}; {READABLE}")])
    if is_sgf or suffix == ".sgf":
        from . import _sgf

        if not isinstance(choices.shape, Board):
            choices = replace(choices, shape=Board(DEFAULT_SIDE))
        return _sgf.read(text, choices)
    if suffix == ".psq":
        return _psq.read(text, choices)
    return _movelist.read(text, head, choices)


def _look_ahead(chunks: Iterator[str]) -> tuple[str, Iterator[str]]:
    """The start of the text after any blank stretch, and all of the text with its lines intact."""
    head, blank_lines = "", 0
    for chunk in chunks:
        head += chunk
        content = head.lstrip()
        blank_lines += head.count("\n", 0, len(head) - len(content))
        head = content
        if len(head) >= HEAD_CHARACTERS:
            break
    return head, itertools.chain(itertools.repeat("\n", blank_lines), [head], chunks)


def _foreign_kind(head: str, suffix: str) -> str | None:
    if HEADER.match(head):
        return None
    if len(_CONTROL_CODE.findall(head, 0, HEAD_CHARACTERS)) >= _FEWEST_CODES_IN_BINARY:
        return FOREIGN_SUFFIXES.get(suffix, "a binary file")
    if suffix in FOREIGN_SUFFIXES and not _MOVES_FIRST.match(head):
        return FOREIGN_SUFFIXES[suffix]
    if suffix == ".sgf":  # A game may follow any text, such as that of a web page.
        return None
    return {"<": "XML or HTML", "{": "JSON"}.get(head[0])


def _suffix(name: str) -> str:
    return os.path.splitext(name)[1].lower()


def serialise(records: Iterable[Record], name: str) -> bytes:
    return b"".join(serialise_each(records, name))


def serialise_each(records: Iterable[Record], name: str) -> Iterator[bytes]:
    """The bytes of the file `name`, a game at a time."""
    suffix = _suffix(name)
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
        yield separator + _readable(write(record), suffix)


def _is_pente(record: Record) -> bool:
    return bool(record.board._rules.game == "pente")


def _writer(suffix: str, first: Record) -> Callable[[Record], bytes]:
    if suffix == ".psq":
        return _psq.write
    if suffix == ".sgf":
        from . import _sgf_writing

        return _sgf_writing.write
    return _pente.write if _is_pente(first) else _movelist.write


def _readable(game: bytes, suffix: str) -> bytes:
    """Refuse to write a game that is too large to be read again."""
    parts = game.count(b"]" if suffix == ".sgf" else b"\n")
    if len(game) > MAX_GAME_CHARACTERS or parts > MAX_GAME_PARTS:
        raise RecordError(TOO_LARGE)
    return game
