"""Our engine's answers to a manager's commands."""

from __future__ import annotations

import contextlib
import re
import threading
import time
from collections.abc import Callable, Iterator, Sequence

from .. import _checks as checks
from .._checks import show
from .._swap2 import rules as _swap2
from .._swap2.search import Swap2Search
from .._version import __version__
from ..board import Board
from ..engine import Engine, warm_up
from ..errors import TicTacToeError
from ..player import O, Player, X
from ._protocol import Refusal, first_word, read_numbers, write_points
from ._reports import Reporter
from ._settings import Settings

Stones = dict[int, bool]  # Cells in the order played; True for our own.
Handler = Callable[[str], str | None]  # From the rest of a command's line to its answer.
Search = Callable[[Board, float | None], int]  # From a position and the seconds to a move.

K = 5
SHORTEST_TARGET_SECONDS = 1e-6  # For a clock that has run out.

_LINE_OF_BLOCK = re.compile(r"[0-9,\s]+|DONE", re.IGNORECASE)


class Ended(Exception):
    """The manager has said END, or its lines have run out, so nothing more may be said."""


class Interruption:
    """The `stop` of our searches: END has arrived, or a request to stop is waiting in the queue.

    A request stops only the searches that were asked for before it. So it counts from when the
    reading thread has heard it until its turn has come.
    """

    def __init__(self) -> None:
        self.ended = threading.Event()
        self.stops_heard = self.stops_reached = 0

    def is_set(self) -> bool:
        return self.stops_heard > self.stops_reached or self.ended.is_set()


