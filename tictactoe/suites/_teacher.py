"""Positions of a large board, with what the engine thinks of them."""

from __future__ import annotations

import dataclasses
import itertools
import random
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from .. import _checks as checks
from .._game import base_copy
from .._jobs.checkpoint import Checkpoint
from .._jobs.run import Run, partial_on_error
from .._kernel.alphabeta.search import WIN_SCORE
from .._search.random_moves import random_nearby_move
from ..board import Board
from ..engine import Engine
from ..errors import InvalidBoardError
from ..results import chance
from ._census import MAX_TOTAL_CELLS, Positions

if TYPE_CHECKING:
    from concurrent.futures import Executor

    import numpy as np
    from numpy.typing import NDArray

MAX_COUNT = 10_000_000
MAX_OPENING_PLIES = 8  # Random moves at the start of a game, which are not searched.
RANDOM_MOVE_RATE = 0.1  # Later ones show the student how mistakes are punished.
PATIENCE = 500  # The work ends after this many games in a row with no new position.
MAX_PENDING = 512  # Games on an executor.
MEMORY_MB = 16


@dataclasses.dataclass(frozen=True, eq=False)
class TeacherArrays(Positions):
    """One row for each position. None is finished, and no two are alike by symmetry.

    `grids` is (count, rows, cols), with X = 1 and O = -1. `move` and `score` are the engine's, for
    the side in `turn`, as in a `SearchResult`. Where `proven` is true, `value` is exactly +1, 0 or
    -1; elsewhere it is the score on that scale. Rows with the same `game` are much alike, so keep
    them on one side of a split. `forbidden` is `None` but under renju, where it is a (count, cells)
    mask of the empty cells that the side to move may not take.

    >>> arrays = teacher_arrays(Board.from_string("XOX/OXO/OX."), 1, seed=1)
    >>> arrays.move.tolist(), arrays.value.tolist(), arrays.proven.tolist()
    ([8], [1.0], [True])
    """

    grids: NDArray[np.int8]
    turn: NDArray[np.int8]
    move: NDArray[np.int64]
    score: NDArray[np.int16]
    value: NDArray[np.float32]
    proven: NDArray[np.bool_]
    game: NDArray[np.int64]
    forbidden: NDArray[np.bool_] | None = None

    def __post_init__(self) -> None:
        if self.forbidden is None:
            # The class's default serves, and `vars` has only arrays, which NumPy can save.
            object.__delattr__(self, "forbidden")

    def legal_mask(self) -> NDArray[np.bool_]:
        """Return (count, cells), true at each legal move, as `Batch` does."""
        count, rows, cols = self.grids.shape
        mask: NDArray[np.bool_] = self.grids.reshape(count, rows * cols) == 0
        return mask if self.forbidden is None else mask & ~self.forbidden


