"""Finds short openings that favour neither side."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, TypeVar

from .. import _checks as checks
from .._game import Game, base_copy
from .._jobs.run import Run, partial_on_error
from .._search.networks import is_trained
from .._search.random_moves import random_nearby_move
from .._search.value import can_prove, is_solvable
from ..engine import Engine
from ..errors import InvalidBoardError, LimitReached
from ..solver import Solver

if TYPE_CHECKING:
    from concurrent.futures import Executor

BoardT = TypeVar("BoardT", bound=Game)

MAX_PLIES = 40
MAX_MARGIN = 10_000  # Far below any score that stands for a win.

SHORTEST, LONGEST = 3, 6  # The usual plies on a large board. A small one has fewer.
CELLS_PER_PLY = 12  # The shortest openings have at most empty cells / CELLS_PER_PLY plies.
MAX_LISTED = 200_000  # Up to this many move sequences, all openings of a length are tried.
SAMPLES_PER_TASK = 16
MAX_PENDING = 256  # Tasks on an executor.
PATIENCE = 200  # The search gives up after this many tasks in a row with nothing new.

# Most random openings are so lopsided that a shallow search shows it. A screen (divisor, slack)
# searches nodes / divisor nodes, and rejects an opening if |score| > margin + slack.
SCREENS = ((64, 150), (8, 60))
SOLVABLE_CELLS = 20  # Up to this many empty cells the full search is a proof, so none is screened.
SECOND_LOOK_FACTOR = 16  # Times the nodes, for the solver. In Pente a deeper search gets half.
SECOND_LOOK_SLACK = 60
MEMORY_MB = 16


def openings(
    board: BoardT,
    count: int,
    *,
    seed: int | None,
    plies: int | None = None,
    nodes: int = 20_000,
    margin: int = 60,
    executor: Executor | None = None,
    progress: Callable[[int], object] | None = None,
) -> list[BoardT]:
    """Return `count` balanced positions a few moves on from `board`, distinct up to symmetry.

    Balanced means that a search of `nodes` nodes proves a draw, or scores the position within
    `margin` of 0; 60 stands for odds of 57 to 43. The solver must then find no win in it.
    Each has `plies` more moves than `board`: by default 3 to 6, or fewer on a small board. A larger
    `count` begins with the same openings.

    `progress` is called with the number so far. Raises `ValueError` if too few are found. That,
    like Ctrl-C, carries those that were as `partial`.

    >>> sorted(opening.to_string() for opening in openings(Board(), 3, seed=1))
    ['.../.X./...', '.X./.../...', 'X../.../...']
    """
    start = base_copy(board, "openings")
    count = checks.bounded(count, "count", 0, checks.MAX_OPENINGS)
    lengths = _lengths(start, plies)
    judge = Judge(checks.node_limit(nodes), checks.bounded(margin, "margin", 0, MAX_MARGIN))
    seed = checks.seed(seed)
    checks.executor(executor)
    checks.callback(progress)
    if start.is_over:
        raise InvalidBoardError("the game is over: there is no opening to play")
    found: list[BoardT] = []
    with partial_on_error(found.copy):
        for opening in itertools.islice(_search(start, lengths, judge, seed, executor), count):
            found.append(opening)
            if progress is not None:
                progress(len(found))
        if len(found) < count:
            raise ValueError(_shortage(len(found), count, lengths))
    return found


class Judge:
    """Decides whether an opening is balanced, from the position alone, so all workers agree."""

    def __init__(self, nodes: int, margin: int) -> None:
        self.nodes, self.margin = nodes, margin

    def balanced_among(self, boards: list[BoardT]) -> list[BoardT]:
        return [board for board in boards if not board.is_over and self._is_balanced(board)]

    def _is_balanced(self, board: Game) -> bool:
        screens = SCREENS if board._empties() > SOLVABLE_CELLS else ()
        for divisor, slack in (*screens, (1, 0)):
            engine = Engine(memory_mb=MEMORY_MB, seed=0)
            result = engine.search(board, nodes=max(self.nodes // divisor, 1))
            if result.value is not None:
                return result.value == 0
            if abs(result.score) > self.margin + slack:
                return False
        return self._survives_a_second_look(board)

    def _survives_a_second_look(self, board: Game) -> bool:
        """A network's opinion of an open board is seldom far out, but any other often is."""
        is_trusted = is_trained(board) and not is_solvable(board)
        nodes = self.nodes * (1 if is_trusted else SECOND_LOOK_FACTOR)
        if not can_prove(board):
            result = Engine(memory_mb=MEMORY_MB, seed=0).search(board, nodes=nodes // 2)
            return abs(result.score) <= self.margin + SECOND_LOOK_SLACK
        try:
            return Solver(memory_mb=MEMORY_MB).solve(board, nodes=nodes).value == 0
        except LimitReached:
            return True


def _max_moves(board: Game) -> int:
    """Return an upper bound on the number of legal moves at any turn."""
    return board.rows * board.cols if board._rules.slides else board._empties()


def _lengths(start: Game, plies: int | None) -> range:
    if plies is not None:
        plies = checks.bounded(plies, "plies", 1, MAX_PLIES)
        return range(plies, plies + 1)
    shortest = min(max(_max_moves(start) // CELLS_PER_PLY, 1), SHORTEST)
    longest = min(max(_max_moves(start) // 2, 1), LONGEST)
    return range(shortest, longest + 1)


def _search(
    start: BoardT, lengths: range, judge: Judge, seed: int, executor: Executor | None
) -> Iterator[BoardT]:
    """Yield balanced openings: all those of the lengths that can be listed, then random ones."""
    seen = {start.key(symmetric=True)}

    def new_among(boards: list[BoardT]) -> Iterator[BoardT]:
        for board in boards:
            if (key := board.key(symmetric=True)) not in seen:
                seen.add(key)
                yield board

    listed = [plies for plies in lengths if _max_moves(start) ** plies <= MAX_LISTED]
    rng = random.Random(seed)
    for plies in listed:
        boards = _every_opening(start, plies)
        rng.shuffle(boards)
        tasks = enumerate(([board],) for board in boards)
        for _, balanced, _ in Run(judge.balanced_among, tasks, executor=executor):
            yield from new_among(balanced)
    if not (sampled := lengths[len(listed) :]):
        return
    samples = ((task, (start, sampled, judge, rng.getrandbits(64))) for task in itertools.count())
    fruitless = 0
    for _, balanced, _ in Run(sample_balanced, samples, executor=executor, max_pending=MAX_PENDING):
        new = list(new_among(balanced))
        yield from new
        fruitless = 0 if new else fruitless + 1
        if fruitless == PATIENCE:
            return


def _every_opening(start: BoardT, plies: int) -> list[BoardT]:
    boards = [start]
    for _ in range(plies):
        distinct: dict[int, BoardT] = {}
        for child in (board._after(move) for board in boards for move in board.legal_moves()):
            distinct.setdefault(child.key(symmetric=True), child)
        boards = list(distinct.values())
    return boards


def sample_balanced(start: BoardT, lengths: range, judge: Judge, seed: int) -> list[BoardT]:
    rng = random.Random(seed)
    boards = [start.copy() for _ in range(SAMPLES_PER_TASK)]
    for board in boards:
        for _ in range(rng.choice(lengths)):
            if not board.is_over:
                board.push(random_nearby_move(board, rng))
    return judge.balanced_among(boards)


def _shortage(found: int, count: int, lengths: range) -> str:
    span = f"{lengths[0]} to {lengths[-1]}" if len(lengths) > 1 else str(lengths[0])
    kind = f"of {span} {'ply' if span == '1' else 'plies'}"
    if found == 0:
        return f"no balanced opening {kind} was found: each ends the game or favours one side"
    return f"only {found:,} of {count:,} balanced openings {kind} were found: ask for fewer"
