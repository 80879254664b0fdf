"""Our engine, as a manager sees it."""

from __future__ import annotations

import argparse
import io
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator

from .._run import checks
from .._run.checks import show
from .._version import __version__
from ..board import Board
from ..engine import Engine
from ..errors import TicTacToeError
from ..player import O, X

K = 5
MAX_LINE = 4096
DEFAULT_INFO = {
    "timeout_turn": 1000,
    "timeout_match": 0,
    "max_memory": 0,
    "rule": 0,
    "max_node": 0,
    "thread_num": 1,
}
MOVES_TO_COME = 16  # A move takes at most this share of the match's clock.
RESERVE_MS = 25  # Kept back for the pipes and a busy machine, with a tenth of the move's time.
MATCH_RESERVE_MS = 400  # Enough to fill the board at the least time a move.
LEAST_SECONDS = 0.0005
PROCESS_MB = 32  # What the process needs beside its tables.
TABLE_MB = 256

_NUMBERS = re.compile(r"-?[0-9]{1,18}(\s*,\s*-?[0-9]{1,18})*")


class Refusal(Exception):
    """The text of an ERROR answer."""


def read_numbers(text: str, count: int) -> list[int]:
    if not _NUMBERS.fullmatch(text.strip()) or text.count(",") != count - 1:
        raise Refusal(f"expected {count} number{'s' * (count > 1)}, not {show(text)}")
    return [int(number) for number in text.split(",")]


