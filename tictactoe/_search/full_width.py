"""The prover that can answer no as well as yes under the exact rule and renju."""

from __future__ import annotations

from .._kernel.base.outcome import Outcome
from .._kernel.fullwidth.search import FullWidthSearch
from ..board import Board
from ..player import X
from . import schedule
from .provers import ExactProver, Workspace


class FullWidthProver:
    """Takes the place of an `ExactProver` under rules where an extra stone can harm its owner.

    Its search can prune little, so it takes turns with the exact search of a *relaxed* game, in
    which no rule hinders the attacker. A defence that holds there holds under the true rules.
    """

    def __init__(
        self, board: Board, by_mover: bool, space: Workspace, deadline: int | None = None
    ) -> None:
        game = board._snapshot()
        self._searches = [
            FullWidthSearch(game, by_mover, space.table, deadline)
            for _ in range(space.threads.count)
        ]
        # Most of its nodes are near the horizon, where few lines are left.
        self.width, self.lines = self._searches[0].width, schedule.LINES_PER_NODE
        self.move: int | None = None  # The move with which the side to move gets its way.
        self._space = space
        defender = board.turn.opponent if by_mover else board.turn
        is_defender_free = not (board._rules.has_forbidden and defender is X)
        self._relaxed: ExactProver | None = None
        if is_defender_free and deadline is None and self.width > schedule.MIN_RELAXED_WIDTH:
            self._relaxed = ExactProver(board, by_mover, space, relaxed=True)

    def run(self, nodes: int | None) -> Outcome:
        if self._relaxed is not None and nodes is not None:
            nodes -= nodes // 2
            relaxed = self._relaxed
            outcome = relaxed.run(schedule.exact_nodes(nodes, relaxed.width, relaxed.lines, True))
            if outcome is Outcome.DISPROVEN:
                self.move = relaxed.move
                return outcome
            if outcome is Outcome.PROVEN:  # That says nothing about the true game.
                self._relaxed = None
        outcome, search = self._space.threads.run(self._searches, nodes)
        self.move = search.move
        return outcome
