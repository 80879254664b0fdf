"""Lets a command read standard input or a named pipe as if it were a file."""

from __future__ import annotations

import contextlib
import io
import os
import sys
from collections.abc import Iterator
from typing import BinaryIO

from .._files import reading
from ..errors import RecordError

STANDARD_INPUT = "standard input"
CHUNK_BYTES = 1 << 16


def _standard_input() -> BinaryIO:
    if sys.stdin is None:
        raise OSError("standard input is closed")
    if hasattr(sys.stdin, "buffer"):
        return sys.stdin.buffer
    return io.BytesIO(sys.stdin.read(reading.MAX_FILE_BYTES + 1).encode(errors="replace"))


@contextlib.contextmanager
def as_regular_file(source: str) -> Iterator[tuple[str, str]]:
    """A path and a name for messages. A pipe can be read only once, so it is copied."""
    if os.path.isfile(source) and source != "-":
        yield source, source
        return
    import tempfile

    name = STANDARD_INPUT if source == "-" else source
    with contextlib.ExitStack() as stack:
        stream = _standard_input() if source == "-" else stack.enter_context(open(source, "rb"))
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        path = os.path.join(folder, f"input{os.path.splitext(name)[1]}")
        with open(path, "wb") as copy:
            while copy.tell() <= reading.MAX_FILE_BYTES and (chunk := stream.read(CHUNK_BYTES)):
                copy.write(chunk)
        try:
            yield path, name
        except RecordError as error:
            raise RecordError(error.cause, name, error.line) from None
