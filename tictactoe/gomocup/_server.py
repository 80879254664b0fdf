"""Runs our engine for a manager: `serve`, the script, and the reading of its input."""

from __future__ import annotations

import argparse
import contextlib
import functools
import itertools
import queue
import select
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import IO

from .. import _checks as checks
from .._jobs.process import PADDING, split_lines
from ._conversation import Interruption
from ._protocol import first_word
from ._yixin import STOP_COMMANDS, YixinConversation

CHUNK_BYTES = 4096  # More than a manager sends before it waits for its first answer.
MAX_UNREAD = 1024  # Beyond these lines the sender has to wait, so that memory is bounded.
CLOSING_SECONDS = 0.3  # How long after END a script's writer may take to close the pipe.


def serve(
    commands: Iterable[str], reply: Callable[[str], object], *, level: int = 10, book: bool = True
) -> None:
    """Answer a manager's lines until END or the last of them.

    A line is taken from `commands` only once the one before it has been answered. With `book`,
    level 10 plays from the opening book in a game whose first move it has made.

    >>> serve(["START 15", "BEGIN", "END"], print)
    OK
    7,7
    """
    _converse(commands, reply, checks.level(level), checks.flag(book, "book"))


def _converse(
    commands: Iterable[str],
    reply: Callable[[str], object],
    level: int,
    book: bool,
    stop: Interruption | None = None,
    is_watching: bool = False,
) -> None:
    def say(line: str) -> None:
        reply(line.encode("ascii", "replace").decode())

    lines = filter(None, (line.strip(PADDING) for line in commands))
    conversation = YixinConversation(
        lines, say, level, book=book, stop=stop, is_watching=is_watching
    )
    for answer in conversation.answers():
        say(answer)


def main(argv: list[str] | None = None) -> int:
    """The script `pbrain-tictactoe`, which serves a manager on standard input and output.

    END cuts a search short, unless it is the end of a script that was piped in whole.

    >>> import subprocess, sys
    >>> script = [sys.executable, "-c", "from tictactoe.gomocup import main; main([])"]
    >>> subprocess.run(script, input="START 15", capture_output=True, text=True).stdout.split()
    ['OK']
    """
    parser = argparse.ArgumentParser(
        prog="pbrain-tictactoe",
        description="A gomoku and renju engine that speaks the Gomocup protocol on standard input.",
    )
    parser.add_argument("--level", type=int, choices=range(11), default=10, metavar="0..10")
    parser.add_argument("--no-book", dest="book", action="store_false", help="no opening book")
    # Yixin-Board passes this on Windows. All that we write is ASCII, and so UTF-8 already.
    parser.add_argument("--force-utf8", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args(argv)
    # Python aborts at exit if a thread is still waiting inside a buffered stream.
    unbuffered = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
    try:
        inbox = Inbox(unbuffered)
        stop_when_unheard(sys.stdout, inbox.stop.ended)
        reply = functools.partial(print, flush=True)
        _converse(inbox, reply, args.level, args.book, inbox.stop, not inbox.is_script)
    except BrokenPipeError:
        sys.stdout = None  # The manager has gone; there is nothing to flush at exit.
    except KeyboardInterrupt:
        return 130
    return 0


class Inbox:
    """Iterates over a manager's lines. A thread reads ahead, and tells `stop` what ends a search.

    A script that is piped in ends in END too, but wants every answer. It differs from a manager
    in that it is all there before the first answer, and that the input ends with it. The protocol
    has a manager keep the pipe open until the engine has gone.
    """

    def __init__(self, stream: IO[bytes]) -> None:
        self.stop, self.is_script = Interruption(), True
        head = stream.read(CHUNK_BYTES)
        later_chunks = iter(lambda: stream.read(CHUNK_BYTES), b"")
        lines = split_lines(itertools.chain([head], later_chunks) if head else [])
        if len(head) == CHUNK_BYTES:
            self._lines = self._noting_stops(lines)  # A long script is read as it is answered.
        elif any(map(_is_end, split_lines([head]))):
            self._lines = iter(list(self._noting_stops(split_lines([head]))))
            if not _ends_soon(later_chunks):
                self.stop.ended.set()
        else:
            self._lines = _read_ahead(self._noting_stops(lines), self.stop.ended)
            self.is_script = False

    def _noting_stops(self, lines: Iterator[str]) -> Iterator[str]:
        for line in lines:
            self.stop.stops_heard += _is_stop(line)
            yield line

    def __iter__(self) -> Iterator[str]:
        for line in self._lines:
            self.stop.stops_reached += _is_stop(line)
            yield line


def stop_when_unheard(output: IO[str], stop: threading.Event) -> None:
    """Set `stop` once nobody reads the output, so that no search outlives its manager."""

    def watch() -> None:
        with contextlib.suppress(OSError):  # The output may be no file at all.
            poller = select.poll()
            poller.register(output, 0)  # A broken pipe is reported without being asked for.
            if any(events & (select.POLLERR | select.POLLHUP) for _, events in poller.poll()):
                stop.set()

    if hasattr(select, "poll"):
        threading.Thread(target=watch, daemon=True).start()


def _is_end(line: str) -> bool:
    return first_word(line)[0] == "END"


def _is_stop(line: str) -> bool:
    return first_word(line)[0] in STOP_COMMANDS


def _ends_soon(chunks: Iterator[bytes]) -> bool:
    """Whether the writer has closed the stream, or is about to."""

    def drain() -> None:
        with contextlib.suppress(OSError):
            for _ in chunks:
                pass

    reader = threading.Thread(target=drain, daemon=True)
    reader.start()
    reader.join(CLOSING_SECONDS)
    return not reader.is_alive()


def _read_ahead(lines: Iterator[str], stop: threading.Event) -> Iterator[str]:
    """The lines before END, which sets `stop` when it arrives and not when its turn comes."""
    unread: queue.Queue[str | None] = queue.Queue(MAX_UNREAD)

    def read() -> None:
        with contextlib.suppress(OSError):
            for line in lines:
                if _is_end(line):
                    stop.set()
                    break
                unread.put(line)
        unread.put(None)

    threading.Thread(target=read, daemon=True).start()
    return iter(unread.get, None)
