"""Talks to an outside program in lines of text, whatever that program does.

Each of the program's three pipes has a thread, since Windows cannot wait for a pipe with a
time-out. The caller waits only for those threads' queues, and in short slices. All deadlines and
times are readings of `time.perf_counter`.
"""

from __future__ import annotations

import collections
import contextlib
import os
import queue
import re
import shlex
import shutil
import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import IO, NamedTuple, TypeVar

from .._checks import show
from .environment import child_environment, hide_values
from .process_group import WAIT_SLICE_SECONDS, ProcessGroup

Command = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
Item = TypeVar("Item")

MAX_LINE = 4096  # In bytes. The rest of a longer line is dropped.
PADDING = "\ufeff \t\r\n"  # Stripped from both ends of a line.
MAX_UNREAD_OF_A_KIND = 2  # A second line shows that the program says more than it was asked.
MAX_QUOTE = 200  # The characters of a line that a message may show.
CHUNK_BYTES = 1 << 16
EXIT_SECONDS = 0.5  # How long a program gets to end by itself.

_LINE_END = re.compile(rb"[\r\n]")


class Line(NamedTuple):
    text: str
    kind: str
    arrived_at: float


class LineProcess:
    """A running program, which cannot block us, fill our memory or outlive us.

    `kind_of` classifies each line of output, and returns `None` for one to be ignored. A line is
    dropped if `MAX_UNREAD_OF_A_KIND` of its kind are waiting. So the program never blocks on its
    output, and a flood of one kind does not crowd out another.

    `farewell` is the text that asks the program to end; without one, closing its input does that.
    `env` is added to the variables that it inherits. Raises `OSError` if it cannot be started.
    """

    def __init__(
        self,
        command: Sequence[str],
        *,
        kind_of: Callable[[str], str | None],
        cwd: str | None,
        env: Mapping[str, str],
        farewell: str | None = None,
    ) -> None:
        self.env = env
        self._input, self._output, self._errors = _Input(), _Output(kind_of), _ErrorOutput()
        self._owner = os.getpid()
        self._group = ProcessGroup(command, cwd, child_environment(env))
        # This also runs at garbage collection and at exit, so no thread may refer to `self`.
        self._finalizer = weakref.finalize(
            self, _close, self._group, self._input, farewell, self._owner
        )
        leader = self._group.leader
        _start_thread(self._input.write_to, leader.stdin)
        _start_thread(self._output.read_from, leader.stdout)
        self._error_thread = _start_thread(self._errors.read_from, leader.stderr)

    def send(self, text: str, deadline: float) -> float:
        """Write `text` to the program's input, and return the time at which the writing began.

        Raises `BrokenPipeError` if the input is closed. Raises `TimeoutError` if the pipe stays
        full until `deadline`, after which the process is only fit to be closed.
        """
        self._input.pending.put(text.encode())
        began_at = _take(self._input.written, deadline)
        if began_at is None:
            raise BrokenPipeError
        return began_at

    def read_line(self, deadline: float) -> Line:
        """Return the next line. Raises `TimeoutError` at `deadline`, and `EOFError` at the end."""
        line = _take(self._output.lines, deadline)
        if line is None:
            raise EOFError
        self._output.taken[line.kind] += 1
        return line

    def has_output(self) -> bool:
        """Return whether `read_line` has a line, or the end of the output, to report at once."""
        return not self._output.lines.empty()

    def discard_output(self) -> None:
        """Drop the lines that are waiting to be read."""
        with contextlib.suppress(TimeoutError, EOFError):
            for _ in range(self._output.lines.qsize()):
                self.read_line(deadline=0)

    def unread_input(self) -> int:
        """Return how many bytes sent are still unread on Linux, and 0 on other systems."""
        if sys.platform == "linux":
            import fcntl
            import termios

            pipe = self._group.leader.stdin
            assert pipe is not None
            with contextlib.suppress(OSError, ValueError):  # The pipe may be closed.
                return int.from_bytes(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)), sys.byteorder)
        return 0

    def stderr_tail(self) -> str:
        """Kill the program, and return the last line of its standard error, fit for a message."""
        self.kill()
        self._error_thread.join(EXIT_SECONDS)
        lines = list(split_lines([self._errors.tail]))
        return self.quote(lines[-1]) if lines else ""

    def quote(self, text: str) -> str:
        """Make the program's words fit for a message: short, printable, with no value of `env`."""
        text = hide_values(text, self.env)[:MAX_QUOTE]
        return "".join(letter if letter.isprintable() else " " for letter in text).strip()

    def close(self) -> None:
        """Ask the program to end, and after `EXIT_SECONDS` kill whatever is left of it."""
        self._finalizer()

    def kill(self) -> None:
        """Kill the program and its descendants at once."""
        if os.getpid() == self._owner and self._finalizer.detach():
            _kill(self._group, self._input)


