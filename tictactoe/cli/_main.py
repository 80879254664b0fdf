"""Finds the command, and turns every failure into one line."""

from __future__ import annotations

import argparse
import contextlib
import importlib
import os
import re
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from typing import NoReturn

from .._version import __version__
from ..errors import TicTacToeError
from ._files import guarded_outputs
from ._streams import guarded_streams

# Each is the module `_NAME`, with EXAMPLES, `add_arguments` and `run`.
COMMANDS = {
    "play": "play against the computer or another person",
    "puzzle": "solve puzzles: win in a given number of moves",
    "solve": "prove who wins with perfect play",
    "prove": "solve a position, and write a proof that anyone can check",
    "check": "check a certificate, and say what it proves",
    "analyse": "find a position's best moves, or the move that threw a game away",
    "show": "print a position or a game, or draw it as SVG, PNG or an animated GIF",
    "convert": "convert game files to .psq, .sgf or .txt",
    "match": "play a match between two players",
    "tournament": "play a round robin, and rate the players",
    "generate": "make a suite of solved positions",
    "bench": "grade solvers or players on a suite of solved positions",
}
ALIASES = {"analyse": ["analyze"]}
BAD_INPUT, INTERRUPTED, PIPE_CLOSED, TERMINATED = 2, 130, 141, 143

_DASHED_GRID = re.compile(r"^(?=-[-+|xXoO._/\r\n]{3,}$)")


class Terminated(KeyboardInterrupt):
    """SIGTERM, on which a command saves its work as it does on Ctrl-C."""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(BAD_INPUT, f"{self.prog}: {_one_line(message)} (see --help)\n")


def _one_line(message: object) -> str:
    text = " ".join(str(message)[:1000].split())
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def build_parser(wanted: str | None = None) -> Parser:
    """With `wanted`, no other command is loaded: all together take a fifth of a second."""
    parser = Parser(
        prog="tictactoe",
        description="Tic-tac-toe and its larger relatives, from 3x3 to 20x20.",
        epilog="examples:\n  tictactoe play\n  tictactoe solve 4\n  tictactoe analyse game.psq",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"tictactoe {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        aliases = ALIASES.get(name, [])
        if wanted in COMMANDS and name != wanted:
            continue
        command = commands.add_parser(
            name,
            aliases=aliases,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        if wanted in (None, name, *aliases):
            module = importlib.import_module(f"{__package__}._{name}")
            examples = (f"  tictactoe {line}" for line in module.EXAMPLES)
            command.epilog = "\n".join(["examples:", *examples])
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def main(argv: list[str] | None = None) -> int:
    """Run the command `tictactoe` with these arguments, or else with those of the process.

    Returns 0, or 1 if a limit ended a proof or a certificate is refused, 2 for bad input, 130 for
    Ctrl-C, 143 for SIGTERM.

    >>> main(["show", "X../.O./..."])
      a b c
    1 X . .
    2 . O .
    3 . . .
    <BLANKLINE>
    X to move.
    0
    """
    # A grid may begin with a dash for an empty cell, which would make it look like an option.
    # A byte order mark before it hides the dash from argparse, and the reader of grids skips that.
    words = [_DASHED_GRID.sub("\ufeff", word) for word in (sys.argv[1:] if argv is None else argv)]
    parser = build_parser(next((word for word in words if not word.startswith("-")), ""))
    args = parser.parse_args(words)
    if "run" not in args:
        parser.print_help()
        return 0
    with _usable_streams(), _warnings_in_one_line():
        return _run(args, ends_process=argv is None)


def _run(args: argparse.Namespace, ends_process: bool) -> int:
    try:
        if sys.stdout is None:
            raise OSError("standard output is closed")
        streams = guarded_streams(getattr(args, "runs_players", False), ends_process)
        with _sigterm_as_interrupt(), streams, guarded_outputs(args):
            status: int = args.run(args)
        sys.stdout.flush()
    except Terminated:
        _complain("terminated")
        return TERMINATED
    except KeyboardInterrupt:
        print(file=sys.stderr)  # The terminal has echoed ^C.
        _complain("interrupted")
        return INTERRUPTED
    except BrokenPipeError:
        _drop_unwritable_output()
        return PIPE_CLOSED
    except Exception as error:  # A player's code can raise anything.
        _drop_unwritable_output()
        _complain(_cause(error))
        return BAD_INPUT
    return status


def _complain(message: object) -> None:
    print(f"tictactoe: {_one_line(message)}", file=sys.stderr)


def _cause(error: Exception) -> str:
    # Importing this at the top would slow the start of every command.
    from concurrent.futures import BrokenExecutor

    if isinstance(error, MemoryError):
        return "out of memory: ask for less, as with fewer --threads or a smaller --memory-mb"
    if isinstance(error, RecursionError):
        return "the input is nested too deeply"
    if isinstance(error, BrokenExecutor):
        return f"a worker process has died: {error}"
    if isinstance(error, RuntimeError) and "start new thread" in str(error):
        return "the system cannot start another thread: ask for fewer --threads or --jobs"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    if isinstance(error, (TicTacToeError, ValueError, TypeError, ImportError, OSError)):
        return str(error)
    return f"{type(error).__name__}: {error}"


def _drop_unwritable_output() -> None:
    """Python would try to write it again at exit, and report the failure a second time."""
    try:
        if sys.stdout is not None:
            sys.stdout.flush()
    except OSError:
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), sys.stdout.fileno())


@contextlib.contextmanager
def _usable_streams() -> Iterator[None]:
    with contextlib.suppress(AttributeError, OSError):
        sys.stdin.reconfigure(errors="replace", newline=None)  # type: ignore[union-attr]
    with contextlib.suppress(AttributeError, OSError):
        sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    with contextlib.ExitStack() as stack:
        if sys.stderr is None:  # Then `print` would send messages to standard output.
            nowhere = stack.enter_context(open(os.devnull, "w"))
            stack.enter_context(contextlib.redirect_stderr(nowhere))
        yield


@contextlib.contextmanager
def _warnings_in_one_line() -> Iterator[None]:
    def show_warning(message: object, *_: object, **__: object) -> None:
        _complain(message)

    with warnings.catch_warnings():
        warnings.showwarning = show_warning
        yield


def _terminate(*_: object) -> NoReturn:
    raise Terminated


def _forget_sigterm() -> None:
    """A process that a player forks has no work to save, and must end at once as usual."""
    if signal.getsignal(signal.SIGTERM) is _terminate:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_sigterm)


@contextlib.contextmanager
def _sigterm_as_interrupt() -> Iterator[None]:
    """Only the main thread may set a handler, and only one set from Python can be put back."""
    previous = signal.getsignal(signal.SIGTERM)
    is_main_thread = threading.current_thread() is threading.main_thread()
    if previous in (None, signal.SIG_IGN) or not is_main_thread:
        yield
        return
    signal.signal(signal.SIGTERM, _terminate)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
