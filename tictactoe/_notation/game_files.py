"""Tells the format of a game file from its first characters and its name."""

from __future__ import annotations

import contextlib
import itertools
import os
import re
from collections.abc import Iterable
from enum import Enum

from .._files import reading

SUFFIXES = (".psq", ".sgf", ".txt")  # Of the formats that can be read and written.
HEAD_CHARACTERS = 8_000  # The length of the start of a file that decides its format.

MOVE_LIST_HEADER = re.compile(
    r"#\s*(?:(?:k|turn|pairs|rule)=\w{1,9} +){0,4}(size|game)\s*=", re.IGNORECASE
)


class Format(Enum):
    """A kind of file. Its value names it in messages."""

    PSQ = "a Piskvork game"
    SGF = "SGF"
    TAGGED = "tagged text"
    MOVE_LIST = "a move list"
    # The rest are recognised only to be refused by name.
    GOMOTUR = "a Gomotur record"
    YIXIN = "a game saved by Yixin"
    RENJUNET = "a RenjuNet database"
    RENLIB = "a RenLib library"
    POS = "a binary position"
    BINARY = "a binary file"
    XML = "XML or HTML"
    JSON = "JSON"


FOREIGN_SUFFIXES = {
    ".rec": Format.GOMOTUR,
    ".sav": Format.YIXIN,
    ".rif": Format.RENJUNET,
    ".lib": Format.RENLIB,
    ".pos": Format.POS,
}

_SIGNATURES = {
    Format.PSQ: re.compile("piskvorky", re.IGNORECASE),
    Format.SGF: re.compile(r"\(\s*;"),
    Format.TAGGED: re.compile(r'\[[^\]\n"]{1,60}"'),
}
_MOVES_FIRST = re.compile(r"#|(1[.)]\s*)?[A-Za-z][0-9]{1,2}(?![0-9])")
_CONTROL_CODE = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")
_FEWEST_CODES_IN_BINARY = 2  # One may be a slip in a file of text.


def suffix_of(name: str) -> str:
    return os.path.splitext(name)[1].lower()


def format_of_file(path: str, encoding: str | None = None) -> Format | None:
    """Return `format_of` a regular file. This works even if its text does not decode."""
    with contextlib.closing(reading.read_chunks(path, any_size=True)) as chunks:
        return format_of(head_of(chunks, path, encoding), path)


def head_of(chunks: Iterable[bytes], name: str, encoding: str | None) -> str:
    """Return the start of a file's text, after any white space, with bad bytes replaced."""
    texts = reading.decode_chunks(chunks, name, encoding, errors="replace")
    head = ""
    for text in itertools.dropwhile(str.isspace, texts):
        head = (head + text).lstrip()
        if len(head) >= HEAD_CHARACTERS:
            break
    return head


def format_of(head: str, name: str) -> Format | None:
    """Return the format of the file that starts with `head`, or `None` if nothing shows it.

    Such a file may be a move list without a header, or a grid. The content counts before the
    suffix, since files get renamed.
    """
    for format, signature in _SIGNATURES.items():
        if signature.match(head):
            return format
    suffix, has_header = suffix_of(name), MOVE_LIST_HEADER.match(head)
    if not has_header and (foreign := _foreign_format(head, suffix)):
        return foreign
    if suffix in (".psq", ".sgf"):
        return Format.PSQ if suffix == ".psq" else Format.SGF
    return Format.MOVE_LIST if has_header else None


def _foreign_format(head: str, suffix: str) -> Format | None:
    if len(_CONTROL_CODE.findall(head, 0, HEAD_CHARACTERS)) >= _FEWEST_CODES_IN_BINARY:
        return FOREIGN_SUFFIXES.get(suffix, Format.BINARY)
    if suffix in FOREIGN_SUFFIXES and not _MOVES_FIRST.match(head):
        return FOREIGN_SUFFIXES[suffix]
    if suffix == ".sgf":  # A game may follow any text, such as that of a web page.
        return None
    return {"<": Format.XML, "{": Format.JSON}.get(head[:1])
