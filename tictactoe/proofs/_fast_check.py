"""Checks a certificate's steps in compiled code, and leaves the rest to the plain checker.

That reads the theorem and draws the conclusion. It also takes over at any line that the compiled
steps do not accept, so every refusal is its own.
"""

from __future__ import annotations

import gzip
import io
import zlib
from collections.abc import Iterator
from typing import Any

from . import checker
from ._compiled_steps import Steps

CHUNK_BYTES = 1 << 16  # The limit of time is looked at after each.


def take_steps(proof: checker.Proof, reader: checker.Reader) -> Iterator[int]:
    """As `checker.take_steps`."""
    grid, file = proof.grid, reader.file
    steps = Steps(grid.rows, grid.cols, grid.k, list(grid.field_of), proof.most_lemmas)
    text, error = b"", None
    while b"\n" not in text and len(text) < checker.MAX_LINE_BYTES:
        try:
            chunk = file.read1(CHUNK_BYTES)
        except (gzip.BadGzipFile, EOFError, zlib.error) as damage:
            chunk, error = b"", damage
        if not chunk or reader.number + CHUNK_BYTES > checker.MAX_LINES:
            text += chunk
            break
        text += chunk
        lines, length = steps.take(text, checker.MAX_LINE_BYTES)
        text, reader.number = text[length:], reader.number + lines
        yield lines
    proof.lemmas = [checker.Lemma(*fields) for fields in steps.plain_lemmas()]
    reader.file = io.BufferedReader(_Rest(text, file, error))
    yield from checker.take_steps(proof, reader)


class _Rest(io.RawIOBase):
    """The text that was read but not taken, and then the rest of the file, or its damage."""

    def __init__(self, text: bytes, file: io.BufferedIOBase, error: Exception | None) -> None:
        self._text, self._file, self._error = io.BytesIO(text), file, error

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if count := self._text.readinto(buffer):
            return count
        if self._error is not None:
            raise self._error
        return self._file.readinto1(buffer)
