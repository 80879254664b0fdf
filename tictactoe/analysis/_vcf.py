"""The shortest win by continuous fours."""

from __future__ import annotations

from .. import _checks as checks
from .._checks import ProgressCallback, StopEvent
from .._game import Game, base_copy
from .._kernel.base.outcome import Outcome
from .._kernel.threats.fours import NEEDS, FourSearch
from .._search.resources import Resources
from .._search.value import any_move
from ..board import Board
from ..errors import LimitReached

MEMORY_MB = 256


def vcf(
    board: Game,
    *,
    time: float | None = None,
    nodes: int | None = None,
    stop: StopEvent | None = None,
    progress: ProgressCallback | None = None,
) -> tuple[int, ...] | None:
    """Return the mover's win by continuous fours, as the moves of both sides to the last stone.

    Each of the winner's moves but the last threatens to win at once. `None` proves that there is
    no such win. It is the shortest, unless a limit ends the search after a longer one was found.
    Raises `LimitReached` if a limit comes before any.

    >>> board = Board.from_moves("b2 b1 a1 c3")
    >>> " ".join(map(board.name, vcf(board))), vcf(Board())
    ('a2 c2 a3', None)
    """
    board = base_copy(board, "vcf")
    board._rules.require(NEEDS, "vcf")
    assert isinstance(board, Board)
    limits = checks.limits(time, nodes, stop, progress)
    if board.is_over:
        return None
    search = FourSearch(board._snapshot(), Resources("vcf", MEMORY_MB, 1).new_table())
    while (outcome := search.run(limits)) is Outcome.PROVEN and search.plies > 1:
        pass  # Each run looks for a shorter win than the last.
    if not search.plies:
        if outcome is Outcome.PAUSED:
            raise LimitReached(limits.nodes, limits.seconds)
        return None
    before = len(board.moves)
    for move in search.line:
        board.push(move)
    if not board.is_over:  # The last four has no defence.
        board.push(any_move(board))  # type: ignore[arg-type]
        board.push(board.winning_moves()[0])
    return board.moves[before:]
