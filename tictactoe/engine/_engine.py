"""`Engine`, `best_move` and `warm_up`: they check their arguments and start the searches."""

from __future__ import annotations

import functools
import importlib
import random
from typing import TYPE_CHECKING, Any

from .. import _checks as checks
from .._checks import ProgressCallback, StopEvent
from .._game import Game, base_copy
from .._kernel.alphabeta.search import DECISIVE_SCORE, DEEPEST, NEEDS, WIN_SCORE, AlphaBetaSearch
from .._kernel.base.limits import Limits
from .._kernel.base.table import TableMemory
from .._kernel.base.threads import SearchThreads
from .._search import move_analysis
from .._search.driver import Driver, playable_copy, random_for
from .._search.engine_schedule import DEFAULT_SECONDS
from .._search.move_analysis import MAX_COUNT, Findings
from .._search.networks import weights_for
from .._search.resources import Resources
from .._search.time_manager import TimeManager
from ..results import SearchResult
from . import _small_games
from ._levels import LEVELS, play_at_level
from ._traps import set_trap

if TYPE_CHECKING:
    from collections.abc import Callable

    from ._book import Advice

RANDOM_LEVEL = 0
SEED_STEP = 0x9E3779B97F4A7C15  # From one move's seed to the next.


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
        # It hears the search's opinions, and at last the result of `move`.
        self._listener: Callable[[SearchResult], object] | None = None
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
            self._next_seed = checks.seed(self._seed)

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

        Weak levels are limited by work, and by no clock unless `time` is given. It returns early
        once the position is solved. Only a search that is limited by time, and by neither `nodes`
        nor `depth`, reads the book. Raises `IllegalMoveError` if the game is over.

        >>> Engine().search(Board.from_moves("h8 h7", 15), depth=4).depth
        4
        """
        limits = self._limits(time, nodes, depth, stop, progress)
        is_by_time = nodes is None and depth is None and (time is not None or stop is None)
        board, plies = playable_copy(board), _plies(depth)
        return self._think(board, limits, plies, needs_score=True, may_read_book=is_by_time)

    def move(
        self,
        board: Game,
        *,
        depth: int | None = None,
        time: float | None = None,
        nodes: int | None = None,
        stop: StopEvent | None = None,
        progress: ProgressCallback | None = None,
        target_time: float | None = None,
    ) -> int:
        """Return a move as `search` does, but no score, so a forced move comes back at once.

        It reads the book under any limit. `target_time` paces level 10 on a game's clock: a clear
        move takes less than that many seconds, and a doubtful one more. It is checked only between
        depths, so give `time` too, as the hard limit.

        >>> Engine().move(Board.from_string("XX./.O./..."))
        2
        """
        time_manager = (
            None if target_time is None else TimeManager(checks.seconds(target_time, "target_time"))
        )
        limits = self._limits(time, nodes, depth, stop, progress)
        result = self._think(
            playable_copy(board),
            limits,
            _plies(depth),
            needs_score=False,
            may_read_book=True,
            time_manager=time_manager,
        )
        if self._listener is not None:
            self._listener(result)
        return result.move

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

        The first is the move of `search`, and the others get what that leaves of the limits: an
        eighth or more, and on an open board half. The line of a proven win or loss runs to the
        last stone, against the longest defence that was found. The limits are those of `search`,
        but this is always at full strength, and never reads the book.

        >>> board = Board.from_string("X../.../..O")
        >>> [(each.value, len(each.line)) for each in Engine().analyse(board, nodes=50_000)]
        [(1, 5), (1, 5), (0, 7)]
        """
        found = self.examine(
            board, count, time=time, nodes=nodes, depth=depth, stop=stop, progress=progress
        )
        return found.moves[:count]

    def examine(
        self,
        board: Game,
        count: int | None = 3,
        *,
        time: float | None = None,
        nodes: int | None = None,
        depth: int | None = None,
        stop: StopEvent | None = None,
        progress: ProgressCallback | None = None,
    ) -> Findings:
        """Search as `analyse` does, and return all that was found, not just the `count` best moves.

        >>> found = Engine().examine(Board.from_string("X../.../..O"), 1, nodes=50_000)
        >>> found.value, found.plies[found.moves[0].move], len(found.moves)
        (1, 5, 7)
        """
        if time is None and nodes is None and depth is None and stop is None:
            time = DEFAULT_SECONDS
        count = MAX_COUNT if count is None else checks.bounded(count, "count", 1, MAX_COUNT)
        limits, plies = checks.limits(time, nodes, stop, progress), _plies(depth)
        board = playable_copy(board)
        with self._resources, SearchThreads(self._resources.threads, limits) as threads:
            return move_analysis.analyse(
                board, count, threads, self._scores, self._proofs, plies, seed=self._seed or 0
            )

    def _limits(
        self,
        time: float | None,
        nodes: int | None,
        depth: int | None,
        stop: StopEvent | None,
        progress: ProgressCallback | None,
    ) -> Limits:
        """Start the limits. A weak level gets no default clock: it must play alike under load."""
        is_unlimited = time is None and nodes is None and depth is None and stop is None
        if is_unlimited and self._level == checks.MAX_LEVEL:
            time = DEFAULT_SECONDS
        return checks.limits(time, nodes, stop, progress)

    def _candidates(self, board: Game) -> list[int]:
        """The moves of an unfinished game that the evaluation likes best, in that order."""
        if board._rules.slides:
            return board.legal_moves()
        threads, rng = SearchThreads(1, Limits()), random_for(board, self._take_seed())
        return Driver(board, threads, self._scores, rng).main.choices

    def _take_seed(self) -> int:
        seed, self._next_seed = self._next_seed, (self._next_seed + SEED_STEP) % 2**64
        return seed

    def _advice(self, board: Game, rng: random.Random) -> Advice | None:
        if not self._has_book or self._level < checks.MAX_LEVEL:
            return None
        from ._book import advice  # So that importing the package does not load it.

        return advice(board, rng)

    def _think(
        self,
        board: Game,
        limits: Limits,
        depth: int,
        *,
        needs_score: bool,
        may_read_book: bool,
        time_manager: TimeManager | None = None,
    ) -> SearchResult:
        """`board` is a `playable_copy`."""
        if _small_games.covers(board, self._level):
            with self._resources:
                return _small_games.play(board, self._level, self._take_seed(), limits, needs_score)
        if self._level == RANDOM_LEVEL:
            with self._resources:
                move = random_for(board, self._take_seed()).choice(board.legal_moves())
            return SearchResult(move, 0, None, (move,), 0, 0, limits.seconds)
        level = LEVELS.get(self._level)  # Full strength has no entry.
        count = self._resources.threads if level is None else 1
        with self._resources, SearchThreads(count, limits) as threads:
            rng = random_for(board, self._take_seed())
            if wins := board.winning_moves():
                move = rng.choice(wins)
                return SearchResult(move, WIN_SCORE - 1, 1, (move,), 1, 0, limits.seconds)
            advice = self._advice(board, rng) if may_read_book else None
            if advice is not None and advice.move is not None:
                line = (advice.move,)
                return SearchResult(advice.move, DECISIVE_SCORE, 1, line, 1, 0, limits.seconds)
            driver = Driver(
                board, threads, self._scores, rng, level.noise if level else 0, time_manager
            )
            driver.listener = self._listener
            if level is not None:
                return play_at_level(driver, level, depth, self._proofs)
            result = driver.play(
                self._proofs, depth, not needs_score, advice.threat_nodes if advice else 0
            )
            return set_trap(driver, result, self._proofs)


