"""Good moves on a clock."""

from __future__ import annotations

import random
from typing import TYPE_CHECKING, Any, cast

from .._game import base_copy
from .._kernel.alphabeta.search import DEEPEST, WIN_SCORE
from .._kernel.base.limits import Limits
from .._kernel.enumerate.terni_solver import score_moves
from .._run import checks
from .._run.checks import MAX_LEVEL, ProgressCallback, StopEvent
from .._run.threads import Resources
from ..board import Board
from ..errors import IllegalMoveError
from ..results import SearchResult, merit, sign
from ..solver._proof import Tables
from ._driver import Driver
from ._levels import LEVELS, blur

if TYPE_CHECKING:
    from ..variants import Pente, TerniLapilli

DEFAULT_SECONDS = 0.1
MAX_DEPTH = 1000


class Engine:
    """Plays any board or variant, and keeps its table from move to move.

    A new or cleared engine with one thread, a `seed` and no time limit repeats exactly.

    >>> result = Engine().search(Board.from_string("X../.../..O"))
    >>> result.value, result.move in (2, 6)
    (1, True)
    """

    def __init__(
        self, *, memory_mb: int = 64, threads: int = 1, level: int = 10, seed: int | None = None
    ) -> None:
        self._resources = Resources(memory_mb, threads)
        self._level = checks.level(level)
        self._seed = None if seed is None else checks.seed(seed)
        self.clear()

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (
            self._resources.memory_mb,
            self._resources.asked_threads,
            self._level,
            self._seed,
        )

    def clear(self) -> None:
        """Forget everything, and start the random choices again from `seed`."""
        with self._resources.alone("Engine"):
            # Opinions and proofs have a table each, so that one is never taken for the other.
            self._table = self._resources.new_table(2)
            self._tables = Tables(
                self._resources.new_table(2), self._resources.threads, hints=self._table
            )
            self._rng = random.Random(self._seed)

    def search(
        self,
        board: Board | Pente | TerniLapilli,
        *,
        time: float | None = None,
        nodes: int | None = None,
        depth: int | None = None,
        stop: StopEvent | None = None,
        progress: ProgressCallback | None = None,
    ) -> SearchResult:
        """Return the best move found within the limits; with none given, within 0.1 s.

        It returns early once the position is solved. Raises `IllegalMoveError` if the game is over.
        """
        if time is None and nodes is None and depth is None and stop is None:
            time = DEFAULT_SECONDS
        limits = checks.limits(time, nodes, stop, progress)
        plies = DEEPEST
        if depth is not None:
            plies = min(checks.bounded(depth, "depth", 1, MAX_DEPTH), DEEPEST - 1)
        return self._think(board, limits, plies, hurry=False)

    def _move(
        self, board: Board | Pente | TerniLapilli, time: float | None, nodes: int | None
    ) -> int:
        time = DEFAULT_SECONDS if time is None and nodes is None else time
        return self._think(board, checks.limits(time, nodes, None, None), DEEPEST, hurry=True).move

    def _candidates(self, board: Board | Pente | TerniLapilli) -> list[int]:
        """The moves of an unfinished game that look best at a glance, in that order."""
        if board._rules.slides:
            return board.legal_moves()
        return Driver(cast("Board | Pente", board), Limits(), self._table, self._rng).main.choices

    def _think(
        self, board: Board | Pente | TerniLapilli, limits: Limits, depth: int, hurry: bool
    ) -> SearchResult:
        board = base_copy(board, "a search")
        if board.is_over:
            raise IllegalMoveError("there is no move to choose: the game is over")
        with self._resources.alone("Engine"):
            if wins := board.winning_moves():
                move = self._rng.choice(wins)
                return SearchResult(move, WIN_SCORE - 1, 1, (move,), 1, 0, limits.seconds)
            if board._rules.slides:
                return self._play_terni(cast("TerniLapilli", board), limits)
            board = cast("Board | Pente", board)
            if self._level < MAX_LEVEL:
                level = LEVELS[self._level]
                thought = Driver(board, limits, self._table, self._rng, noise=level.noise)
                return thought.play_at_level(level, depth)
            thought = Driver(board, limits, self._table, self._rng, self._resources.threads)
            if isinstance(board, Board):
                return thought.play_plain(board, self._tables, depth, hurry)
            return thought.play_pente(depth, hurry)

    def _play_terni(self, board: TerniLapilli, limits: Limits) -> SearchResult:
        positions, scores = score_moves(board._snapshot())
        perfect = self._level == MAX_LEVEL
        if not perfect:
            scores = blur(scores, self._level, self._rng)
        best = max(scores.values(), key=merit)
        move = self._rng.choice([move for move in scores if scores[move] == best])
        value = sign(best) if perfect else None
        nodes = min(positions, limits.nodes_left)
        return SearchResult(
            move,
            sign(best) * WIN_SCORE - best,
            value,
            (move,),
            max(abs(best), 1),
            nodes,
            limits.seconds,
        )


def best_move(
    board: Board | Pente | TerniLapilli,
    *,
    time: float | None = DEFAULT_SECONDS,
    nodes: int | None = None,
    level: int = 10,
    seed: int | None = None,
) -> int:
    """Return a legal move within `time` seconds: a perfect one if the position is solved by then.

    Equal moves are chosen among by `seed`. Levels 1 to 9 are weaker. For play that does not depend
    on the clock, give `nodes` and `time=None`. Raises `IllegalMoveError` if the game is over.

    >>> best_move(Board.from_string("XX./.O./..."))
    2
    """
    return Engine(level=level, seed=seed)._move(board, time, nodes)


def _restore(memory_mb: int, threads: int, level: int, seed: int | None) -> Engine:
    """Stored pickles name this function."""
    return Engine(memory_mb=memory_mb, threads=threads, level=level, seed=seed)
