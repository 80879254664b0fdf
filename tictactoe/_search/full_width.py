"""The prover that can answer no as well as yes under the exact rule and renju."""

from __future__ import annotations

from .._kernel.base.outcome import Outcome
from .._kernel.fullwidth import defence
from .._kernel.fullwidth.search import FullWidthSearch
from ..board import Board
from ..player import X
from . import schedule
from .provers import ExactProver, Workspace


class DefenceProver:
    """Shows that O cannot win under renju, or gives up. It never shows that O can."""

    def __init__(self, board: Board, space: Workspace) -> None:
        game = board._snapshot()
        self._searches = [
            defence.DefenceSearch(game, space.table) for _ in range(space.threads.count)
        ]
        self.width, self.lines = self._searches[0].width, self._searches[0].lines
        self.move: int | None = None  # The move with which X holds, if X is to move.
        self._space = space

    def run(self, nodes: int) -> Outcome:
        outcome, search = self._space.threads.run(self._searches, nodes)
        self.move = search.move
        return outcome


class FullWidthProver:
    """Takes the place of an `ExactProver` under rules where an extra stone can harm its owner.

    Its search can prune little, so it takes turns with a far quicker one that can only answer no.
    For a defender who may take any cell, that is the exact search of a *relaxed* game, in which no
    rule hinders the attacker. For renju's X it is a `DefenceProver`.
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
        self._quick: ExactProver | DefenceProver | None = None
        if deadline is None and self.width > schedule.MIN_RELAXED_WIDTH:
            defender = board.turn.opponent if by_mover else board.turn
            if not (board._rules.has_forbidden and defender is X):
                self._quick = ExactProver(board, by_mover, space, relaxed=True)
            elif self.width <= defence.MAX_WIDTH:
                self._quick = DefenceProver(board, space)

    def run(self, nodes: int | None) -> Outcome:
        if self._quick is not None and nodes is not None:
            quick = self._quick
            share, nodes = schedule.full_width_nodes(nodes, quick.width, quick.lines)
            outcome = quick.run(share)
            if outcome is Outcome.DISPROVEN:
                self.move = quick.move
                return outcome
            if outcome is not Outcome.PAUSED:  # That says nothing about the true game.
                self._quick = None
        outcome, search = self._space.threads.run(self._searches, nodes)
        self.move = search.move
        return outcome
