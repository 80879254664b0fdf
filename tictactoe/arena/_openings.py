"""Finds short openings that favour neither side."""

from __future__ import annotations

import contextlib
import itertools
import random
from collections.abc import Callable, Generator, Iterator
from typing import TYPE_CHECKING, TypeVar

from .. import _checks as checks
from .._game import Game, base_copy
from .._jobs import long_work
from .._jobs.executors import in_order
from .._search.random_moves import random_nearby_move
from ..engine import Engine
from ..errors import InvalidBoardError

if TYPE_CHECKING:
    from concurrent.futures import Executor

BoardT = TypeVar("BoardT", bound=Game)

MAX_COUNT = 1_000_000
MAX_PLIES = 40
MAX_MARGIN = 10_000  # Far below any score that stands for a win.

SHORTEST, LONGEST = 3, 6  # The usual plies on a large board. A small one has fewer.
CELLS_PER_PLY = 12  # A board needs so many empty cells for each ply of its shortest openings.
MOST_LISTED = 200_000  # Where there are no more move sequences than this, none is missed.
DRAWS_PER_TASK = 16
TASKS_PER_ROUND = 256
PATIENCE = 200  # After so many tasks in a row with nothing new, the search gives up.

# Most random openings are so lopsided that a glance shows it. Each screen is a divisor of the
# nodes, and how far beyond the margin its score may lie.
SCREENS = ((64, 150), (8, 60))
SOLVABLE_CELLS = 20  # With so few empty cells the full search is a proof, which no screen may veto.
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
    `margin` of 0; 60 stands for odds of 57 to 43. Each has `plies` more moves than `board`: by
    default 3 to 6, or fewer on a small board. A larger `count` begins with the same openings.

    `progress` is called with the number so far. Raises `ValueError` if too few are found. That,
    like Ctrl-C, carries those that were as `partial`.

    >>> sorted(opening.to_string() for opening in openings(Board(), 3, seed=1))
    ['.../.X./...', '.X./.../...', 'X../.../...']
    """
    start = base_copy(board, "openings")
    count = checks.bounded(count, "count", 0, MAX_COUNT)
    lengths = _lengths(start, plies)
    judge = Judge(checks.node_limit(nodes), checks.bounded(margin, "margin", 0, MAX_MARGIN))
    seed = checks.seed(seed)
    checks.executor(executor)
    checks.callback(progress)
    if start.is_over:
        raise InvalidBoardError("the game is over: there is no opening to play")
    found: list[BoardT] = []
    with long_work.handing_back(found.copy):
        with contextlib.closing(_search(start, lengths, judge, seed, executor)) as finds:
            for opening in itertools.islice(finds, count):
                found.append(opening)
                if progress is not None:
                    progress(len(found))
        if len(found) < count:
            raise ValueError(_shortage(len(found), count, lengths))
    return found


class Judge:
    """The engine's verdict. It depends on the position alone, so any worker gives the same."""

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
        return True


def _room(board: Game) -> int:
    """At most how many moves there are at a turn."""
    return board.rows * board.cols if board._rules.slides else board._empties()


def _lengths(start: Game, plies: int | None) -> range:
    if plies is not None:
        plies = checks.bounded(plies, "plies", 1, MAX_PLIES)
        return range(plies, plies + 1)
    shortest = min(max(_room(start) // CELLS_PER_PLY, 1), SHORTEST)
    longest = min(max(_room(start) // 2, 1), LONGEST)
    return range(shortest, longest + 1)


def _search(
    start: BoardT, lengths: range, judge: Judge, seed: int, executor: Executor | None
) -> Generator[BoardT, None, None]:
    """First all openings of the lengths that have few, shortest first; then random ones."""
    seen = {start.key(symmetric=True)}

    def new_among(boards: list[BoardT]) -> Iterator[BoardT]:
        for board in boards:
            if (key := board.key(symmetric=True)) not in seen:
                seen.add(key)
                yield board

    listed = [plies for plies in lengths if _room(start) ** plies <= MOST_LISTED]
    rng = random.Random(seed)
    for plies in listed:
        boards = _every_opening(start, plies)
        rng.shuffle(boards)
        tasks = (([board],) for board in boards)
        with contextlib.closing(in_order(executor, judge.balanced_among, tasks)) as verdicts:
            for balanced in verdicts:
                yield from new_among(balanced)
    drawn, idle = lengths[len(listed) :], 0
    while drawn:
        draws = [(start, drawn, judge, rng.getrandbits(64)) for _ in range(TASKS_PER_ROUND)]
        with contextlib.closing(in_order(executor, draw_balanced, draws)) as verdicts:
            for balanced in verdicts:
                new = list(new_among(balanced))
                yield from new
                idle = 0 if new else idle + 1
                if idle == PATIENCE:
                    return


def _every_opening(start: BoardT, plies: int) -> list[BoardT]:
    boards = [start]
    for _ in range(plies):
        distinct: dict[int, BoardT] = {}
        for child in (board._after(move) for board in boards for move in board.legal_moves()):
            distinct.setdefault(child.key(symmetric=True), child)
        boards = list(distinct.values())
    return boards


def draw_balanced(start: BoardT, lengths: range, judge: Judge, seed: int) -> list[BoardT]:
    rng = random.Random(seed)
    boards = [start.copy() for _ in range(DRAWS_PER_TASK)]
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
