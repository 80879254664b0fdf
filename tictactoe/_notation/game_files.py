"""Tells the format of a game file from its first characters and its name."""

from __future__ import annotations

import contextlib
import itertools
import os
import re
from collections.abc import Iterable
from enum import Enum

from .._files import reading
from .names import plain_moves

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
    RENJUNET = "a RenjuNet database"
    CONTEST = "a contest's record"
    # The rest are recognised only to be refused by name. Of four, only the suffix is known.
    GOMOTUR = "by its suffix a Gomotur record"
    YIXIN = "by its suffix a game saved by Yixin"
    RENLIB = "by its suffix a RenLib library"
    POS = "by its suffix a binary position"
    BINARY = "a binary file"
    XML = "XML or HTML"
    JSON = "JSON"


FOREIGN_SUFFIXES = {
    ".rec": Format.GOMOTUR,
    ".sav": Format.YIXIN,
    ".lib": Format.RENLIB,
    ".pos": Format.POS,
}
GAME_SUFFIXES = (".psq", ".sgf", ".rif", *FOREIGN_SUFFIXES)  # Those that no other text has.

_SIGNATURES = {
    Format.PSQ: re.compile("piskvorky", re.IGNORECASE),
    Format.SGF: re.compile(r"\(\s*;"),
    Format.TAGGED: re.compile(r'\[[^\]\n"]{1,60}"'),
    Format.CONTEST: re.compile(r"\{\s*\[\w{1,9}\]"),
    Format.RENJUNET: re.compile(r"(?=<).*?<database\b", re.DOTALL),
}
_XML = re.compile("<[?!A-Za-z]")
_JSON = re.compile(r'\{\s*["}]')
_LINE_OF_MOVES = re.compile(
    r"^[\W_]{0,9}(?:[0-9]{1,4}[.)]+ *)?(?:[A-Za-z][0-9]{1,2}(?![0-9])|[0-9]{1,3} *[,;] *-?[0-9])",
    re.MULTILINE,
)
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
    if suffix == ".rif" and _XML.match(head):
        return Format.RENJUNET
    if suffix in (".psq", ".sgf"):
        return Format.PSQ if suffix == ".psq" else Format.SGF
    return Format.MOVE_LIST if has_header else None


def _foreign_format(head: str, suffix: str) -> Format | None:
    if len(_CONTROL_CODE.findall(head, 0, HEAD_CHARACTERS)) >= _FEWEST_CODES_IN_BINARY:
        return FOREIGN_SUFFIXES.get(suffix, Format.BINARY)
    if suffix in FOREIGN_SUFFIXES and not _MOVES_FIRST.match(head):
        return FOREIGN_SUFFIXES[suffix]
    if suffix in (".sgf", ".rif"):  # A game may follow any text, such as that of a web page.
        return None
    return Format.XML if _XML.match(head) else Format.JSON if _JSON.match(head) else None


def files_in(folder: str) -> list[str]:
    """Return the files in a folder and in those below it, in order of names, but no hidden one."""

    def fail(error: OSError) -> None:
        raise error

    paths = []
    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths += [os.path.join(parent, name) for name in names if not name.startswith(".")]
    return sorted(filter(os.path.isfile, paths), key=lambda path: path.split(os.sep))


def holds_games(path: str, encoding: str | None) -> bool:
    """Whether a file in a folder is one of games, if perhaps a damaged one, and not a README."""
    suffix = suffix_of(path)
    if suffix not in (".txt", ".csv", ".pgn"):
        return suffix in GAME_SUFFIXES
    with contextlib.closing(reading.read_chunks(path, any_size=True)) as chunks:
        head = head_of(chunks, path, encoding)
    if format_of(head, path) not in (None, Format.XML, Format.JSON):
        return True
    return _LINE_OF_MOVES.search(plain_moves(head)) is not None
