"""Finds the command, and turns every failure into one line."""

from __future__ import annotations

import argparse
import contextlib
import os
import re
import sys
from typing import NoReturn

from .._version import __version__
from ..errors import TicTacToeError
from . import _analyse, _bench, _convert, _generate, _match, _play, _show, _solve

COMMANDS = [_play, _solve, _analyse, _show, _convert, _match, _generate, _bench]
BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141

_DASHED_GRID = re.compile(r"^-(?=[-xXoO._/]{3,}$)")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(BAD_INPUT, f"{self.prog}: {_one_line(message)} (see --help)\n")


def _one_line(message: object) -> str:
    text = " ".join(str(message)[:1000].split())
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def build_parser() -> Parser:
    parser = Parser(
        prog="tictactoe",
        description="Tic-tac-toe and its larger relatives, from 3x3 to 20x20.",
        epilog="examples:\n  tictactoe play\n  tictactoe solve 4\n  tictactoe analyse game.psq",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"tictactoe {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in COMMANDS:
        summary = module.SUMMARY
        command = commands.add_parser(
            module.__name__.rpartition("._")[2],
            aliases=["analyze"] * (module is _analyse),
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog="examples:\n" + "\n".join(f"  tictactoe {line}" for line in module.EXAMPLES),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: list[str] | None = None) -> int:
    """Run the command `tictactoe` with these arguments, or else with those of the process.

    Returns 0, or 1 if a limit ended a proof, 2 for bad input, and 130 for Ctrl-C.

    >>> main(["show", "X../.O./..."])
      a b c
    1 X . .
    2 . O .
    3 . . .
    <BLANKLINE>
    X to move.
    0
    """
    parser = build_parser()
    # A grid may begin with a dash for an empty cell, which would make it look like an option.
    words = [_DASHED_GRID.sub(".", word) for word in (sys.argv[1:] if argv is None else argv)]
    args = parser.parse_args(words)
    if "run" not in args:
        parser.print_help()
        return 0
    for stream in (sys.stdin, sys.stdout):
        with contextlib.suppress(AttributeError, OSError):
            stream.reconfigure(errors="replace", newline=None)  # type: ignore[union-attr]
    try:
        status: int = args.run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("\ntictactoe: interrupted", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except (TicTacToeError, ValueError, TypeError, ImportError, OSError) as error:
        named = isinstance(error, OSError) and error.filename
        cause = (
            f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and named else error
        )
        print(f"tictactoe: {_one_line(cause)}", file=sys.stderr)
        return BAD_INPUT
    return status
