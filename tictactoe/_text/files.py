"""Reads text files, however people have saved them."""

from __future__ import annotations

import codecs
import contextlib
import os
import re

from .._run.checks import show
from ..errors import RecordError

Path = str | os.PathLike[str]

MAX_FILE_BYTES = 128 << 20
_BOMS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_DECLARED = re.compile(rb"(?<![A-Z])CA\s*\[\s*([\w-]{1,30})\s*\]")  # SGF names its code page.
_LINE_END = re.compile(r"\r\r\n|\r\n?")


def name_of(path: Path) -> str:
    if not isinstance(path, (str, os.PathLike)):
        raise TypeError(f"path must be a string or a Path, not {show(path)}")
    return os.fsdecode(path)


def read_text(path: Path, encoding: str | None = None) -> str:
    """The file's text, with every line ending in a line feed."""
    with open(name_of(path), "rb") as file:
        size = os.fstat(file.fileno()).st_size
        data = b"" if size > MAX_FILE_BYTES else file.read(size + 1)
        if len(data) > size:  # A pipe has no size.
            data += file.read(MAX_FILE_BYTES)
    if max(size, len(data)) > MAX_FILE_BYTES:
        raise RecordError(f"a file has at most {MAX_FILE_BYTES >> 20} MB", name_of(path))
    try:
        text = data.decode(encoding) if encoding else _decode(data)
    except UnicodeError as error:
        raise RecordError(f"the text is damaged: {error}", name_of(path)) from None
    return _LINE_END.sub("\n", text).lstrip("\ufeff").rstrip("\x1a")


def _decode(data: bytes) -> str:
    for bom, encoding in _BOMS:
        if data.startswith(bom):
            return data.decode(encoding, "replace" if encoding == "utf-8-sig" else "strict")
    if data[:4].count(0) == 2 and len(data) % 2 == 0:
        return data.decode("utf-16-le" if data[0] else "utf-16-be")
    # Text in a code page is hardly ever valid UTF-8, so that comes before what the file declares.
    with contextlib.suppress(UnicodeError):
        return data.decode("utf-8")
    declared = _DECLARED.search(data[:10_000])
    with contextlib.suppress(LookupError, UnicodeError):
        if declared and b"(;".decode(declared[1].decode()) == "(;":
            return data.decode(declared[1].decode())
    with contextlib.suppress(UnicodeError):
        return data.decode("cp1252")
    return data.decode("latin-1")
