"""The protocol's lines, as both sides read them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

MAX_LINE = 4096
PADDING = "\ufeff \t\r\n"

_LINE_END = re.compile(rb"[\r\n]")


def split_lines(chunks: Iterable[bytes]) -> Iterator[str]:
    """The lines of a stream, ended by CR, LF or both. The protocol lets a long one be cut."""
    unfinished = b""
    for chunk in chunks:
        *finished, unfinished = _LINE_END.split(unfinished + chunk)
        unfinished = unfinished[:MAX_LINE]
        yield from map(_decode, filter(None, finished))
    if unfinished:
        yield _decode(unfinished)


def _decode(line: bytes) -> str:
    return line[:MAX_LINE].decode("utf-8", "replace").strip(PADDING)


def first_word(line: str) -> tuple[str, str]:
    """A line's first word in upper case, and the rest of it."""
    word, rest = [*line.split(None, 1), "", ""][:2]
    return word.upper(), rest
