"""Makes solved positions."""

from __future__ import annotations

import contextlib
import itertools
import random
from collections.abc import Callable, Generator, Iterator
from typing import TYPE_CHECKING

from .. import _checks as checks
from .._game import base_copy
from .._jobs import long_work
from .._jobs.executors import in_order
from ..board import Board
from ..errors import InvalidBoardError, LimitReached
from ..player import O
from . import _tsv
from ._balanced import BalancedGeneration
from ._case import Case, solve_case
from ._checkpoint import Checkpoint
from ._difficulty import levels_in

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_COUNT = 10_000_000
MAX_EMPTIES = 18
NODES = 300_000
TRIES = 12  # For one draw, until the choice of move matters.
PATIENCE = 300  # After so many draws with nothing new, what is left is listed in order.
FEW_POSITIONS = 100  # A board with fewer has them counted, to stop as soon as all are found.
DRAWS_PER_ROUND = 256


def generate(
    board: Board,
    count: int,
    *,
    seed: int | None,
    difficulty: str | None = None,
    executor: Executor | None = None,
    checkpoint: checks.Path | None = None,
    progress: Callable[[int], object] | None = None,
) -> list[Case]:
    """Return `count` solved, unfinished positions that play can reach from `board`.

    They are distinct up to symmetry, and in most the choice of move matters. With a `difficulty`,
    "easy", "medium", "hard" or "mixed" for all three, wins, draws and losses come in equal parts as
    far as the board has them. `checkpoint` is a suite file that keeps each finished case; the same
    call then goes on from there. Ctrl-C or an error carries the cases so far as `partial`.
    `progress` is called with the number of cases so far. Raises `ValueError` if there are too few.

    >>> [case.board.is_over for case in generate(Board(4), 3, seed=1)]
    [False, False, False]
    >>> sorted(case.value for case in generate(Board(7), 3, seed=1, difficulty="medium"))
    [-1, 0, 1]
    """
    board = base_copy(board, "generate", checks.RULES)
    count = checks.bounded(count, "count", 0, MAX_COUNT)
    if difficulty is not None:
        levels_in(difficulty)
    checks.executor(executor)
    checks.callback(progress)
    if board.is_over:
        raise InvalidBoardError("the game is over: there is no position to generate")
    if board._empties() < 20 and count > 3 ** board._empties():
        raise ValueError(f"this board has fewer than {count:,} unfinished positions")
    if checkpoint is not None:
        _tsv.check_count(count)
    kept = Checkpoint(board, seed, checkpoint, difficulty)
    with kept:
        generation = BalancedGeneration(kept, difficulty) if difficulty else Generation(kept)
        cases = generation.cases
        with long_work.handing_back(lambda: cases[:count]):
            with contextlib.closing(generation.gather(count, executor)) as finds:
                for _ in finds:
                    if progress is not None:
                        progress(len(cases))
            if len(cases) < count:
                raise ValueError(_too_few(len(cases), count, difficulty))
    return cases[:count]


def _too_few(found: int, count: int, difficulty: str | None) -> str:
    if found or difficulty is None:
        return f"only {found:,} {difficulty or 'such'} positions were found, not {count:,}"
    return (
        f"no {difficulty} position was found on this board: "
        "it is too small, or its games are decided too soon or not at all"
    )


class Generation:
    """The cases so far. Draw number n depends on the seed and on n alone.

    The checkpoint does not say how many draws its cases took, so that it is right wherever it is
    cut. They took at least one each. So the work goes on from that many, and passes once more over
    draws that brought nothing new.
    """

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.start, self.checkpoint = checkpoint.start, checkpoint
        self.cases = checkpoint.load()
        self.places = {_key(case.board): place for place, case in enumerate(self.cases)}
        if len(self.places) < len(self.cases):
            raise checkpoint.damaged("it has a position twice")
        self.draws = max(len(self.cases) - 1, 0)
        self.idle = 0  # Draws since the last one that brought a later case than any before.
        self.latest_place = -1
        self.drawn = self._cases_when_draws_ran_dry()
        checkpoint.begin(self.cases, self.drawn)

    def gather(self, count: int, executor: Executor | None) -> Generator[None, None, None]:
        """Find cases until there are `count` or no more, and yield after each step."""
        count = min(count, _count_if_few(self.start) or count)
        while len(self.cases) < count and self.drawn is None:
            yield from self._draw_a_round(count, executor)
        for board in _unfinished(self.start.copy(), set()) if len(self.cases) < count else ():
            if _key(board) not in self.places and (case := _solved(board)) is not None:
                self._place_of(case)
                yield
            if len(self.cases) == count:
                return

    def _draw_a_round(self, count: int, executor: Executor | None) -> Iterator[None]:
        size = min(DRAWS_PER_ROUND, count - len(self.cases) + 8)
        numbers = range(self.draws, self.draws + size)
        tasks = [(self.start, self.checkpoint.seed, number) for number in numbers]
        with contextlib.closing(in_order(executor, draw_case, tasks)) as draws:
            for case in draws:
                place = -1 if case is None else self._place_of(case)
                self.idle = 0 if place > self.latest_place else self.idle + 1
                self.latest_place = max(self.latest_place, place)
                self.draws += 1
                if self.idle == PATIENCE:
                    self.drawn = len(self.cases)
                    self.checkpoint.begin(self.cases, self.drawn)
                yield
                if len(self.cases) == count or self.drawn is not None:
                    return

    def _place_of(self, case: Case) -> int:
        """The case's index. A new one is added first."""
        key = _key(case.board)
        if key not in self.places:
            self.places[key] = len(self.cases)
            self.cases.append(case)
            self.checkpoint.add(case)
        return self.places[key]

    def _cases_when_draws_ran_dry(self) -> int | None:
        """`None` if they have not, or if the checkpoint has lost some of those cases."""
        drawn = self.checkpoint.drawn
        draws, idle = self.checkpoint.draws_in_format_1 or (0, 0)
        if draws > idle >= PATIENCE:
            last = draw_case(self.start, self.checkpoint.seed, draws - idle - 1)
            if last is not None and _key(last.board) in self.places:
                drawn = self.places[_key(last.board)] + 1
        return drawn if drawn is not None and drawn <= len(self.cases) else None


def _key(board: Board) -> int:
    return board.key(symmetric=True)


def _count_if_few(start: Board) -> int | None:
    """How many unfinished positions play can reach, or `None` if there are many."""
    seen, unexplored = {_key(start)}, [start.copy()]
    while unexplored:
        board = unexplored.pop()
        for move in board.legal_moves():
            board.push(move)
            if not board.is_over and _key(board) not in seen:
                seen.add(_key(board))
                unexplored.append(board.copy())
            board.pop()
            if len(seen) == FEW_POSITIONS:
                return None
    return len(seen)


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
        return solve_case(board, NODES)
    except LimitReached:
        return None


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
    board, cells = start.copy(), sorted(start.legal_moves() + start.forbidden_moves())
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
            if board.is_legal(cell):
                board.push(cell)
                if not board.is_over and not _is_block_forbidden(board):
                    break
                board.pop()
            if cell in board.winning_moves(board.turn.opponent):
                # Both sides would win there, or the block is barred, so that cell is never filled.
                for _ in range(min(rng.randrange(4), len(board.moves) - len(start.moves))):
                    board.pop()
                return board
        else:
            break
        del order[cell]
    return board


def _is_block_forbidden(board: Board) -> bool:
    return board._rules.has_fouls and not all(map(board.is_legal, board.winning_moves(O)))