class Conversation:
    """Our engine's side of the protocol.

    The protocol knows only own stones and the opponent's. So the engine always plays X, except
    under renju, where the colours matter. `say` sends a line that is no answer, such as a report
    on a search. Those are sent unasked only if the manager `is_watching`.
    """

    def __init__(
        self,
        lines: Iterator[str],
        say: Callable[[str], object],
        level: int,
        *,
        book: bool = True,
        stop: Interruption | None = None,
        is_watching: bool = False,
    ) -> None:
        self.lines, self.say, self.level, self.book = lines, say, level, book
        self.stop, self.is_watching = stop, is_watching
        self.has_begun = False  # Whether the game's first move was ours, and not an opening's.
        self.settings = Settings()
        self.in_unknown_block = False
        self.empty: Board | None = None
        self.stones: Stones = {}
        self.side = X  # Whose our stones really are, while there are any.
        self.engine: tuple[tuple[int, int, bool, str], Engine] | None = None

    def answers(self) -> Iterator[str]:
        """The answer to each line that gets one, until the conversation is over."""
        handlers = self.handlers()
        with contextlib.suppress(Ended):
            for line in self.lines:
                if (answer := self.answer(line, handlers)) is not None:
                    yield answer

    def answer(self, line: str, handlers: dict[str, Handler]) -> str | None:
        """The answer to a line, if it gets one. Raises `Ended` when the conversation is over."""
        command, rest = first_word(line)
        if command == "END":
            raise Ended
        if self.in_unknown_block and _LINE_OF_BLOCK.fullmatch(line):
            self.in_unknown_block = command != "DONE"
            return None
        self.in_unknown_block = False
        handler = handlers.get(command)
        if handler is None:
            self.in_unknown_block = self.may_open_block(command)
            return f"UNKNOWN command {show(line.split()[0])}"
        try:
            return handler(rest)
        except (Refusal, TicTacToeError) as error:
            return f"ERROR {error}"

    def handlers(self) -> dict[str, Handler]:
        return {
            "START": self.start_square,
            "RECTSTART": lambda text: self.start(*read_numbers(text, 2)),
            "RESTART": lambda _: self.start(self.shape.cols, self.shape.rows),
            "BEGIN": lambda _: self.move(self.stones, self.side_with(self.stones)),
            "TURN": self.turn,
            "BOARD": self.board,
            "SWAP2BOARD": self.swap2,
            "TAKEBACK": self.take_back,
            "PLAY": self.play,
            "INFO": self.settings.take_info,
            "ABOUT": lambda _: f'name="tictactoe", version="{__version__}"',
        }

    def may_open_block(self, command: str) -> bool:
        """Whether an unknown command may go on until DONE. It is one command, with one answer."""
        return command.endswith("BOARD")

    @property
    def shape(self) -> Board:
        if self.empty is None:
            raise Refusal("there is no board yet: send START first")
        return self.empty

    def start_square(self, text: str) -> str:
        return self.start(*read_numbers(text, 1) * 2)

    def start(self, width: int, height: int) -> str:
        if min(width, height) < 1 or not K <= max(width, height) <= checks.MAX_SIDE:
            raise Refusal(f"a {width}x{height} board is not supported: sides go from 5 to 20")
        self.settings.reset_clock()
        self.empty, self.stones, self.engine = Board(height, width, K), {}, None
        self.has_begun = False
        for rule in checks.RULES:  # INFO rule may come later, when the clock is already running.
            warm_up(Board(checks.MAX_SIDE, k=K, rule=rule))
        return "OK"

    def cell_at(self, x: int, y: int) -> int:
        if not (0 <= x < self.shape.cols and 0 <= y < self.shape.rows):
            raise Refusal(f"{x},{y} is off the {self.shape.cols}x{self.shape.rows} board")
        return y * self.shape.cols + x

    def place(self, stones: Stones, x: int, y: int, own: bool) -> None:
        if self.cell_at(x, y) in stones:
            raise Refusal(f"{x},{y} is taken")
        stones[self.cell_at(x, y)] = own

    def side_with(self, stones: Stones) -> Player:
        """Our side when the game goes on to these stones."""
        return self.side if self.stones else side_to_move(stones)

    def turn(self, text: str) -> str:
        stones = dict(self.stones)
        x, y = read_numbers(text, 2)
        self.place(stones, x, y, own=False)
        return self.move(stones, self.side_with(stones))

    def play(self, text: str) -> str:
        """The manager chooses our move."""
        x, y = read_numbers(text, 2)
        side = self.side_with(self.stones)
        self.place(self.stones, x, y, own=True)
        self.side = side
        return f"{x},{y}"

    def lines_until_done(self) -> list[str]:
        block: list[str] = []
        for line in self.lines:
            if line.upper() == "DONE":
                return block
            if first_word(line)[0] == "END":
                break
            if len(block) <= checks.MAX_SIDE**2:
                block.append(line)
        raise Ended

    def board(self, _: str) -> str:
        stones = self.read_stones()
        return self.move(stones, side_to_move(stones))

    def read_stones(self) -> Stones:
        stones: Stones = {}
        for line in self.lines_until_done():
            x, y, field = read_numbers(line, 3)
            if field not in (1, 2):
                raise Refusal(f"a field is 1 (own) or 2 (the opponent's), not {field}")
            self.place(stones, x, y, own=field == 1)
        return stones

    def take_back(self, text: str) -> str:
        if self.stones.pop(self.cell_at(*read_numbers(text, 2)), None) is None:
            raise Refusal(f"there is no stone on {text}")
        return "OK"

    def current_engine(self) -> Engine:
        settings = self.settings
        wanted = (
            settings.table_mb(),
            settings.threads,
            self.book and self.has_begun,
            settings.rule(),
        )
        if self.engine is None or self.engine[0] != wanted:
            memory_mb, threads, book, _ = wanted
            engine = Engine(memory_mb=memory_mb, threads=threads, level=self.level, book=book)
            self.engine = wanted, engine
        return self.engine[1]

    @contextlib.contextmanager
    def thinking(self) -> Iterator[None]:
        started = time.perf_counter()
        self.settings.check()
        yield
        if self.stop is not None and self.stop.ended.is_set():
            raise Ended
        self.settings.spend(1000 * (time.perf_counter() - started))

    def move(self, stones: Stones, side: Player, search: Search | None = None) -> str:
        """Search, play the move and return it. A refusal leaves the board as it was."""
        with self.thinking():
            rule = self.settings.rule()
            board = position(self.shape, stones, side if rule == "renju" else X, rule)
            self.has_begun = self.has_begun or not stones
            cell = (search or self.search)(board, self.settings.seconds_for_move())
        self.stones, self.side = {**stones, cell: True}, side
        return self.points([cell])

    def search(self, board: Board, seconds: float | None) -> int:
        settings, engine = self.settings, self.current_engine()
        target, reporter = settings.target_seconds(), self.reporter()
        engine._listener = None if reporter is None else lambda result: reporter.hear([result])
        cell = engine.move(
            board,
            depth=settings.depth,
            time=seconds,
            nodes=settings.nodes,
            stop=self.stop,
            target_time=None if target is None else max(target, SHORTEST_TARGET_SECONDS),
        )
        if reporter is not None:
            reporter.finish()
        return cell

    def reporter(self) -> Reporter | None:
        """For one search, if the manager wants to hear of it."""
        if not self.settings.info.get("show_detail", self.is_watching):
            return None
        return Reporter(self.say_while_thinking, self.shape.cols)

    def say_while_thinking(self, line: str) -> None:
        if self.stop is None or not self.stop.ended.is_set():
            self.say(line)

    def swap2(self, _: str) -> str:
        """Answer SWAP2BOARD. BOARD should follow, but keep the stones in case TURN does."""
        lines = self.lines_until_done()
        with self.thinking():
            board = self.swap2_position(lines)
            side, cells = self.swap2_answer(board)
        played = [*board.moves, *cells]
        self.stones = {cell: (O if ply % 2 else X) is side for ply, cell in enumerate(played)}
        self.side, self.has_begun = side, False
        return self.points(cells) or "SWAP"

    def swap2_position(self, lines: list[str]) -> Board:
        if len(lines) not in (0, _swap2.OFFERED, _swap2.EXTENDED):
            raise Refusal("SWAP2BOARD takes no stones, three or five")
        stones: Stones = {}
        for line in lines:
            # Some managers add an owner, as in BOARD. The order alone gives the colours.
            x, y, *_ = read_numbers(line, 3 if line.count(",") == 2 else 2)
            self.place(stones, x, y, own=False)
        return self.opening(list(stones))

    def opening(self, cells: list[int]) -> Board:
        """The board on which a decision of Swap2 is due."""
        board = Board(self.shape.rows, self.shape.cols, K, rule=self.settings.rule())
        for cell in cells:
            board.push(cell)
        _swap2.check_due(board)
        return board

    def swap2_answer(self, board: Board) -> tuple[Player, list[int]]:
        """Our side, and the stones that we place. Taking O comes with a move, in the same time."""
        seconds = self.swap2_seconds()
        if board.moves and seconds is not None:
            seconds /= 2
        decision = self.swap2_decision(board, seconds)
        if isinstance(decision, list):
            return X, decision
        return decision, [self.search(board, seconds)] if decision is O else []

    def swap2_seconds(self) -> float | None:
        """Swap2's search uses all its time, so it gets the target and not the hard limit."""
        seconds, target = self.settings.seconds_for_move(), self.settings.target_seconds()
        return min(seconds, target) if seconds and target and target > 0 else seconds

    def swap2_decision(self, board: Board, seconds: float | None) -> Player | list[int]:
        self.engine = None  # Two tables at once could exceed max_memory.
        return Swap2Search(
            time=seconds,
            nodes=self.settings.nodes,
            level=self.level,
            memory_mb=self.settings.table_mb(),
            stop=self.stop,
        ).decide(board)

    def points(self, cells: list[int]) -> str:
        return write_points(cells, self.shape.cols)


