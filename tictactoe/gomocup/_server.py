"""Our engine, as a manager sees it."""

from __future__ import annotations

import argparse
import contextlib
import sys
from collections.abc import Callable, Iterable

from .. import _checks as checks
from .._checks import StopEvent
from .._jobs.process import PADDING
from ._conversation import Conversation, Ended
from ._inbox import Inbox, stop_when_unheard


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
    _converse(commands, reply, checks.level(level), checks.flag(book, "book"), stop=None)


def _converse(
    commands: Iterable[str],
    reply: Callable[[str], object],
    level: int,
    book: bool,
    stop: StopEvent | None,
) -> None:
    lines = filter(None, (line.strip(PADDING) for line in commands))
    conversation = Conversation(lines, level, stop, book)
    with contextlib.suppress(Ended):
        for line in lines:
            if (answer := conversation.answer(line)) is not None:
                reply(answer.encode("ascii", "replace").decode())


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
    parser.add_argument("--level", type=int, choices=range(1, 11), default=10, metavar="1..10")
    parser.add_argument("--no-book", dest="book", action="store_false", help="no opening book")
    args = parser.parse_args(argv)
    # Python aborts at exit if a thread is still waiting inside a buffered stream.
    unbuffered = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
    try:
        inbox = Inbox(unbuffered)
        stop_when_unheard(sys.stdout, inbox.stop)
        _converse(
            inbox, lambda answer: print(answer, flush=True), args.level, args.book, inbox.stop
        )
    except BrokenPipeError:
        sys.stdout = None  # The manager has gone; there is nothing to flush at exit.
    except KeyboardInterrupt:
        return 130
    return 0