class Conversation:
    """The protocol knows only own stones and the opponent's, so here the engine is always X."""

    def __init__(self, lines: Iterator[str], level: int) -> None:
        self.lines, self.level = lines, level
        self.info = dict(DEFAULT_INFO)
        self.unreadable: dict[str, str] = {}
        self.time_left: float | None = None
        self.used_ms = 0.0
        self.empty: Board | None = None
        self.stones: dict[int, bool] = {}  # In the order played; True for our own.
        self.engine: tuple[tuple[int, int], Engine] | None = None

    def answer(self, command: str, rest: str) -> str | None:
        handlers: dict[str, Callable[[str], str | None]] = {
            "START": lambda text: self.start(*read_numbers(text, 1) * 2),
            "RECTSTART": lambda text: self.start(*read_numbers(text, 2)),
            "RESTART": lambda _: self.start(self.shape.cols, self.shape.rows),
            "BEGIN": lambda _: self.move(self.stones),
            "TURN": self.turn,
            "BOARD": self.board,
            "TAKEBACK": self.take_back,
            "INFO": self.take_info,
            "ABOUT": lambda _: f'name="tictactoe", version="{__version__}"',
        }
        if command.upper() not in handlers:
            return f"UNKNOWN command {show(command)}"
        try:
            return handlers[command.upper()](rest)
        except (Refusal, TicTacToeError) as error:
            return f"ERROR {error}"

    @property
    def shape(self) -> Board:
        if self.empty is None:
            raise Refusal("there is no board yet: send START first")
        return self.empty

    def start(self, width: int, height: int) -> str:
        if min(width, height) < 1 or not K <= max(width, height) <= checks.MAX_SIDE:
            raise Refusal(f"a {width}x{height} board is not supported: sides go from 5 to 20")
        self.empty, self.stones = Board(height, width, K), {}
        self.used_ms, self.engine = 0.0, None
        Engine().search(Board.from_moves([0], 15), nodes=1)  # Builds the tables, off the clock.
        return "OK"

    def take_info(self, text: str) -> None:
        """INFO gets no answer, so what is wrong with it is said at the next move."""
        key, value = [*text.split(None, 1), "", ""][:2]
        key = key.lower()
        if key in self.info or key == "time_left":
            try:
                (number,) = read_numbers(value, 1)
            except Refusal as refusal:
                self.unreadable[key] = f"INFO {key}: {refusal}"
                return
            self.unreadable.pop(key, None)
            if key == "time_left":
                self.time_left = number
            else:
                self.info[key] = number

    def cell_at(self, x: int, y: int) -> int:
        if not (0 <= x < self.shape.cols and 0 <= y < self.shape.rows):
            raise Refusal(f"{x},{y} is off the {self.shape.cols}x{self.shape.rows} board")
        return y * self.shape.cols + x

    def place(self, stones: dict[int, bool], x: int, y: int, own: bool) -> None:
        if self.cell_at(x, y) in stones:
            raise Refusal(f"{x},{y} is taken")
        stones[self.cell_at(x, y)] = own

    def turn(self, text: str) -> str:
        stones = dict(self.stones)
        x, y = read_numbers(text, 2)
        self.place(stones, x, y, own=False)
        return self.move(stones)

    def board(self, _: str) -> str | None:
        fields: list[str] = []
        for line in self.lines:
            if line.upper() == "DONE":
                break
            if line.upper() == "END":
                raise EOFError
            if len(fields) <= checks.MAX_SIDE**2:
                fields.append(line)
        else:
            raise EOFError
        stones: dict[int, bool] = {}
        for line in fields:
            x, y, field = read_numbers(line, 3)
            if field not in (1, 2):
                raise Refusal(f"a field is 1 (own) or 2 (the opponent's), not {field}")
            self.place(stones, x, y, own=field == 1)
        return self.move(stones)

    def take_back(self, text: str) -> str:
        if self.stones.pop(self.cell_at(*read_numbers(text, 2)), None) is None:
            raise Refusal(f"there is no stone on {text}")
        return "OK"

    def position(self, stones: dict[int, bool]) -> Board:
        """The last two stones are pushed if they alternate, since the search looks near them."""
        played = list(stones)
        recent = played[-2:] if [stones[cell] for cell in played[-2:]] == [True, False] else []
        grid = [[0] * self.shape.cols for _ in range(self.shape.rows)]
        for cell in played[: len(played) - len(recent)]:
            grid[cell // self.shape.cols][cell % self.shape.cols] = X if stones[cell] else O
        try:
            board = Board.from_array(grid, K, X)
            for cell in recent:
                board.push(cell)
        except TicTacToeError:
            raise Refusal("the game is over") from None
        return board

    def seconds_for_move(self) -> float:
        allowed = float(self.info["timeout_turn"])
        clock = self.time_left
        if clock is None and self.info["timeout_match"] > 0:
            clock = self.info["timeout_match"] - self.used_ms
        if clock is not None:
            allowed = min(allowed, (clock - MATCH_RESERVE_MS) / MOVES_TO_COME)
        return max((0.9 * allowed - min(RESERVE_MS, allowed / 2)) / 1000, LEAST_SECONDS)

    def current_engine(self) -> Engine:
        spare = (
            (self.info["max_memory"] >> 20) - PROCESS_MB if self.info["max_memory"] else TABLE_MB
        )
        if spare < -PROCESS_MB // 4:
            raise Refusal(f"max_memory is too small: {PROCESS_MB * 3 // 4} MB are needed")
        threads = min(max(self.info["thread_num"], 1), checks.MAX_THREADS)
        settings = min(max(spare, 1), TABLE_MB), threads
        if self.engine is None or self.engine[0] != settings:
            self.engine = settings, Engine(memory_mb=settings[0], threads=threads, level=self.level)
        return self.engine[1]

    def move(self, stones: dict[int, bool]) -> str:
        """A refusal leaves the board as it was."""
        started = time.perf_counter()
        for complaint in self.unreadable.values():
            self.unreadable = {}
            raise Refusal(complaint)
        if self.info["rule"] != 0:
            raise Refusal(f"rule {self.info['rule']} is not supported: only freestyle (0) is")
        board, nodes = self.position(stones), max(self.info["max_node"], 0) or None
        cell = self.current_engine()._move(board, self.seconds_for_move(), nodes)
        self.stones = {**stones, cell: True}
        spent = 1000 * (time.perf_counter() - started)
        self.used_ms += spent
        if self.time_left is not None:
            self.time_left -= spent
        return f"{cell % board.cols},{cell // board.cols}"


def serve(commands: Iterable[str], reply: Callable[[str], object], *, level: int = 10) -> None:
    """Answer a manager's lines until END or the last of them.

    >>> serve(["START 15", "BEGIN", "END"], print)
    OK
    7,7
    """
    lines = filter(None, (line.strip("\ufeff \t\r\n") for line in commands))
    game = Conversation(lines, checks.level(level))
    for line in lines:
        command, rest = [*line.split(None, 1), "", ""][:2]
        try:
            answer = None if command.upper() == "END" else game.answer(command, rest)
        except EOFError:
            return
        if command.upper() == "END":
            return
        if answer is not None:
            reply(answer.encode("ascii", "replace").decode())


def _short_lines(stream: io.TextIOWrapper) -> Iterator[str]:
    """The protocol lets an overlong line be cut."""
    while line := stream.readline(MAX_LINE):
        yield line
        while line and not line.endswith("\n"):
            line = stream.readline(MAX_LINE)


def main(argv: list[str] | None = None) -> int:
    """The script `pbrain-tictactoe`, which serves a manager on standard input and output.

    >>> import subprocess, sys
    >>> script = [sys.executable, "-c", "from tictactoe.gomocup import main; main([])"]
    >>> subprocess.run(script, input="START 15", capture_output=True, text=True).stdout.split()
    ['OK']
    """
    parser = argparse.ArgumentParser(
        prog="pbrain-tictactoe",
        description="A freestyle gomoku engine that speaks the Gomocup protocol on standard input.",
    )
    parser.add_argument("--level", type=int, choices=range(1, 11), default=10, metavar="1..10")
    level = parser.parse_args(argv).level
    stream = io.TextIOWrapper(sys.stdin.buffer, "utf-8", "replace")
    try:
        serve(_short_lines(stream), lambda answer: print(answer, flush=True), level=level)
    except BrokenPipeError:
        sys.stdout = None  # The manager has gone; there is nothing to flush at exit.
    except KeyboardInterrupt:
        return 130
    return 0
