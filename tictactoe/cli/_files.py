"""The files that a command names. Before it starts, each one that it will write is guarded.

An option says what it names by its `type`: an `InputPath`, a `CheckpointPath` or an `OutputPath`.
Every command loads this module, so it imports the readers and the writer only where it needs them.
"""

from __future__ import annotations

import contextlib
import io
import math
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from typing import BinaryIO

from .._checks import printable
from ..errors import RecordError

STANDARD_INPUT = "standard input"
CHUNK_BYTES = 1 << 16


class InputPath(str):
    """What a command reads. It may also be "-", or a position that is typed out."""


class CheckpointPath(str):
    """A `Checkpoint` guards its file itself."""


class OutputPath(str):
    """What a command writes, through `args.outputs`."""

    @staticmethod
    def amount_in(path: str) -> float:
        """Return how much work the file holds. If it is replaced by less, a copy is kept."""
        return 0


class GamesPath(OutputPath):
    @staticmethod
    def amount_in(path: str) -> float:
        from .. import records

        try:
            return sum(1 for _ in records.iterate(path))
        except (RecordError, ImportError):  # What we cannot read may be worth more than anything.
            return math.inf if os.path.getsize(path) else 0


@contextlib.contextmanager
def guarded_outputs(args: Namespace) -> Iterator[None]:
    """Put a guarded `Output` for each `OutputPath` in `args.outputs`, under the option's name."""
    paths = [
        (option, path)
        for option, value in vars(args).items()
        for path in (value if isinstance(value, list) else [value])
        if isinstance(path, (InputPath, CheckpointPath, OutputPath))
    ]
    args.outputs = {}
    with contextlib.ExitStack() as guards:
        for option, path in paths:
            if isinstance(path, OutputPath) and path not in ("", "-"):
                from .._files import writing

                others = [
                    file for name, other in paths if name != option for file in _files_of(other)
                ]
                guard = writing.guard(path, others=others, measure=path.amount_in)
                args.outputs[option] = guards.enter_context(guard)
        try:
            yield
        finally:
            for output in args.outputs.values():
                if output.copy is not None:
                    copy = printable(os.path.basename(output.copy))
                    print(f"The file that was there is kept as {copy}.", file=sys.stderr)


def _files_of(path: str) -> list[str]:
    if not isinstance(path, InputPath):
        return [path] if path not in ("", "-") else []
    file = "/dev/stdin" if path == "-" else path  # The shell may have opened a file there.
    if os.path.isdir(file) and file.count("..") < 2:  # "../.." is a grid.
        from .._notation.game_files import files_in

        return files_in(file)
    return [file] if os.path.exists(file) else []


@contextlib.contextmanager
def as_regular_file(source: str) -> Iterator[tuple[str, str]]:
    """Give a path to read and a name for messages. A pipe is copied, to be read twice."""
    if (os.path.isfile(source) or os.path.isdir(source)) and source != "-":
        yield source, source
        return
    import tempfile

    from .._files import reading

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


def _standard_input() -> BinaryIO:
    if sys.stdin is None:
        raise OSError("standard input is closed")
    if hasattr(sys.stdin, "buffer"):
        return sys.stdin.buffer
    from .._files import reading

    return io.BytesIO(sys.stdin.read(reading.MAX_FILE_BYTES + 1).encode(errors="replace"))
