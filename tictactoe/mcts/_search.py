"""Checks the arguments of a search, runs its rounds, and gathers its result."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _checks as checks
from .._game import Game, base_copy
from .._kernel.base.limits import Limits
from .._kernel.base.threads import SearchThreads
from .._kernel.game.snapshot import Snapshot
from .._kernel.mcts.search import Forest
from ..batch import Batch
from ..board import Board
from ..errors import InvalidBoardError
from ..results import as_dict
from ._evaluator import Evaluate, Evaluator

Arrays = dict[str, NDArray[Any]]  # Those of a `Result`, by name.

MAX_SIMULATIONS = 10**9
MAX_BOARDS = 10**6
MAX_SLIDING_BOARDS = 10**4  # Each has a table of 39 KB, to count repetitions.
MAX_TOTAL_CELLS = 5 * 10**7
MAX_EXPLORATION = 1000
MIN_ALPHA, MAX_ALPHA = 1e-6, 1e6


@dataclass(frozen=True, eq=False, kw_only=True)
class Result:
    """Arrays with a row for each board. Values run from -1 to 1, for the side to move.

    `visits` counts the simulations that began with each move, and `move_values` has what they made
    of it, or NaN. `values` is exact where `proven` is true, and elsewhere the mean of `move_values`
    by their visits. `moves` has the move to play: the most visited, unless a proof knows better.
    A finished game has no visits, and -1 for its move. `nodes` counts the simulations run in all.

    >>> from tictactoe import mcts
    >>> result = mcts.search(Board.from_string("XX./OO./..."), simulations=50)
    >>> result.moves.tolist(), result.values.tolist(), result.proven.tolist()
    ([2], [1.0], [True])
    """

    visits: NDArray[np.int32]
    move_values: NDArray[np.float32]
    values: NDArray[np.float32]
    moves: NDArray[np.int64]
    proven: NDArray[np.bool_]
    nodes: int
    seconds: float

    def to_dict(self) -> dict[str, Any]:
        """Return the fields in plain JSON types: lists for arrays, and `None` for NaN."""
        return as_dict(self)


def search(
    boards: Game | Iterable[Game] | Batch,
    evaluate: Evaluate | None = None,
    *,
    simulations: int,
    seed: int | None = None,
    exploration: float = 2.0,
    noise: float = 0.0,
    noise_alpha: float | None = None,
    prove: bool = True,
    memory_mb: int = 2048,
    threads: int = 1,
    time: float | None = None,
    nodes: int | None = None,
    stop: checks.StopEvent | None = None,
    progress: checks.ProgressCallback | None = None,
) -> Result:
    """Run `simulations` of PUCT from each of the boards, which are of one game and size.

    `evaluate(planes, masks)` gets at most one unfinished position from each tree, in arrays like
    those of `Batch.observe` and `Batch.legal_mask`. It returns `(priors, values)`: probabilities in
    the shape of `masks`, and for each position a value from -1 to 1 for the side to move. Without
    it the priors are equal, and a value is the result of one random playout.

    `exploration` is PUCT's constant. `noise` is the share of the root's priors that is drawn from a
    Dirichlet distribution; `noise_alpha` is by default 10 over the number of legal moves. Finished
    games get their exact values. With `prove`, so does whatever follows from them by minimax.

    `time`, `nodes` (the simulations of all the boards together) and `stop` end the search early,
    with the result so far. Raises `MemoryError` if the trees outgrow `memory_mb`.

    `threads` share out the boards, with the same result as one, and each calls `evaluate` for its
    own. With playouts and fewer boards than threads, each thread grows a tree for every board with
    its share of the simulations, and the results are added up.

    >>> import numpy as np
    >>> def evaluate(planes, masks):
    ...     return masks, np.zeros(len(masks))
    >>> result = search([Board(), Board.from_moves("a1 b2 a2")], evaluate, simulations=100, seed=1)
    >>> result.visits.sum(axis=1).tolist(), Board().name(result.moves[1])
    ([100, 100], 'a3')
    """
    if evaluate is not None and not callable(evaluate):
        raise TypeError(f"evaluate must be callable, not {checks.show(evaluate)}")
    simulations = checks.bounded(simulations, "simulations", 1, MAX_SIMULATIONS)
    settings = (
        real(exploration, "exploration", 0, MAX_EXPLORATION),
        real(noise, "noise", 0, 1),
        0.0 if noise_alpha is None else real(noise_alpha, "noise_alpha", MIN_ALPHA, MAX_ALPHA),
        checks.flag(prove, "prove"),
        evaluate is None,
        checks.seed(seed),
    )
    memory = checks.bounded(memory_mb, "memory_mb", 1, checks.MAX_MEMORY_MB) << 20
    threads, limits = checks.threads(threads), checks.limits(time, nodes, stop, progress)
    sample, snapshots = read_boards(boards)
    count = len(snapshots)
    shares_simulations = evaluate is None and 0 < count < threads
    threads = max(1, min(threads, simulations if shares_simulations else count))
    growers = []
    for thread in range(threads):
        if shares_simulations:
            first, own, wanted = thread * count, snapshots, (simulations + thread) // threads
        else:
            first, end = (count * each // threads for each in (thread, thread + 1))
            own, wanted = snapshots[first:end], simulations
        forest = Forest(own, wanted, *settings, memory // threads, first)
        growers.append(Grower(forest, len(own), sample, evaluate))
    with SearchThreads(threads, limits) as team:
        team.finish(growers)
    parts = [grower.report() for grower in growers]
    arrays = parts[0] if threads == 1 else (added if shares_simulations else joined)(parts)
    return Result(**arrays, nodes=limits.nodes, seconds=limits.seconds)


class Grower:
    """Grows the trees of one thread."""

    def __init__(
        self, forest: Forest, count: int, sample: Game | None, evaluate: Evaluate | None
    ) -> None:
        self.forest, self.evaluator = forest, None
        self.shape = count, 0 if sample is None else len(sample.legal_mask())
        if evaluate is not None and sample is not None:
            self.evaluator = Evaluator(evaluate, count, sample.rows, sample.cols, self.shape[1])

    def run(self, limits: Limits, thread: int = 0) -> None:
        while self.forest.growing and not (limits.reached or limits.is_slice_over):
            if self.evaluator is None:
                self.forest.grow(limits, thread)
            else:
                self.evaluator.run_round(self.forest, limits, thread)

    def report(self) -> Arrays:
        arrays: Arrays = {
            "visits": np.empty(self.shape, np.int32),
            "move_values": np.empty(self.shape, np.float32),
            "values": np.empty(self.shape[0], np.float32),
            "moves": np.empty(self.shape[0], np.int64),
            "proven": np.empty(self.shape[0], bool),
        }
        self.forest.report(*arrays.values())
        return arrays


def joined(parts: list[Arrays]) -> Arrays:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def added(parts: list[Arrays]) -> Arrays:
    """The result of several trees for each board. One that has a proof speaks for them all."""
    visits, move_values, values, moves, proven = (
        np.stack([part[name] for part in parts]) for name in parts[0]
    )
    boards, total = np.arange(visits.shape[1]), visits.sum(axis=0, dtype=np.int32)
    gains = (np.nan_to_num(move_values) * visits).sum(axis=0)
    # Each tree's own choice already avoids the moves that it has proven to lose.
    tree = np.where(proven, np.inf, total[boards, moves]).argmax(axis=0)
    is_proven = proven[tree, boards]
    with np.errstate(invalid="ignore"):  # A move without visits has NaN.
        means = gains / total
    mean = gains.sum(axis=1) / np.maximum(total.sum(axis=1), 1)
    for board in np.flatnonzero(is_proven & (moves[tree, boards] >= 0)):
        own, left = visits[tree[board], board], total[board].sum()
        total[board], means[board] = own, move_values[tree[board], board]
        total[board, moves[tree[board], board]] += left - own.sum()
    return {
        "visits": total,
        "move_values": means.astype(np.float32),
        "values": np.where(is_proven, values[tree, boards], mean).astype(np.float32),
        "moves": moves[tree, boards],
        "proven": is_proven,
    }


def real(value: Any, name: str, low: float, high: float) -> float:
    if isinstance(value, bool) or not isinstance(value, (int, float, np.integer, np.floating)):
        raise TypeError(f"{name} must be a number, not {checks.show(value)}")
    if not low <= value <= high:
        raise ValueError(f"{name} must be from {low:g} to {high:,.0f}, not {checks.show(value)}")
    return float(value)


def read_boards(boards: object) -> tuple[Game | None, list[Snapshot]]:
    """Return a sample board, which shows the game and size, and a copy of each position."""
    first: Game | None = None
    given: Iterable[Game]
    if isinstance(boards, Game):
        given = [boards]
    elif isinstance(boards, Batch):
        given = (Batch.__getitem__(boards, index) for index in range(Batch.__len__(boards)))
        if not Batch.__len__(boards):
            first = Board(boards.rows, boards.cols, boards.k, rule=boards.rule)
    elif isinstance(boards, Iterable) and not isinstance(boards, (str, bytes)):
        given = boards
    else:
        raise TypeError(
            f"mcts.search takes a board, a sequence of boards or a Batch, not {checks.show(boards)}"
        )
    snapshots: list[Snapshot] = []
    for index, each in enumerate(given):
        board = base_copy(each, "mcts.search")
        if first is None:
            first = board
        if board._rules is not first._rules:
            raise InvalidBoardError(
                f"the boards must have the same size and rules, but board {index} is "
                f"{describe(board)} and board 0 is {describe(first)}"
            )
        if index == max_boards(board):
            raise ValueError(f"mcts.search takes at most {index:,} boards of {describe(board)}")
        snapshots.append(board._snapshot())
    return first, snapshots


def max_boards(board: Game) -> int:
    if board._rules.slides:
        return MAX_SLIDING_BOARDS
    return min(MAX_BOARDS, MAX_TOTAL_CELLS // (board.rows * board.cols))


def describe(board: Game) -> str:
    named = {"k": board.k, **board._empty()._options()}
    options = "".join(f", {name}={value}" for name, value in named.items())
    title = "Board" if isinstance(board, Board) else board._rules.title
    return f"{title} ({board.rows}x{board.cols}{options})"
