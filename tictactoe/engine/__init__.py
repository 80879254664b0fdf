"""Good moves on a clock.

This file has the API. `_driver` runs one move's search and proof, `_schedule` shares the work
between the two, and `_pace` ends it on a match's clock. `_levels` says how the weak levels err, and
`_terni` plays terni lapilli. `_book` finds a position in the opening book, and `_book_file` reads
that. `_analysis` scores several moves, and `_proven_play` gives the proven ones their lines.
"""

from __future__ import annotations

import random
from typing import TYPE_CHECKING, Any

from .. import _checks as checks
from .._checks import MAX_LEVEL as MAX_LEVEL
from .._checks import ProgressCallback, StopEvent
from .._game import Game, base_copy
from .._kernel.alphabeta.search import DECISIVE_SCORE, DEEPEST, NEEDS, WIN_SCORE
from .._kernel.base.limits import Limits
from .._search.resources import Resources
from .._search.threads import SearchThreads
from ..board import Board as Board
from ..errors import IllegalMoveError
from ..results import SearchResult
from . import _terni
from ._driver import Driver
from ._levels import LEVELS
from ._pace import Pace

if TYPE_CHECKING:
    from ._book import Advice
    from ._findings import Findings, Wanted

__all__ = ["Engine", "best_move"]

MAX_DEPTH = 1000
MAX_COUNT = 1_000_000


class _UsualTime(float):
    """A time that the caller did not choose. It limits level 10 alone; the others go by work."""


DEFAULT_SECONDS: float = _UsualTime(0.1)


