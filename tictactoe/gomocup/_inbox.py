"""A manager's lines, read ahead on a thread so that END is heard in the middle of a search."""

from __future__ import annotations

import contextlib
import itertools
import queue
import select
import threading
from collections.abc import Iterator
from typing import IO

from .._jobs.process import split_lines
from ._lines import first_word

CHUNK_BYTES = 4096  # More than a manager sends before it waits for its first answer.
MOST_UNREAD = 1024  # Beyond these lines the sender has to wait, so that memory is bounded.
CLOSING_SECONDS = 0.3  # How long after END a script's writer may take to close the pipe.


class Inbox:
    """Iterates over the lines of an unbuffered stream. `stop` is set as soon as a manager ends us.

    A script that is piped in ends in END too, but wants every answer. It differs from a manager
    in that it is all there before the first answer, and that the input ends with it. The protocol
    has a manager keep the pipe open until the engine has gone.
    """

    def __init__(self, stream: IO[bytes]) -> None:
        self.stop = threading.Event()
        head = stream.read(CHUNK_BYTES)
        later_chunks = iter(lambda: stream.read(CHUNK_BYTES), b"")
        self._lines = split_lines(itertools.chain([head], later_chunks) if head else [])
        if len(head) == CHUNK_BYTES:
            return  # Only a script is so long, and it is read as it is answered.
        if any(map(_is_end, split_lines([head]))):
            self._lines = split_lines([head])
            if not _ends_soon(later_chunks):
                self.stop.set()
        else:
            self._lines = _read_ahead(self._lines, self.stop)

    def __iter__(self) -> Iterator[str]:
        return self._lines


def stop_when_unheard(output: IO[str], stop: threading.Event) -> None:
    """Set `stop` once nobody reads the output, or a search with no clock outlives its manager."""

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
    unread: queue.Queue[str | None] = queue.Queue(MOST_UNREAD)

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
