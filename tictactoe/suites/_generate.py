"""Makes solved positions."""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import os
import random
import re
import time
from collections.abc import Callable, Generator, Iterator
from typing import TYPE_CHECKING

from .._game import base_copy
from .._run import checks
from .._run.executors import in_order
from .._text import files, output
from ..board import Board
from ..errors import InvalidBoardError, LimitReached, RecordError
from ..solver import solve_moves
from . import _tsv
from ._case import Case, from_scores

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_COUNT = 10_000_000
MAX_EMPTIES = 18
NODES = 300_000
TRIES = 12  # For one draw, until the choice of move matters.
PATIENCE = 300  # After so many draws with nothing new, what is left is listed in order.
SAVE_SECONDS = 5.0
DRAWS_PER_ROUND = 256


def generate(
    board: Board,
    count: int,
    *,
    seed: int | None,
    executor: Executor | None = None,
    checkpoint: files.Path | None = None,
    progress: Callable[[int], object] | None = None,
) -> list[Case]:
    """Return `count` solved, unfinished positions that play can reach from `board`.

    They are distinct up to symmetry, and in most the choice of move matters. `checkpoint` is a
    suite file that keeps what is finished, even on Ctrl-C; the same call then goes on from there.
    `progress` is called with the number of cases so far. Raises `ValueError` if there are too few.

    >>> [case.board.is_over for case in generate(Board(4), 3, seed=1)]
    [False, False, False]
    """
    board = base_copy(board, "generate", "freestyle")
    count, bits = checks.bounded(count, "count", 0, MAX_COUNT), checks.seed(seed)
    checks.executor(executor)
    checks.callback(progress)
    if board.is_over:
        raise InvalidBoardError("the game is over: there is no position to generate")
    if board._empties() < 20 and count > 3 ** board._empties():
        raise ValueError(f"this board has fewer than {count:,} unfinished positions")
    generation = Generation(board, bits, checkpoint)
    try:
        with contextlib.closing(generation.gather(count, executor)) as finds:
            for _ in finds:
                if time.monotonic() >= generation.due:
                    generation.save()
                if progress is not None:
                    progress(len(generation.cases))
    except KeyboardInterrupt as interrupt:
        interrupt.partial = list(generation.cases.values())  # type: ignore[attr-defined]
        raise
    finally:
        generation.save()
    if len(generation.cases) < count:
        raise ValueError(f"only {len(generation.cases):,} such positions were found, not {count:,}")
    return list(generation.cases.values())[:count]


class Generation:
    """The cases so far. Draw number n depends on the seed and on n alone."""

    def __init__(self, start: Board, seed: int, path: files.Path | None) -> None:
        self.start, self.seed, self.path = start, seed, path
        self.cases: dict[int, Case] = {}
        self.draws = self.idle = 0
        self.job = hashlib.sha256(f"{start.to_string()} {seed}".encode()).hexdigest()[:16]
        self.due = 0.0
        if path is not None and os.path.exists(files.name_of(path)) and os.path.getsize(path):
            title = re.match(rf"# generate {self.job} ([0-9]+) ([0-9]+)\s", files.read_text(path))
            if title is None:
                raise RecordError(
                    "this is no checkpoint of that board and seed", os.fspath(path), 1
                )
            self.cases = {case.board.key(symmetric=True): case for case in _tsv.read(path)}
            self.draws, self.idle = int(title[1]), int(title[2])
        self.save()

    def save(self) -> None:
        if self.path is not None:
            started, title = time.monotonic(), f"# generate {self.job} {self.draws} {self.idle}\n"
            output.write_whole(self.path, (title + _tsv.to_text(self.cases.values())).encode())
            # A long file is saved less often.
            self.due = started + SAVE_SECONDS + 10 * (time.monotonic() - started)

    def add(self, case: Case | None) -> bool:
        new = case is not None and case.board.key(symmetric=True) not in self.cases
        if case is not None and new:
            self.cases[case.board.key(symmetric=True)] = case
        return new

    def gather(self, count: int, executor: Executor | None) -> Generator[None, None, None]:
        while len(self.cases) < count and self.idle < PATIENCE:
            size = min(DRAWS_PER_ROUND, count - len(self.cases) + 8)
            tasks = [(self.start, self.seed, n) for n in range(self.draws, self.draws + size)]
            for case in in_order(executor, draw_case, tasks):
                self.idle = 0 if self.add(case) else self.idle + 1
                self.draws += 1
                yield
                if len(self.cases) == count or self.idle == PATIENCE:
                    break
        for board in _unfinished(self.start.copy(), set()) if len(self.cases) < count else ():
            if board.key(symmetric=True) not in self.cases and self.add(_solved(board)):
                yield
            if len(self.cases) == count:
                return


def _unfinished(board: Board, seen: set[int]) -> Iterator[Board]:
    if not board.is_over and board.key(symmetric=True) not in seen:
        seen.add(board.key(symmetric=True))
        for move in board.legal_moves():
            board.push(move)
            yield from _unfinished(board, seen)
            board.pop()
        yield board


def _solved(board: Board) -> Case | None:
    try:
        results = solve_moves(board, distance=True, nodes=NODES)
    except LimitReached:
        return None
    scores = {move: result.value * (result.plies or 0) for move, result in results.items()}
    return from_scores(Board.from_string(board.to_string()), scores)


def _interest(case: Case | None) -> int:
    """2 if a move can go wrong in a way that takes thought, 1 if only by an oversight."""
    if case is None or len(case.best_moves) == len(case.moves):
        return -1 if case is None else 0
    return (
        1 if case.board.winning_moves() or case.board.winning_moves(case.board.turn.opponent) else 2
    )


def draw_case(start: Board, seed: int, number: int) -> Case | None:
    rng = random.Random(number << 64 | seed)
    wanted = rng.choices([2, 1, 0], [85, 12, 3])[0]
    best = None
    for _ in range(TRIES):
        best = max(best, _solved(_random_position(start, rng)), key=_interest)
        if _interest(best) >= wanted:
            break
    return best


def _random_position(start: Board, rng: random.Random) -> Board:
    """Fill the board without a line, leaving a patch open so that some lines are still alive."""
    board, cells = start.copy(), start.legal_moves()
    most = min(len(cells), MAX_EMPTIES)
    empties = rng.randint(max(1, most // 3), most)
    row, col = board.coords(rng.choice(cells))
    cells.sort(
        key=lambda cell: (
            abs(cell // board.cols - row) + abs(cell % board.cols - col) + 6 * rng.random()
        )
    )
    rest = cells[empties:]
    rng.shuffle(rest)
    order = dict.fromkeys([*rest, *cells[:empties][::-1]])
    while len(order) > empties:
        for cell in itertools.chain(board.winning_moves(board.turn.opponent), order):
            board.push(cell)
            if not board.is_over:
                break
            board.pop()
            if cell in board.winning_moves(board.turn.opponent):
                # Both sides would win there, so that cell can never be filled.
                for _ in range(min(rng.randrange(4), len(board.moves) - len(start.moves))):
                    board.pop()
                return board
        else:
            break
        del order[cell]
    return board
