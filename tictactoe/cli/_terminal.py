"""What the commands print: boards and progress. Colour is for terminals only."""

from __future__ import annotations

import os
import shutil
import sys
import time
from typing import TextIO

from .._checks import RULES, printable
from .._game import Game
from .._notation.names import COLUMNS, FORBIDDEN, FORBIDDEN_LEGEND
from .._notation.positions import marks_by_cell
from .._notation.verdicts import outcome

STYLES = {"X": "1;36", "O": "1;33", ".": "2", FORBIDDEN: "1;31"}
REVERSED = 7  # The style of a winning line.
REDRAW_SECONDS = 0.08
BAR_WIDTH = 24
WINDOWS_STDOUT, WINDOWS_OBEYS_CODES = -11, 4


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def wants_colour() -> bool:
    return is_terminal(sys.stdout) and not os.environ.get("NO_COLOR") and _turn_on_colour()


def _turn_on_colour() -> bool:
    """A Windows console prints colour codes as they are, until it is asked to obey them."""
    if sys.platform == "win32":
        import ctypes

        kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        console = ctypes.c_void_p(kernel.GetStdHandle(WINDOWS_STDOUT))
        if kernel.GetConsoleMode(console, ctypes.byref(mode)):
            return bool(kernel.SetConsoleMode(console, mode.value | WINDOWS_OBEYS_CODES))
    return True


def diagram(board: Game) -> str:
    """The board with its options and its game, so that every command can read it back."""
    lines = [_terminal_diagram(board) if is_terminal(sys.stdout) else str(board)]
    lines += [f"{name}={value}" for name, value in game_field(board).items()]
    if board._forbidden_cells():
        lines.append(FORBIDDEN_LEGEND)
    return "\n".join(lines)


def game_field(board: Game) -> dict[str, str]:
    """Return the `--game` of a variant, whose grid would pass for one of the plain game."""
    return {} if board._rules.game in RULES else {"game": board._rules.game}


def _terminal_diagram(board: Game) -> str:
    """With colour, and with the last move in brackets."""
    colour, winning = wants_colour(), board.winning_line
    last = board._ends(board.moves[-1])[1] if board.moves else None
    plain_marks = marks_by_cell(board._grid(), board._forbidden_cells())
    lines = ["   " + "".join(f" {letter} " for letter in COLUMNS[: board.cols])]
    for row in range(board.rows):
        marks = []
        for cell in range(row * board.cols, (row + 1) * board.cols):
            mark = plain_marks[cell]
            if colour:
                style = f"{STYLES[mark]};{REVERSED}" if cell in winning else STYLES[mark]
                mark = f"\x1b[{style}m{mark}\x1b[0m"
            marks.append(f"[{mark}]" if cell == last else f" {mark} ")
        right_label = row + 1 if board.cols > 9 else ""
        lines.append(f"{row + 1:>2} {''.join(marks)} {right_label}")
    if options := board._options():
        lines.append(" ".join(f"{name}={value}" for name, value in options.items()))
    return "\n".join(line.rstrip() for line in lines)


def status(board: Game) -> str:
    text = outcome(board.winner) if board.is_over else f"{board.turn} to move"
    if (pairs := board._captured_pairs()) is not None:
        text += "; pairs captured: X {}, O {}".format(*pairs)
    return text + "."


class StatusLine:
    """One line on standard error that is rewritten in place, and only on a terminal."""

    def __init__(self) -> None:
        self.stream = getattr(sys.stderr, "unfiltered", sys.stderr)  # It needs carriage returns.
        self.live, self.drawn, self.width = is_terminal(self.stream), 0.0, 0

    def __enter__(self) -> StatusLine:
        return self

    def __exit__(self, *_: object) -> None:
        if self.width:
            print("\r" + " " * (self.width + 2), end="\r", file=self.stream, flush=True)

    def show(self, text: str) -> None:
        if self.live and time.monotonic() >= self.drawn + REDRAW_SECONDS:
            text = printable(text)[: max(shutil.get_terminal_size().columns - 3, 10)]
            print("\r" + text.ljust(self.width), end="", file=self.stream, flush=True)
            self.drawn, self.width = time.monotonic(), max(self.width, len(text))

    def bar(self, done: int, total: int, note: str = "") -> None:
        filled = BAR_WIDTH * done // max(total, 1)
        self.show(f"[{'#' * filled}{'.' * (BAR_WIDTH - filled)}] {done}/{total} {note}")