def teacher_arrays(
    board: Board,
    count: int,
    *,
    seed: int | None,
    nodes: int = 5_000,
    executor: Executor | None = None,
    checkpoint: checks.Path | None = None,
    progress: Callable[[int], object] | None = None,
) -> TeacherArrays:
    """Return `count` positions from the engine's games from `board`, each searched for `nodes`.

    The games open at random, and one later move in ten is random too. A larger `count` begins
    with the same rows. `progress` is called with the number of rows after each game.

    `checkpoint` is a file that keeps each finished game; the same call then goes on from there.
    Raises `ValueError` if the board has too few positions. That, like Ctrl-C or any other error,
    carries the rows so far as `partial`.

    >>> arrays = teacher_arrays(Board(15), 20, seed=1, nodes=500)
    >>> arrays.observe().shape, arrays.score.shape, arrays.move.shape
    ((20, 2, 15, 15), (20,), (20,))
    """
    start = base_copy(board, "teacher_arrays", checks.RULES)
    most = min(MAX_COUNT, MAX_TOTAL_CELLS // (start.rows * start.cols))
    count = checks.bounded(count, "count", 0, most)
    nodes = checks.node_limit(nodes)
    seed = None if seed is None else checks.integer(seed, "seed")
    checks.long_work(executor, progress)
    if start.is_over:
        raise InvalidBoardError("the game is over: there is no position to search")
    if count > 3 ** start._empties():
        raise ValueError(f"this board has fewer than {count:,} unfinished positions")
    table = Table(start, count)
    with Checkpoint(checkpoint, "teacher") as store:
        seed = store.seed(seed)
        store.begin({"board": start.to_string(), "nodes": nodes, "seed": seed})
        store.load(lambda _number, fields: _checked_game(start, TeacherGame(*fields)))
        tasks = ((number, (start, nodes, seed, number)) for number in itertools.count())
        pending = min(MAX_PENDING, count)
        with partial_on_error(table.arrays):
            run = Run(play_game, tasks, executor=executor, checkpoint=store, max_pending=pending)
            for _, game, is_new in run if count else ():
                table.add(game)
                if is_new and progress is not None:
                    progress(table.filled)
                if not table.wants_more():
                    break
            if table.filled < count:
                raise ValueError(f"only {table.filled:,} positions were found, not {count:,}")
    return table.arrays()


class TeacherGame(NamedTuple):
    """One game. A worker returns this, and a checkpoint stores it."""

    opening: list[int]
    # For each later position: the engine's move, its score, the proven value, the move played.
    steps: list[tuple[int, int, int | None, int]]


def play_game(start: Board, nodes: int, seed: int, number: int) -> TeacherGame:
    """Game number n depends on the seed and on n alone."""
    rng, board, game = random.Random(number << 64 | seed), start.copy(), TeacherGame([], [])
    for _ in range(rng.randint(0, min(MAX_OPENING_PLIES, start._empties() - 1))):
        move = random_nearby_move(board, rng)
        if not board._after(move).is_over:
            board.push(move)
            game.opening.append(move)
    engine = Engine(memory_mb=MEMORY_MB, seed=rng.getrandbits(62))
    while not board.is_over:
        result = engine.search(board, nodes=nodes)
        move = random_nearby_move(board, rng) if rng.random() < RANDOM_MOVE_RATE else result.move
        game.steps.append((result.move, result.score, result.value, move))
        board.push(move)
    return game


class Table:
    """The rows so far, from the games in their order."""

    def __init__(self, start: Board, count: int) -> None:
        import numpy as np

        self.start, self.filled, self.games = start, 0, 0
        self._idle_games = 0
        self._seen: set[int] = set()
        cells = start.rows * start.cols
        self._rows = TeacherArrays(
            grids=np.zeros((count, start.rows, start.cols), np.int8),
            turn=np.zeros(count, np.int8),
            move=np.zeros(count, np.int64),
            score=np.zeros(count, np.int16),
            value=np.zeros(count, np.float32),
            proven=np.zeros(count, np.bool_),
            game=np.zeros(count, np.int64),
            forbidden=np.zeros((count, cells), np.bool_) if start._rules.has_forbidden else None,
        )

    def wants_more(self) -> bool:
        return self.filled < len(self._rows) and self._idle_games < PATIENCE

    def add(self, game: TeacherGame) -> None:
        rows, before = self._rows, self.filled
        for board, move, score, value in _positions(self.start, game):
            if self.filled < len(rows) and (key := board.key(symmetric=True)) not in self._seen:
                self._seen.add(key)
                row = self.filled
                rows.grids[row], rows.turn[row] = board.to_numpy(), board.turn
                rows.move[row], rows.score[row], rows.game[row] = move, score, self.games
                rows.value[row] = _expected_value(score) if value is None else value
                rows.proven[row] = value is not None
                if rows.forbidden is not None:
                    rows.forbidden[row, board.forbidden_moves()] = True
                self.filled += 1
        self._idle_games = 0 if self.filled > before else self._idle_games + 1
        self.games += 1

    def arrays(self) -> TeacherArrays:
        return TeacherArrays(*(column[: self.filled] for column in vars(self._rows).values()))


def _positions(start: Board, game: TeacherGame) -> Iterator[tuple[Board, int, int, int | None]]:
    """Yield each searched position with its move, score and value."""
    board = start.copy()
    for move in game.opening:
        board.push(move)
    for move, score, value, played in game.steps:
        yield board, move, score, value
        board.push(played)
    if not board.is_over:
        raise ValueError("the game is not finished")


def _checked_game(start: Board, game: TeacherGame) -> TeacherGame:
    """Raises `ValueError` or `TypeError` if a game from a checkpoint makes no sense."""
    for board, move, score, value in _positions(start, game):
        checks.bounded(score, "score", -WIN_SCORE, WIN_SCORE)
        if not board.is_legal(checks.integer(move, "move")) or value not in (None, -1, 0, 1):
            raise ValueError("the engine cannot have said this")
    return game


def _expected_value(score: int) -> float:
    """The chance of winning less that of losing, if the score's odds are right."""
    return 2 * chance(score) - 1
