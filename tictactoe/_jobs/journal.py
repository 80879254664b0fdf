"""Keeps long work in a file that only grows, one line for each thing that is finished.

The first line says what work it is. A line counts once its line feed is written, so a killed
process or a full disk costs at most the line that was being written.
"""

from __future__ import annotations

import contextlib
import errno
import hashlib
import json
import os
import sys
import time
from collections.abc import Callable, Generator, Iterable
from typing import Any

from .. import _checks as checks
from .._files import writing
from ..errors import RecordError

VERSION = 1
MAX_LINE_BYTES = 1 << 20
SYNC_SECONDS = 1.0  # Waiting for the disk after every line would slow quick work a hundredfold.
DIGEST_LENGTH = 16
# Windows lets nobody else read what is locked, so there we lock one byte far past the usual end.
LOCKED_BYTE = 1 << 30


def digest(texts: Iterable[str]) -> str:
    """A short name for what is too long for a header."""
    hasher = hashlib.sha256()
    for text in texts:
        hasher.update(text.encode(errors="backslashreplace") + b"\n")
    return hasher.hexdigest()[:DIGEST_LENGTH]


class GrowingFile:
    """A file that one process at a time adds whole lines to."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._is_stream = writing.is_stream(name)
        self._next_sync = time.monotonic() + SYNC_SECONDS
        if not self._is_stream:
            writing.replaceable_status(name)
        self._file = open(name, "ab" if self._is_stream else "a+b", buffering=0)  # noqa: SIM115
        self.size = os.fstat(self._file.fileno()).st_size
        if not self._is_stream and not _lock(self._file.fileno()):
            self._file.close()
            raise RecordError("another run is using this checkpoint", name)

    def lines(self) -> Generator[bytes, None, None]:
        """The lines so far. One that is torn, or longer than any of ours, has no line feed."""
        if self.size:
            # Closing a second descriptor of the file would give up the lock.
            with open(self._file.fileno(), "rb", closefd=False) as reader:
                reader.seek(0)
                while line := reader.readline(MAX_LINE_BYTES):
                    yield line

    def cut(self, size: int) -> None:
        if size < self.size:
            self._file.truncate(size)
        self.size = size

    def append(self, line: bytes) -> None:
        """Add the line, or raise and leave the file as it was."""
        with writing.errors_naming(self.name):
            try:
                written = 0
                while written < len(line):
                    written += self._file.write(line[written:])
            except BaseException:
                with contextlib.suppress(OSError):
                    self._file.truncate(self.size)
                raise
            self.size += len(line)
            if time.monotonic() >= self._next_sync:
                self._sync()

    def close(self) -> None:
        if not self._file.closed:
            with self._file, writing.errors_naming(self.name):
                self._sync()

    def _sync(self) -> None:
        if not self._is_stream:
            os.fsync(self._file.fileno())
        self._next_sync = time.monotonic() + SYNC_SECONDS


def _lock(descriptor: int) -> bool:
    """False if another process has the file. Forked workers do not inherit this kind of lock."""
    try:
        if sys.platform == "win32":
            import msvcrt

            os.lseek(descriptor, LOCKED_BYTE, os.SEEK_SET)
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:  # Any other error means that the file system has no locks.
        return error.errno not in (errno.EACCES, errno.EAGAIN, 0)  # Wine gives no number.
    return True


class Journal:
    """Entries of JSON under a header such as `{"tictactoe match": 1, "seed": 7}`.

    Use it in a `with`, and call `begin`, `replay` and then `add`. Without a path it keeps nothing.
    """

    def __init__(self, path: checks.Path | None, kind: str) -> None:
        self._title = f"tictactoe {kind}"
        self._file = None if path is None else GrowingFile(checks.path(path))

    def __enter__(self) -> Journal:
        return self

    def __exit__(self, *_: object) -> None:
        if self._file is not None:
            self._file.close()

    def seed(self, asked: int | None) -> int:
        """The seed that was asked for, or else the one that the first run drew, or a new one."""
        kept = (self._header() or {}).get("seed")
        return kept if asked is None and isinstance(kept, int) else checks.seed(asked)

    def begin(self, job: dict[str, Any]) -> None:
        """Write the header, or check it. `job` has all that the entries depend on."""
        if self._file is None:
            return
        wanted, found = {self._title: VERSION, **job}, self._header()
        if found is None:
            self._file.cut(0)
            self.add(wanted)
            return
        for name, value in wanted.items():
            if json.dumps(found.get(name)) != json.dumps(value):
                cause = f"this is a checkpoint of other work: it differs in its {name}"
                raise RecordError(cause, self._file.name, 1)

    def replay(self, restore: Callable[[Any], object]) -> None:
        """Call `restore` with each entry. It raises for one that makes no sense."""
        if self._file is None:
            return
        whole_bytes = 0
        with contextlib.closing(self._file.lines()) as lines:
            for number, line in enumerate(lines, 1):
                if _is_torn(line):
                    break
                try:
                    if number > 1 and line.strip():
                        restore(json.loads(line))
                except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
                    cause = "the checkpoint is damaged"
                    raise RecordError(cause, self._file.name, number) from None
                whole_bytes += len(line)
        self._file.cut(whole_bytes)

    def add(self, entry: Any) -> None:
        if self._file is not None:
            line = json.dumps(entry).encode() + b"\n"
            if len(line) > MAX_LINE_BYTES:
                cause = f"an entry has at most {MAX_LINE_BYTES >> 20} MB"
                raise RecordError(cause, self._file.name)
            self._file.append(line)

    def _header(self) -> dict[str, Any] | None:
        """`None` if no header was finished. Raises if the file is something else."""
        if self._file is None:
            return None
        with contextlib.closing(self._file.lines()) as lines:
            line = next(lines, b"")
        opening = f'{{"{self._title}": '.encode()
        # We write no carriage return. With one, this may be a whole file that an editor has saved.
        if _is_torn(line) and b"\r" not in line and opening.startswith(line[: len(opening)]):
            return None
        try:
            header = json.loads(line)
        except (ValueError, RecursionError):
            header = None
        if not isinstance(header, dict) or self._title not in header:
            raise RecordError(f"this is no checkpoint of {self._title}", self._file.name, 1)
        if header[self._title] != VERSION:
            version = checks.show(header[self._title])
            cause = f"the checkpoint has format {version}; this release reads {VERSION}"
            raise RecordError(cause, self._file.name, 1)
        return header


def _is_torn(line: bytes) -> bool:
    return not line.endswith(b"\n") and len(line) < MAX_LINE_BYTES