def _plies(depth: int | None) -> int:
    """Check a depth limit. DEEPEST stands for none."""
    if depth is None:
        return DEEPEST
    return min(checks.bounded(depth, "depth", 1, checks.MAX_DEPTH), DEEPEST - 1)


def best_move(
    board: Game,
    *,
    time: float | None = None,
    nodes: int | None = None,
    level: int = 10,
    seed: int | None = None,
    book: bool = True,
) -> int:
    """Return a legal move within the limits: a perfect one if it has proven the result by then.

    With neither `time` nor `nodes`, level 10 takes at most 0.1 s. Levels 1 to 9 are weaker, and
    limit their own work. Only `time` sets a clock beyond that. Level 0 moves at random. Equal moves
    are chosen among by `seed`. With `book`, level 10 plays X from the opening book. Raises
    `IllegalMoveError` if the game is over.

    >>> best_move(Board.from_string("XX./.O./..."))
    2
    """
    board, level = playable_copy(board), checks.level(level)
    if _small_games.covers(board, level):  # To make an engine would take longer than the move.
        checks.flag(book, "book")
        if time is not None or nodes is not None:
            checks.limits(time, nodes, None, None)
        return _small_games.choose(board, level, checks.seed(seed))[0]
    engine = Engine(level=level, seed=seed, book=book)
    limits = engine._limits(time, nodes, None, None, None)
    return engine._think(board, limits, DEEPEST, needs_score=False, may_read_book=True).move


def warm_up(board: Game) -> None:
    """Load the code, the networks and the tables that the first searches of this game would.

    Call it before a clock starts. It serves every `Engine` in the process, and boards of every size
    with the same rule and `k`. A second call costs almost nothing.

    >>> warm_up(Board(15, rule="renju"))
    """
    board = base_copy(board, "warm_up")
    _import_searches()
    if not board._rules.slides:
        board._rules.require(NEEDS, "the engine")
        # Setting a search up reads the networks and builds the tables of shapes, which are cached.
        if not board.is_over:
            AlphaBetaSearch(board._snapshot(), TableMemory(1 << 16), weights_for(board), 0)


@functools.cache
def _import_searches() -> None:
    """Import the modules that searches otherwise import on first use, to keep start-up short."""
    import pkgutil  # Only timed games need it.

    for name in ("tictactoe._kernel", "tictactoe._search", "tictactoe.engine"):
        for module in pkgutil.walk_packages(importlib.import_module(name).__path__, f"{name}."):
            importlib.import_module(module.name)


def _restore(
    memory_mb: int, threads: int, level: int, seed: int | None, book: bool = True
) -> Engine:
    """Stored pickles name this function. Those of the first release have no `book`."""
    return Engine(memory_mb=memory_mb, threads=threads, level=level, seed=seed, book=book)
