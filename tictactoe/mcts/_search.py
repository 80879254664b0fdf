"""Checks the arguments of a search, runs its rounds, and gathers its result."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _checks as checks
from .._game import Game, base_copy
from .._kernel.game.snapshot import Snapshot
from .._kernel.mcts.search import Forest
from ..batch import Batch
from ..board import Board
from ..errors import InvalidBoardError
from ._evaluator import Evaluate, Evaluator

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

    >>> import numpy as np
    >>> def evaluate(planes, masks):
    ...     return masks, np.zeros(len(masks))
    >>> result = search([Board(), Board.from_moves("a1 b2 a2")], evaluate, simulations=100, seed=1)
    >>> result.visits.sum(axis=1).tolist(), Board().name(result.moves[1])
    ([100, 100], 'a3')
    """
    if evaluate is not None and not callable(evaluate):
        raise TypeError(f"evaluate must be callable, not {checks.show(evaluate)}")
    settings = (
        checks.bounded(simulations, "simulations", 1, MAX_SIMULATIONS),
        real(exploration, "exploration", 0, MAX_EXPLORATION),
        real(noise, "noise", 0, 1),
        0.0 if noise_alpha is None else real(noise_alpha, "noise_alpha", MIN_ALPHA, MAX_ALPHA),
        checks.flag(prove, "prove"),
        evaluate is None,
        checks.seed(seed),
        checks.bounded(memory_mb, "memory_mb", 1, checks.MAX_MEMORY_MB) << 20,
    )
    limits = checks.limits(time, nodes, stop, progress)
    first, snapshots = read_boards(boards)
    count, width = len(snapshots), 0 if first is None else len(first.legal_mask())
    forest = Forest(snapshots, *settings)
    if evaluate is None or first is None:
        while forest.growing and not limits.reached:
            forest.grow(limits)
    else:
        evaluator = Evaluator(evaluate, count, first.rows, first.cols, width)
        while forest.growing and not limits.reached:
            evaluator.run_round(forest, limits)
    visits, move_values = np.empty((count, width), np.int32), np.empty((count, width), np.float32)
    values, moves = np.empty(count, np.float32), np.empty(count, np.int64)
    proven = np.empty(count, bool)
    forest.report(visits, move_values, values, moves, proven)
    return Result(
        visits=visits,
        move_values=move_values,
        values=values,
        moves=moves,
        proven=proven,
        nodes=limits.nodes,
        seconds=limits.seconds,
    )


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