class Engine:
    """Plays any board or variant, and keeps its table from move to move.

    A new or cleared engine with one thread, a `seed` and no time limit repeats exactly. With
    `book`, level 10 plays X from the opening book on the boards that have one.

    >>> result = Engine().search(Board.from_string("X../.../..O"))
    >>> result.value, result.move in (2, 6)
    (1, True)
    """

    def __init__(
        self,
        *,
        memory_mb: int = 64,
        threads: int = 1,
        level: int = 10,
        seed: int | None = None,
        book: bool = True,
    ) -> None:
        self._resources = Resources("Engine", memory_mb, threads)
        self._level = checks.level(level)
        self._seed = None if seed is None else checks.seed(seed)
        self._has_book = checks.flag(book, "book")
        self.clear()

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (
            self._resources.memory_mb,
            self._resources.asked_threads,
            self._level,
            self._seed,
            self._has_book,
        )

    def clear(self) -> None:
        """Forget everything, and start the random choices again from `seed`.

        >>> engine = Engine(seed=1)
        >>> first = engine.search(Board(9), nodes=1000).line
        >>> engine.clear()
        >>> engine.search(Board(9), nodes=1000).line == first
        True
        """
        with self._resources:
            # Opinions and proofs have a table each, so that one is never taken for the other.
            self._scores, self._proofs = self._resources.new_table(2), self._resources.new_table(2)
            self._rng = random.Random(self._seed)

    def search(
        self,
        board: Game,
        *,
        time: float | None = None,
        nodes: int | None = None,
        depth: int | None = None,
        stop: StopEvent | None = None,
        progress: ProgressCallback | None = None,
    ) -> SearchResult:
        """Return the best move found within the limits; with none given, within 0.1 s.

        Levels 1 to 9 are limited by work, and by no clock unless `time` is given. It returns early
        once the position is solved. Only a search that is limited by time, and by neither `nodes`
        nor `depth`, reads the book. Raises `IllegalMoveError` if the game is over.

        >>> Engine().search(Board.from_moves("h8 h7", 15), depth=4).depth
        4
        """
        return self._search(board, time, nodes, depth, stop, progress)[0]

    def _search(
        self,
        board: Game,
        time: float | None,
        nodes: int | None,
        depth: int | None,
        stop: StopEvent | None,
        progress: ProgressCallback | None,
    ) -> tuple[SearchResult, Limits]:
        """Also returns the running limits, so that the caller can use what is left of them."""
        if time is None and nodes is None and depth is None and stop is None:
            time = DEFAULT_SECONDS
        limits = checks.limits(self._clock(time), nodes, stop, progress)
        is_by_time = time is not None and nodes is None and depth is None
        result = self._think(board, limits, _plies(depth), hurry=False, may_read_book=is_by_time)
        return result, limits

    def analyse(
        self,
        board: Game,
        count: int | None = 3,
        *,
        time: float | None = None,
        nodes: int | None = None,
        depth: int | None = None,
        stop: StopEvent | None = None,
        progress: ProgressCallback | None = None,
    ) -> list[SearchResult]:
        """Return the `count` best moves, best first; with `count=None`, every legal move.

        The scores come from one search, and compare. The line of a proven win or loss runs to the
        last stone, against the longest defence that was found. The limits are those of `search`,
        but this is always at full strength, and never reads the book.

        >>> board = Board.from_string("X../.../..O")
        >>> [(each.value, len(each.line)) for each in Engine().analyse(board, nodes=50_000)]
        [(1, 5), (1, 5), (0, 7)]
        """
        if time is None and nodes is None and depth is None and stop is None:
            time = DEFAULT_SECONDS
        count = MAX_COUNT if count is None else checks.bounded(count, "count", 1, MAX_COUNT)
        limits = checks.limits(time, nodes, stop, progress)
        return self._analyse(board, count, limits, _plies(depth)).moves[:count]

    def _analyse(
        self,
        board: Game,
        count: int,
        limits: Limits,
        depth: int = DEEPEST,
        wanted: Wanted | None = None,
    ) -> Findings:
        from ._analysis import Analysis  # Playing never loads it.

        board = _unfinished_copy(board)
        with self._resources, SearchThreads(self._resources.threads, limits) as threads:
            if board._rules.slides:
                return _terni.analyse(board, limits)
            analysis = Analysis(board, count, threads, self._scores, self._proofs)
            if wanted is not None:
                analysis.include(wanted)
            return analysis.run(depth)

    def _move(
        self,
        board: Game,
        time: float | None,
        nodes: int | None,
        *,
        depth: int | None = None,
        stop: StopEvent | None = None,
        usual: float | None = None,
    ) -> int:
        """For the package's own players. It needs no score, so a forced move comes back at once.

        With `usual`, it starts no further depth after about so many seconds, or more if in doubt.
        """
        if time is None and nodes is None and depth is None and stop is None:
            time = DEFAULT_SECONDS
        # A manager may ask for any depth, so this is clamped where `search` would refuse it.
        plies = DEEPEST if depth is None else min(depth, DEEPEST - 1)
        limits = checks.limits(self._clock(time), nodes, stop, None)
        pace = None if usual is None else Pace(usual)
        return self._think(board, limits, plies, hurry=True, may_read_book=True, pace=pace).move

    def _clock(self, time: float | None) -> float | None:
        """A level must play as well under load, so only a time that was asked for can end it."""
        return None if isinstance(time, _UsualTime) and self._level in LEVELS else time

    def _candidates(self, board: Game) -> list[int]:
        """The moves of an unfinished game that look best at a glance, in that order."""
        if board._rules.slides:
            return board.legal_moves()
        return Driver(board, SearchThreads(1, Limits()), self._scores, self._rng).main.choices

    def _advice(self, board: Game) -> Advice | None:
        if not self._has_book or self._level in LEVELS:
            return None
        from ._book import advice  # So that importing the package does not load it.

        return advice(board, self._rng)

    def _think(
        self,
        board: Game,
        limits: Limits,
        depth: int,
        *,
        hurry: bool,
        may_read_book: bool,
        pace: Pace | None = None,
    ) -> SearchResult:
        board = _unfinished_copy(board)
        level = LEVELS.get(self._level)  # Full strength has no entry.
        count = self._resources.threads if level is None else 1
        with self._resources, SearchThreads(count, limits) as threads:
            if wins := board.winning_moves():
                move = self._rng.choice(wins)
                return SearchResult(move, WIN_SCORE - 1, 1, (move,), 1, 0, limits.seconds)
            if board._rules.slides:
                return _terni.play(board, level, limits, self._rng)
            advice = self._advice(board) if may_read_book else None
            if advice is not None and advice.move is not None:
                line = (advice.move,)
                return SearchResult(advice.move, DECISIVE_SCORE, 1, line, 1, 0, limits.seconds)
            driver = Driver(
                board, threads, self._scores, self._rng, level.noise if level else 0, pace
            )
            if level is not None:
                return driver.play_at_level(level, depth)
            return driver.play(self._proofs, depth, hurry, advice.threat_nodes if advice else 0)


def _plies(depth: int | None) -> int:
    """DEEPEST stands for no limit."""
    if depth is None:
        return DEEPEST
    return min(checks.bounded(depth, "depth", 1, MAX_DEPTH), DEEPEST - 1)


def _unfinished_copy(board: Game) -> Game:
    board = base_copy(board, "the engine")
    if not board._rules.slides:
        board._rules.require(NEEDS, "the engine")
    if board.is_over:
        raise IllegalMoveError("there is no move to choose: the game is over")
    return board


def best_move(
    board: Game,
    *,
    time: float | None = DEFAULT_SECONDS,
    nodes: int | None = None,
    level: int = 10,
    seed: int | None = None,
    book: bool = True,
) -> int:
    """Return a legal move within `time` seconds: a perfect one if it has proven the result by then.

    Equal moves are chosen among by `seed`. Levels 1 to 9 are weaker, and are limited by work alone
    unless `time` is given. For level 10 to be so too, give `nodes` and `time=None`. With `book`,
    level 10 plays X from the opening book. Raises `IllegalMoveError` if the game is over.

    >>> best_move(Board.from_string("XX./.O./..."))
    2
    """
    return Engine(level=level, seed=seed, book=book)._move(board, time, nodes)


def _restore(
    memory_mb: int, threads: int, level: int, seed: int | None, book: bool = True
) -> Engine:
    """Stored pickles name this function. Those of the first release have no `book`."""
    return Engine(memory_mb=memory_mb, threads=threads, level=level, seed=seed, book=book)
