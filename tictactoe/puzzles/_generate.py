"""`generate` and `iterate`: they check their arguments, and hand the games out one by one."""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from .. import _checks as checks
from .. import records
from .._checks import StopEvent, show
from .._game import Game, base_copy
from .._jobs.run import Run, partial_on_error, worker_count
from .._kernel.base.limits import Limits
from .._notation.tables import count as counted
from ..board import Board
from ..errors import InvalidBoardError
from ..records import Record
from ._finder import in_game, in_new_game
from ._puzzle import Puzzle, checked_length

if TYPE_CHECKING:
    from concurrent.futures import Executor

Source = Game | Record | checks.Path | Iterable[Game | Record]

MAX_COUNT = 1_000_000
PATIENCE = 2_000  # A board has no more puzzles after so many games in a row with no new one.
GAMES_PER_WORKER = 4  # On an executor at one time.


def generate(
    source: Source,
    count: int,
    *,
    length: int,
    kind: str = "fours",
    seed: int | None = None,
    time: float | None = None,
    stop: StopEvent | None = None,
    executor: Executor | None = None,
    progress: Callable[[int], object] | None = None,
) -> list[Puzzle]:
    """Return `count` puzzles that are won in just `length` moves, by "fours" or by "threats".

    `source` is a board, from which games are played as `seed` decides; or games, as records, boards
    with their moves or a file's path, which are searched in order. The puzzles are distinct up to
    symmetry, and in each just one first move is proven to win that soon.

    There are fewer if the games run out, or if `time` or `stop` ends the call. A board with too few
    raises `ValueError`. That, like Ctrl-C, carries the puzzles so far as `partial`. `progress` is
    called with their number.

    >>> from tictactoe import puzzles
    >>> puzzle, = puzzles.generate(Board(15), 1, length=3, seed=1)
    >>> len(puzzle.solution), puzzle.attempt(puzzle.solution[::2]).is_solved
    (5, True)
    """
    count = checks.bounded(count, "count", 0, MAX_COUNT)
    checks.callback(progress)
    limits = checks.limits(time, None, stop, None)
    found = _search(source, length, kind, seed, executor, limits)
    puzzles: list[Puzzle] = []
    with partial_on_error(lambda: puzzles):
        for puzzle in itertools.islice(found, count):
            puzzles.append(puzzle)
            if progress is not None:
                progress(len(puzzles))
        if len(puzzles) < count and isinstance(source, Game) and not limits.reached:
            raise ValueError(
                f"games on this board gave {counted(len(puzzles), 'such puzzle')}, not {count:,}: "
                "ask for fewer, or for a shorter win"
            )
    return puzzles


def iterate(
    source: Source,
    *,
    length: int,
    kind: str = "fours",
    seed: int | None = None,
    time: float | None = None,
    stop: StopEvent | None = None,
    executor: Executor | None = None,
) -> Iterator[Puzzle]:
    """Yield the puzzles that `generate` returns, each as it is found, for as long as there are any.

    >>> next(iterate(Board(), length=2, seed=1)).length
    2
    """
    return _search(source, length, kind, seed, executor, checks.limits(time, None, stop, None))


def _search(
    source: Source,
    length: int,
    kind: str,
    seed: int | None,
    executor: Executor | None,
    limits: Limits,
) -> Iterator[Puzzle]:
    """Check the arguments now, and search when the first puzzle is asked for."""
    length, seed = checked_length(length, kind), checks.seed(seed)
    checks.executor(executor)

    def is_over() -> bool:
        limits.add_nodes(0)  # This polls `stop`.
        return limits.reached

    find: Callable[..., list[Puzzle]]
    calls: Iterable[tuple[Any, ...]]
    if isinstance(source, Game):
        start, find, patience = _start(source, length), in_new_game, PATIENCE
        calls = ((start, f"{seed} {number}", length, kind) for number in itertools.count())
    else:
        find, patience = in_game, None
        calls = ((_board_of(game), length, kind) for game in _games(source))
    pending = GAMES_PER_WORKER * worker_count(executor)
    run = Run(find, enumerate(calls), executor=executor, max_pending=pending, stop=is_over)
    return _distinct(run, patience)


def _distinct(run: Run[int, list[Puzzle]], patience: int | None) -> Iterator[Puzzle]:
    seen, last_fruitful = set(), -1
    for number, puzzles, _ in run:
        for puzzle in puzzles:
            board = puzzle.board
            if (key := (board._rules, board.key(symmetric=True))) not in seen:
                seen.add(key)
                last_fruitful = number
                yield puzzle
        if number - last_fruitful == patience:
            return


def _start(source: Game, length: int) -> Board:
    board = _board_of(source)
    if board.is_over:
        raise InvalidBoardError("the game is over: to search its moves, pass it in a list")
    if board._empties() < 2 * length:
        raise ValueError(f"this board has no room for a win in {counted(length, 'move')}")
    return board


def _games(source: Record | checks.Path | Iterable[Game | Record]) -> Iterable[Game | Record]:
    if isinstance(source, (str, os.PathLike)):
        return records.iterate(source, drop_illegal_end=True)
    if isinstance(source, Record):
        return [source]
    if not isinstance(source, Iterable):
        raise TypeError(f"source must be a board, games or a file's path, not {show(source)}")
    return source


def _board_of(game: Game | Record) -> Board:
    board = base_copy(game.board if isinstance(game, Record) else game, "a puzzle", checks.RULES)
    assert isinstance(board, Board)
    return board
