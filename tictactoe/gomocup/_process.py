"""A child process spoken to line by line, which can neither block nor outlive its owner."""

from __future__ import annotations

import contextlib
import os
import queue
import subprocess
import sys
import threading
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from .._jobs.process_group import ProcessGroup
from ._answers import Answers
from ._lines import split_lines

EXIT_SECONDS = 0.5  # What an engine gets to obey END.
KEEPER_SECONDS = 5.0  # What the keeper gets to kill everything.
CHUNK_BYTES = 1 << 16

_KEEPER = Path(__file__).parents[1] / "_jobs" / "supervisor.py"
# The keeper needs a Python to run it, which a frozen program does not have.
_HAS_KEEPER = os.name == "posix" and bool(sys.executable) and not hasattr(sys, "frozen")


class Process:
    """A running engine. `child` is its keeper (see `_keeper`), or without one the engine itself."""

    def __init__(self, command: Sequence[str], cwd: str | None) -> None:
        self._owner = os.getpid()
        if _HAS_KEEPER:
            command = [sys.executable, "-I", "-S", str(_KEEPER), str(self._owner), *command]
        self.child = ProcessGroup(command, cwd, keeps_errors=_HAS_KEEPER)
        self.answers = Answers()
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self.close = weakref.finalize(self, _end, self.child, self._outbox, self._owner)
        threading.Thread(
            target=_listen, args=(self.child.stdout, self.answers), daemon=True
        ).start()
        threading.Thread(target=_speak, args=(self.child.stdin, self._outbox), daemon=True).start()
        if self.child.stderr is not None:
            self._await_start(self.child.stderr)

    def _await_start(self, keepers_report: IO[bytes]) -> None:
        """Raise the `OSError` that the keeper met, if it could not start the engine."""
        with keepers_report:
            error_number = keepers_report.read().strip()
        if error_number.isdigit():
            self.kill()
            raise OSError(int(error_number), os.strerror(int(error_number)))

    def send(self, *lines: str) -> None:
        self._outbox.put("".join(f"{line}\r\n" for line in lines).encode())

    def kill(self) -> None:
        if self.close.alive and os.getpid() == self._owner:
            _kill(self.child)
            self.close()


def _listen(stream: IO[bytes], answers: Answers) -> None:
    with stream, contextlib.suppress(OSError):
        answers.collect(split_lines(iter(lambda: stream.read(CHUNK_BYTES), b"")))


def _speak(stream: IO[bytes], outbox: queue.SimpleQueue[bytes | None]) -> None:
    with contextlib.suppress(OSError), stream:
        while (data := outbox.get()) is not None:
            while data:
                data = data[stream.write(data) :]


def _kill(child: ProcessGroup) -> None:
    """The child leads its own process group, so that goes even if a keeper does not see to it."""
    if _HAS_KEEPER:
        child.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(KEEPER_SECONDS)
    child.kill_all()


def _end(child: ProcessGroup, outbox: queue.SimpleQueue[bytes | None], owner: int) -> None:
    if os.getpid() != owner:
        return  # A fork inherits this finalizer, but the engine is still its parent's.
    outbox.put(b"END\r\n")
    try:
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(EXIT_SECONDS)
    finally:
        outbox.put(None)  # The protocol has the pipe stay open until the engine has ended.
        _kill(child)
        child.wait()
