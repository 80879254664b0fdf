"""What a person types at the prompts of `play` and `puzzle`."""

from __future__ import annotations

import contextlib
import sys

from .._checks import printable
from .._game import Game
from .._notation.names import mirrored
from .._notation.typed_moves import example_move
from ._terminal import is_terminal

LONGEST_INPUT = 4096
QUIT = ("q", "quit", "exit")
HELP = ("", "?", "help")


class Keyboard:
    def __init__(self, commands: str, rows_from_bottom: bool) -> None:
        self.commands, self.rows_from_bottom = commands, rows_from_bottom
        if is_terminal(sys.stdin):
            with contextlib.suppress(ImportError):
                import readline  # noqa: F401  (It gives `input` line editing.)

    def read(self, prompt: str) -> str:
        return input(f"{prompt}> ")[:LONGEST_INPUT].strip("\ufeff \t\r")

    def explain(self, board: Game) -> None:
        """Say how the game is won, and what may be typed."""
        example = board.name(example_move(board))
        print(f"{board._goal()}.\nType a move such as {example}. Commands: {self.commands}.")
        if self.rows_from_bottom:
            print("The names that you type count rows from the bottom, and mine from the top.")

    def from_top(self, typed: str, board: Game) -> str:
        """The move with its row counted from the top. If that changes it, this says so."""
        move = mirrored(typed, board.rows) if self.rows_from_bottom else typed
        if move != typed:
            print(f"Counted from the top, that is {printable(move)}.")
        return move
