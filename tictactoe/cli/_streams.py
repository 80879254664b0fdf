"""Guards what a command prints: no text steers the terminal, and no player garbles a result."""

from __future__ import annotations

import atexit
import contextlib
import os
import re
import sys
import threading
from collections.abc import Iterator
from typing import Any, TextIO, cast

from ._terminal import STYLES

STDOUT, STDERR = 1, 2

# One coloured mark of `diagram`, which is let through; or else a character that steers a terminal.
_CONTROL = re.compile(
    rf"(\x1b\[(?:{'|'.join(STYLES.values())})(?:;7)?m[XO.*]\x1b\[0m)"
    r"|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
# The last is where `print_result` writes. It cannot rely on `sys.stdout`, which a player may swap.
_result_streams: list[TextIO] = []


class _Filtered:
    """A stream on which no file's name or content can steer the terminal."""

    def __init__(self, stream: TextIO) -> None:
        self.unfiltered = stream

    def write(self, text: str) -> int:
        return self.unfiltered.write(_CONTROL.sub(lambda found: found[1] or "?", text))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.unfiltered, name)


def print_result(text: str) -> None:
    """Print to standard output, even in a command that runs players."""
    print(text, file=_result_streams[-1], flush=True)


def pick(data: dict[str, Any], *keys: str) -> dict[str, Any]:
    """The part of a result's `to_dict()` that a command prints."""
    return {key: data[key] for key in keys}


def print_json(data: Any) -> None:
    import json  # Few calls need it.

    print_result(json.dumps(data, indent=2, allow_nan=False))


@contextlib.contextmanager
def guarded_streams(runs_players: bool, ends_process: bool) -> Iterator[None]:
    """Filter what is printed. If `runs_players`, only `print_result` reaches standard output."""
    results, printed, errors = sys.stdout, sys.stdout, sys.stderr
    with contextlib.ExitStack() as stack:
        if runs_players:
            printed = errors
            if results is sys.__stdout__ and errors is sys.__stderr__:
                results = stack.enter_context(_private_stdout(ends_process))
        _result_streams.append(cast(TextIO, _Filtered(results)))
        stack.callback(_result_streams.pop)
        stack.enter_context(contextlib.redirect_stderr(cast(TextIO, _Filtered(errors))))
        stack.enter_context(contextlib.redirect_stdout(cast(TextIO, _Filtered(printed))))
        yield


@contextlib.contextmanager
def _private_stdout(ends_process: bool) -> Iterator[TextIO]:
    """Give a copy of standard output. What C code and child processes print goes to stderr."""
    stdout = sys.stdout
    stdout.flush()
    with open(os.dup(STDOUT), "w", encoding=stdout.encoding, errors="replace") as private:
        os.dup2(STDERR, STDOUT)
        try:
            yield private
        finally:
            stdout.flush()
            # A late player that is blocked in compiled code may still print before we exit.
            if not (ends_process and threading.active_count() > 1):
                os.dup2(private.fileno(), STDOUT)
            if ends_process:
                # This runs before a player's own handlers, and before C's buffers are flushed.
                atexit.register(_divert_stdout)


def _divert_stdout() -> None:
    with contextlib.suppress(OSError, ValueError):  # Either stream may be closed by now.
        sys.stdout.flush()
        os.dup2(STDERR, STDOUT)