class _Input:
    """The program's standard input. On either queue, `None` stands for the pipe's closing."""

    def __init__(self) -> None:
        self.pending: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self.written: queue.SimpleQueue[float | None] = queue.SimpleQueue()  # When each began.

    def write_to(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            while (data := self.pending.get()) is not None:
                began_at = time.perf_counter()
                while data:
                    data = data[pipe.write(data) :]
                self.written.put(began_at)
        self.written.put(None)


class _Output:
    """The program's standard output. `None` among the lines stands for its end."""

    def __init__(self, kind_of: Callable[[str], str | None]) -> None:
        self.lines: queue.SimpleQueue[Line | None] = queue.SimpleQueue()
        self._kind_of = kind_of
        # Lines by kind. Each counter is changed by one thread only, so neither needs a lock.
        self._queued: collections.Counter[str] = collections.Counter()
        self.taken: collections.Counter[str] = collections.Counter()

    def read_from(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            for text in split_lines(_chunks(pipe)):
                kind = self._kind_of(text)
                if kind and self._queued[kind] - self.taken[kind] < MAX_UNREAD_OF_A_KIND:
                    self._queued[kind] += 1
                    self.lines.put(Line(text, kind, time.perf_counter()))
        self.lines.put(None)


class _ErrorOutput:
    """The last `CHUNK_BYTES` of the program's standard error."""

    def __init__(self) -> None:
        self.tail = b""

    def read_from(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            for chunk in _chunks(pipe):
                self.tail = (self.tail + chunk)[-CHUNK_BYTES:]


def _start_thread(serve: Callable[[IO[bytes]], None], pipe: IO[bytes] | None) -> threading.Thread:
    thread = threading.Thread(target=serve, args=(pipe,), daemon=True)
    thread.start()
    return thread


def _chunks(pipe: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: pipe.read(CHUNK_BYTES), b"")


def _take(items: queue.SimpleQueue[Item | None], deadline: float) -> Item | None:
    """Return the next item, or raise `TimeoutError`. The final `None` stays for later calls."""
    while True:
        seconds_left = max(deadline - time.perf_counter(), 0)
        try:
            item = items.get(timeout=min(seconds_left, WAIT_SLICE_SECONDS))
        except queue.Empty:
            if seconds_left == 0:
                raise TimeoutError from None
        else:
            if item is None:
                items.put(None)
            return item


def _close(group: ProcessGroup, stdin: _Input, farewell: str | None, owner: int) -> None:
    if os.getpid() != owner:
        return  # A fork inherits this finalizer, but the program still belongs to its parent.
    try:
        stdin.pending.put(None if farewell is None else farewell.encode())
        group.wait(EXIT_SECONDS)
    finally:
        _kill(group, stdin)


def _kill(group: ProcessGroup, stdin: _Input) -> None:
    try:
        group.kill()
    finally:
        stdin.pending.put(None)


def split_lines(chunks: Iterable[bytes]) -> Iterator[str]:
    """Yield the lines of a stream of UTF-8, stripped, and without the empty ones.

    CR, LF or both end a line. One that exceeds `MAX_LINE` is cut and yielded at once, since its
    end may never come.
    """
    unfinished = b""
    is_cut = False  # Whether the start of the current line has been yielded already.
    for chunk in chunks:
        *lines, unfinished = _LINE_END.split(unfinished + chunk)
        if is_cut and lines:
            lines, is_cut = lines[1:], False
        if is_cut:
            unfinished = b""
        elif len(unfinished) > MAX_LINE:
            lines.append(unfinished)
            unfinished, is_cut = b"", True
        yield from filter(None, map(_decode, lines))
    if last := _decode(unfinished):
        yield last


def _decode(line: bytes) -> str:
    return line[:MAX_LINE].decode("utf-8", "replace").strip(PADDING)


def split_command(command: Command) -> list[str]:
    """Return a command's arguments, of which the first is the program's absolute path.

    A string is split into words, unless the whole of it names a file.
    """
    if isinstance(command, os.PathLike) or (isinstance(command, str) and os.path.isfile(command)):
        command = [command]
    elif isinstance(command, str):
        command = _shell_words(command)
    if not isinstance(command, (list, tuple)):
        raise TypeError(f"command must be a string or a list of arguments, not {show(command)}")
    arguments = [os.fsdecode(argument) for argument in command]
    if not arguments:
        raise ValueError("command is empty: expected a program to run")
    program = shutil.which(arguments[0]) or shutil.which(os.path.abspath(arguments[0]))
    if program is None:
        raise FileNotFoundError(f"{arguments[0]!r} is not a program that can be run")
    return [os.path.abspath(program), *arguments[1:]]


def _shell_words(command: str) -> list[str]:
    """Split as a POSIX shell does, except that on Windows a backslash is part of a path."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if os.name == "nt":
        words.escape = ""
    return list(words)
