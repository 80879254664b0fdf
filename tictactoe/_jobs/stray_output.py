"""Keeps what players print out of a command's table or JSON."""

from __future__ import annotations

import contextlib
import os
import sys
import threading
from collections.abc import Iterator
from typing import Any

STDOUT, STDERR = 1, 2


class GuardedStdout:
    """Standard output for the thread that is its `owner`, and standard error for any other."""

    def __init__(self, stdout: Any) -> None:
        self.stdout = stdout
        self.owner: threading.Thread | None = None

    def __getattr__(self, name: str) -> Any:
        is_owner = threading.current_thread() is self.owner
        return getattr(self.stdout if is_owner else sys.stderr, name)


@contextlib.contextmanager
def sent_to_stderr() -> Iterator[None]:
    """Send all standard output to standard error, also that of C code and of child processes.

    A thread that is started within, such as a player's that overran, stays diverted afterwards.
    """
    stdout, old_threads = sys.stdout, set(threading.enumerate())
    guarded = GuardedStdout(stdout)
    try:
        with _descriptor_diverted():
            sys.stdout = guarded
            yield
    finally:
        guarded.owner = threading.current_thread()
        has_stragglers = not old_threads.issuperset(threading.enumerate())
        sys.stdout = guarded if has_stragglers and stdout is not None else stdout


@contextlib.contextmanager
def _descriptor_diverted() -> Iterator[None]:
    _flush_buffers()
    with contextlib.ExitStack() as undo:
        with contextlib.suppress(OSError):  # Either stream may be closed.
            original = os.dup(STDOUT)
            undo.callback(os.close, original)
            undo.callback(os.dup2, original, STDOUT)
            undo.callback(_flush_buffers)
            os.dup2(STDERR, STDOUT)
        yield


def _flush_buffers() -> None:
    """Text must leave Python's and C's buffers before the descriptor leads somewhere else."""
    if sys.__stdout__ is not None:
        with contextlib.suppress(OSError, ValueError):
            sys.__stdout__.flush()
    with contextlib.suppress(ImportError, OSError, TypeError, AttributeError):
        import ctypes

        ctypes.CDLL(None).fflush(None)
