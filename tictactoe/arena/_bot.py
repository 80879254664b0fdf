"""Our engine as a player."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

from .. import _checks as checks
from .._game import Game, base_copy
from .._search.engine_schedule import DEFAULT_SECONDS
from .._swap2 import rules as swap2_rules
from .._swap2.search import Swap2Search
from ..engine import Engine, warm_up
from ..player import Player


@dataclass(frozen=True, kw_only=True)
class Bot:
    """Our engine as a player that pickles. In a match it keeps its table through each game.

    With `nodes` and no `time`, its games depend on the match's seed alone. In a match it reads the
    `book` only in games that start from the empty board.

    >>> Bot(level=9, nodes=1000)(Board.from_string("XX./.O./..."))
    2
    """

    level: int = 10
    time: float | None = None
    nodes: int | None = None
    threads: int = 1
    memory_mb: int = 64
    seed: int | None = None
    book: bool = True

    def __post_init__(self) -> None:
        checks.limits(self.time, self.nodes, None, None)
        BotWithEngine(self, self.seed, self.book)

    def __str__(self) -> str:
        return "tictactoe" if self.level == checks.MAX_LEVEL else f"tictactoe level {self.level}"

    def __call__(self, board: Game) -> int:
        return BotWithEngine(self, self.seed, self.book)(board)

    def swap2(self, board: Game) -> Player | list[int]:
        """Return three balanced stones for an empty board, and the better side after 3 or 5 moves.

        >>> Bot(nodes=2000).swap2(Board.from_moves("h8 a1 i8", 15))
        Player.X
        """
        board = base_copy(board, "swap2")
        swap2_rules.check_due(board)
        return BotWithEngine(self, self.seed, self.book).swap2(board)

    @contextlib.contextmanager
    def for_game(self, board: Game, seed: int) -> Iterator[BotWithEngine]:
        """The player for one game of a match."""
        is_empty = board._empties() == board.rows * board.cols
        warm_up(board)
        yield BotWithEngine(self, seed + (self.seed or 0), self.book and is_empty)


class BotWithEngine:
    """A `Bot` with an engine of its own."""

    def __init__(self, bot: Bot, seed: int | None, book: bool) -> None:
        self.bot, self.seed = bot, seed
        self.engine = Engine(
            memory_mb=bot.memory_mb, threads=bot.threads, level=bot.level, seed=seed, book=book
        )

    def __call__(self, board: Game) -> int:
        return self.engine.move(board, time=self.bot.time, nodes=self.bot.nodes)

    def swap2(self, board: Game) -> Player | list[int]:
        bot, time = self.bot, self.bot.time
        if time is None and bot.nodes is None and bot.level == checks.MAX_LEVEL:
            time = DEFAULT_SECONDS
        return Swap2Search(
            time=time, nodes=bot.nodes, level=bot.level, seed=self.seed, memory_mb=bot.memory_mb
        ).decide(board)
