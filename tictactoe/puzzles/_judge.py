"""Exact answers about wins within a number of moves, on which finding and marking puzzles rest."""

from __future__ import annotations

from .._kernel.base.limits import Limits
from .._kernel.base.outcome import Outcome
from .._kernel.base.table import TableMemory
from .._kernel.base.threads import SearchThreads
from .._kernel.tactics.heuristic import blunder_odds
from .._search.provers import DeadlineProver, ThreatProver, Workspace
from ..board import Board
from ..errors import LimitReached

TABLE_BYTES = 32 << 20
DEFENCE_WEIGHT = 3.0  # In the order of the defences: a block looks more natural than an attack.


class Judge:
    """For the side to move on `start`, the *winner*. Its methods raise `LimitReached`.

    Every count of moves is of the winner's own, with the last stone.
    """

    def __init__(self, start: Board, limits: Limits) -> None:
        self._winner, self._limits = start.turn, limits
        self._space = Workspace(SearchThreads(1, limits), TableMemory(TABLE_BYTES))

    def wins_within(self, board: Board, moves: int) -> bool:
        """Whether the winner wins in time against every defence, whoever is to move."""
        if board.is_over or moves == 0:
            return board.winner is self._winner
        return self._prove(board, moves)[0]

    def winning_move(self, board: Board, moves: int) -> int | None:
        """A move of the winner's that wins in time, if there is one."""
        if wins := board.winning_moves():
            return wins[0]
        is_won, move = self._prove(board, moves)
        return move if is_won else None

    def has_other_win(self, board: Board, move: int, moves: int) -> bool:
        """Whether any move but this one wins in time."""
        others = (other for other in likeliest_first(board, 0.0) if other != move)
        return any(self.wins_within(board._after(other), moves - 1) for other in others)

    def defence(self, board: Board, moves: int, preferred: int | None = None) -> int | None:
        """A reply after which `moves` are too few for the winner, if there is one."""
        if self.wins_within(board, moves):
            return None
        replies = [] if preferred is None else [preferred]
        replies += likeliest_first(board, DEFENCE_WEIGHT)
        return next(each for each in replies if not self.wins_within(board._after(each), moves))

    def longest_defence(self, board: Board, moves: int) -> int:
        """For a defender who is known to lose within `moves`."""
        replies = (self.defence(board, too_few) for too_few in reversed(range(moves)))
        return next(reply for reply in replies if reply is not None)

    def sees_threats_win(self, board: Board, nodes: int) -> bool:
        """Whether the threat search soon finds a win, of any length. False proves nothing."""
        return ThreatProver(board, True, self._space).run(nodes) is Outcome.PROVEN

    def _prove(self, board: Board, moves: int) -> tuple[bool, int | None]:
        prover = DeadlineProver(board, board.turn is self._winner, self._space, moves)
        outcome = prover.run(None)
        if outcome is Outcome.PAUSED:
            raise LimitReached(self._limits.nodes, self._limits.seconds)
        return outcome is Outcome.PROVEN, prover.move


def likeliest_first(board: Board, defence_weight: float) -> list[int]:
    """Every legal move, in the order in which they would occur to a person."""
    odds = blunder_odds(board._snapshot(), defence_weight)
    return sorted(board.legal_moves(), key=lambda move: -odds.get(move, 0.0))
