"""Guards a command's output: no text steers the terminal, and JSON has its stream to itself."""

from __future__ import annotations

import atexit
import contextlib
import json
import os
import re
import sys
import threading
from collections.abc import Iterator
from typing import Any, TextIO, cast

from .._jobs.stray_output import STDERR, STDOUT
from ._terminal import STYLES

# One coloured mark of `diagram`, which is let through; or else a character that steers a terminal.
_CONTROL = re.compile(
    rf"(\x1b\[(?:{'|'.join(STYLES.values())})(?:;7)?m[XO.*]\x1b\[0m)"
    r"|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
# Where `print_json` writes while a command runs. A player's thread may swap `sys.stdout`.
_json_streams: list[TextIO] = []


class _Guarded:
    """A stream on which no file's name or content can steer the terminal."""

    def __init__(self, stream: TextIO) -> None:
        self.unguarded = stream

    def write(self, text: str) -> int:
        return self.unguarded.write(_CONTROL.sub(lambda found: found[1] or "?", text))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.unguarded, name)


@contextlib.contextmanager
def guarded_output(is_json: bool, ends_process: bool) -> Iterator[None]:
    """Filter all that is printed. With `is_json`, only `print_json` reaches standard output."""
    stdout, stderr = sys.stdout, sys.stderr
    with contextlib.ExitStack() as stack:
        json_stream = stdout
        if is_json and stdout is sys.__stdout__ and stderr is sys.__stderr__:
            json_stream = stack.enter_context(_private_stdout(ends_process))
        _json_streams.append(json_stream)
        stack.callback(_json_streams.pop)
        stack.enter_context(contextlib.redirect_stderr(cast(TextIO, _Guarded(stderr))))
        printed = _Guarded(stderr if is_json else stdout)
        stack.enter_context(contextlib.redirect_stdout(cast(TextIO, printed)))
        yield


@contextlib.contextmanager
def _private_stdout(ends_process: bool) -> Iterator[TextIO]:
    """Send even what C code and child processes print to standard error."""
    stdout = sys.stdout
    stdout.flush()
    with open(os.dup(STDOUT), "w", encoding="ascii") as private:
        os.dup2(STDERR, STDOUT)
        try:
            yield private
        finally:
            stdout.flush()
            # A player that overran its time may still print before the process has ended.
            if not (ends_process and threading.active_count() > 1):
                os.dup2(private.fileno(), STDOUT)
            if ends_process:
                atexit.register(_divert_stdout)  # This runs before any handler of a player's.


def _divert_stdout() -> None:
    with contextlib.suppress(OSError, ValueError):  # Either stream may be closed by now.
        sys.stdout.flush()
        os.dup2(STDERR, STDOUT)


def print_json(data: Any) -> None:
    stream = _json_streams[-1] if _json_streams else sys.stdout
    print(json.dumps(data, indent=2, allow_nan=False), file=stream, flush=True)
