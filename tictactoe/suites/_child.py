"""A solver's process, which can neither block nor outlive its owner."""

from __future__ import annotations

import contextlib
import os
import queue
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from collections.abc import Sequence
from typing import IO

from .._jobs.process_group import ProcessGroup
from ..gomocup._lines import MAX_LINE, PADDING
from ..gomocup._process import _HAS_KEEPER, _KEEPER, CHUNK_BYTES, EXIT_SECONDS, _kill

MOST_WAITING_LINES = 2  # One more than was asked for shows that the program babbles.
NAP_SECONDS = 0.0005

# The keeper drops standard error, where a program says why it died. This leads it into a named pipe
# instead, undoes what Python does to SIGPIPE, and then becomes the program.
_LAUNCHER = """
import os, signal, sys
os.dup2(os.open(sys.argv[1], os.O_WRONLY), 2)
os.unlink(sys.argv[1])
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
os.execv(sys.argv[2], sys.argv[2:])
"""


class Child:
    """`lines` gets each line of output with the time when it came, and `None` for the end."""

    def __init__(self, command: Sequence[str], cwd: str | None) -> None:
        self.lines: queue.SimpleQueue[tuple[str | None, float]] = queue.SimpleQueue()
        self.is_fresh = True  # Until its first answer.
        self._errors = ErrorOutput()
        if _HAS_KEEPER:
            python = [sys.executable, "-I", "-S"]
            launcher = [*python, "-c", _LAUNCHER, self._errors.open_named_pipe()]
            command = [*python, str(_KEEPER), str(os.getpid()), *launcher, *command]
        try:
            process = ProcessGroup(command, cwd, keeps_errors=not _HAS_KEEPER)
        except BaseException:
            self._errors.finish()
            raise
        self.kill = weakref.finalize(self, _end, process, self._errors, os.getpid())
        assert process.stdin is not None
        self._process, self._input = process, process.stdin
        with contextlib.suppress(AttributeError, OSError):  # Windows can since Python 3.12.
            os.set_blocking(self._input.fileno(), False)
        if process.stderr is not None:
            self._errors.follow(process.stderr)
        threading.Thread(target=_listen, args=(process.stdout, self.lines), daemon=True).start()

    def send(self, line: str) -> bool:
        """False if the program has ended, or has left its input unread until the pipe is full."""
        data = f"{line}\n".encode()
        with contextlib.suppress(OSError, ValueError):
            return self._input.write(data) == len(data)
        return False

    def has_unread_line(self) -> bool:
        """Whether the program has yet to begin on what was sent. False where that is not known."""
        if sys.platform == "win32":
            return False
        import fcntl
        import termios

        with contextlib.suppress(OSError, ValueError):
            unread = fcntl.ioctl(self._input, termios.FIONREAD, bytes(4))
            # A program that reads a word at a time may leave the line feed for later.
            return int.from_bytes(unread, sys.byteorder) > 1
        return False

    def wait_until_it_reads(self, seconds: float) -> bool:
        """False if it has neither read, written nor ended in that time."""
        deadline = time.monotonic() + seconds
        while self.has_unread_line() and self.lines.empty():
            if time.monotonic() > deadline:
                return False
            time.sleep(NAP_SECONDS)
        return True

    def close(self) -> None:
        """End the input, and give the program a moment to end by itself."""
        try:
            self._input.close()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(EXIT_SECONDS)
        finally:
            self.kill()

    def last_words(self) -> str:
        """Kill the program, and return the last line of its standard error."""
        self.kill()
        lines = self._errors.tail.decode(errors="replace").strip().splitlines()
        return lines[-1].strip() if lines else ""


class ErrorOutput:
    """Keeps the end of what a program writes to standard error."""

    def __init__(self) -> None:
        self.tail = b""
        self._cleanup = contextlib.ExitStack()

    def open_named_pipe(self) -> str:
        path = os.path.join(tempfile.gettempdir(), f"tictactoe-{os.urandom(16).hex()}")
        os.mkfifo(path, 0o600)
        reader = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        # Without a writer, the pipe would seem to have ended before the program has opened it.
        writer = os.open(path, os.O_WRONLY)
        os.set_blocking(reader, True)
        self.follow(os.fdopen(reader, "rb", buffering=0))
        self._cleanup.callback(os.close, writer)
        self._cleanup.callback(_remove, path)
        return path

    def follow(self, stream: IO[bytes]) -> None:
        thread = threading.Thread(target=self._read, args=(stream,), daemon=True)
        thread.start()
        self._cleanup.callback(thread.join, EXIT_SECONDS)

    def finish(self) -> None:
        self._cleanup.close()

    def _read(self, stream: IO[bytes]) -> None:
        with stream, contextlib.suppress(OSError):
            while chunk := stream.read(CHUNK_BYTES):
                self.tail = (self.tail + chunk)[-MAX_LINE:]


def _remove(path: str) -> None:
    with contextlib.suppress(OSError):
        os.unlink(path)


def _listen(stream: IO[bytes], lines: queue.SimpleQueue[tuple[str | None, float]]) -> None:
    """Pass on all but empty lines and comments. A line that is too long is passed on at once."""
    unfinished = b""
    with stream, contextlib.suppress(OSError):
        while lines.qsize() < MOST_WAITING_LINES:
            chunk, now = stream.read(CHUNK_BYTES), time.perf_counter()
            *finished, unfinished = (unfinished + (chunk or b"\n")).split(b"\n")
            if len(unfinished) > MAX_LINE:
                finished.append(unfinished)
                unfinished = b"#"  # The rest of it is of no interest.
            for line in finished:
                text = line[:MAX_LINE].decode(errors="replace").strip(PADDING)
                if text and not text.startswith("#"):
                    lines.put((text, now))
            if not chunk:
                break
    lines.put((None, time.perf_counter()))


def _end(process: ProcessGroup, errors: ErrorOutput, owner: int) -> None:
    if os.getpid() != owner:
        return  # A fork inherits this finalizer, but the program is still its parent's.
    _kill(process)
    process.wait()
    if process.stdin is not None:
        process.stdin.close()
    errors.finish()