def side_to_move(stones: Stones) -> Player:
    """Our side, if it is our turn. The counts decide, since not every manager keeps the order.

    Where no game leads to these counts, the first stone is X's.
    """
    lead = sum(-1 if own else 1 for own in stones.values())  # The opponent's.
    if lead in (0, 1):
        return O if lead else X
    return X if next(iter(stones.values())) else O


def position(empty: Board, stones: Stones, side: Player, rule: str) -> Board:
    """The board on which we are to move as `side`.

    The last stones are pushed as far as they alternate, for the search and the book. The manager
    is the judge, so a forbidden move that it has let stand becomes a set-up stone.
    """
    played, first = list(stones), len(stones)
    while first >= 2 and stones[played[first - 2]] and not stones[played[first - 1]]:
        first -= 2

    def set_up(cells: Sequence[int]) -> Board:
        grid = [[0] * empty.cols for _ in range(empty.rows)]
        for cell in cells:
            grid[cell // empty.cols][cell % empty.cols] = int(side if stones[cell] else -side)
        return Board.from_array(grid, empty.k, side, rule=rule)

    for start in (first, len(played)):
        with contextlib.suppress(TicTacToeError):
            board = set_up(played[:start])
            for cell in played[start:]:
                board.push(cell)
            if not board.is_over:
                return board
            if board.winner is None and board.forbidden_moves():
                raise Refusal("the game is drawn: only forbidden points are left")
    raise Refusal("the game is over")
