"""Reads text files, however people have saved them."""

from __future__ import annotations

import codecs
import contextlib
import os
import re
import stat
from collections.abc import Generator, Iterator
from typing import IO

from .. import _checks as checks
from .._checks import Path
from ..errors import RecordError

MAX_FILE_BYTES = 128 << 20
CHUNK_BYTES = 1 << 15

_BOMS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_DECLARED = re.compile(rb"(?<![A-Z])CA\s*\[\s*([\w-]{1,30})\s*\]")  # SGF names its code page.
# Programs name the old standard, but write whatever their system's extension of it has.
_EXTENSIONS = {
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "big5": "cp950",
}
# Python knows these names too, but they are ways to escape text.
_NOT_CODE_PAGES = ("idna", "punycode", "raw-unicode-escape", "unicode-escape", "utf-7")


class DamagedText(RecordError):
    """Bytes that are not text in the encoding that the file seems to have."""


def read_text(path: Path, encoding: str | None = None) -> str:
    """The file's text, with every line ending in a line feed."""
    return "".join(read_chunks(path, encoding))


def read_chunks(
    path: Path, encoding: str | None = None, *, any_size: bool = False
) -> Generator[str, None, None]:
    """The text of `read_text`, a piece at a time. `any_size` lifts the limit, except on a pipe."""
    name = checks.path(path)
    with open(name, "rb") as file:
        status = os.fstat(file.fileno())
        if stat.S_ISREG(status.st_mode):
            if not any_size:
                check_size(status.st_size, name)
            yield from _decode(file, encoding, name)
            return
        # Finding the encoding takes a pass of its own, and a pipe can be read only once.
        import tempfile

        with tempfile.SpooledTemporaryFile(CHUNK_BYTES) as copy:
            while data := file.read(CHUNK_BYTES):
                check_size(copy.tell() + len(data), name)
                copy.write(data)
            copy.seek(0)
            yield from _decode(copy, encoding, name)


def check_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise RecordError(f"a file has at most {MAX_FILE_BYTES >> 20} MB", name)


def _decode(file: IO[bytes], encoding: str | None, name: str) -> Iterator[str]:
    if encoding:
        "".encode(encoding)  # Raises LookupError unless this is an encoding of text.
    chosen = encoding or _guess_encoding(file)
    errors = "replace" if chosen == "utf-8-sig" and not encoding else "strict"
    decoder = codecs.getincrementaldecoder(chosen)(errors)
    file.seek(0)
    data, held, is_first = file.read(CHUNK_BYTES), "", True
    while data:
        following = file.read(CHUNK_BYTES)
        try:
            text = held + decoder.decode(data, final=not following)
        except UnicodeError:
            raise DamagedText(f"the text is damaged: it is not valid {chosen}", name) from None
        if following:
            # The line feed that belongs to the last carriage returns may be in the next piece.
            end = max(len(text.rstrip("\r")), len(text) - len("\r\r"))
            text, held = text[:end], text[end:]
        else:
            text = text.rstrip("\x1a")
        if is_first:
            text = text.lstrip("\ufeff")
        yield text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        data, is_first = following, False


def _guess_encoding(file: IO[bytes]) -> str:
    start = file.read(CHUNK_BYTES)
    for bom, encoding in _BOMS:
        if start.startswith(bom):
            return encoding
    if start[:4].count(0) == 2 and len(start) % 2 == 0:
        return "utf-16-le" if start[0] else "utf-16-be"
    # Text in a code page is hardly ever valid UTF-8, so that comes before what the file declares.
    is_short_and_plain = len(start) < CHUNK_BYTES and start.isascii()
    if is_short_and_plain or _is_valid(file, "utf-8"):
        return "utf-8"
    for encoding in [*_declared_encodings(start), "cp1252"]:
        if _is_valid(file, encoding):
            return encoding
    return "latin-1"


def _declared_encodings(start: bytes) -> list[str]:
    """The code pages that the file's own declaration may mean, with the likeliest first."""
    declared = _DECLARED.search(start)
    with contextlib.suppress(LookupError, UnicodeError):
        if declared and b"(;".decode(declared[1].decode()) == "(;":
            encoding = codecs.lookup(declared[1].decode()).name
            if encoding in _EXTENSIONS:
                return [_EXTENSIONS[encoding], encoding]
            if encoding not in _NOT_CODE_PAGES:
                return [encoding]
    return []


def _is_valid(file: IO[bytes], encoding: str) -> bool:
    decoder = codecs.getincrementaldecoder(encoding)()
    file.seek(0)
    try:
        while data := file.read(CHUNK_BYTES):
            decoder.decode(data)
        decoder.decode(b"", final=True)
    except UnicodeError:
        return False
    return True
