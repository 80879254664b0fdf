"""Guides the threat search under rules whose lemmas cannot serve a tree of jobs."""

from __future__ import annotations

from .._kernel.alphabeta.search import DECISIVE_SCORE, AlphaBetaSearch
from ..board import Board
from .networks import weights_for
from .provers import Workspace


class Scout:
    """The engine's search, which leaves its winning moves in the provers' table as hints.

    Its keys differ from theirs, so an opinion is never taken for a proof.
    """

    def __init__(self, board: Board, space: Workspace) -> None:
        game, weights = board._snapshot(), weights_for(board)
        self._search = AlphaBetaSearch(game, space.table, weights, 0, any_win=True)
        self._limits = space.threads.limits

    @property
    def winning_move(self) -> int | None:
        """The move with which it believes that the side to move wins."""
        return self._search.line[0] if self._search.score >= DECISIVE_SCORE else None

    def run(self, nodes: int) -> int:
        """Search on, unless the game looks decided already. Returns the nodes that it took."""
        before = self._limits.nodes
        if abs(self._search.score) < DECISIVE_SCORE:
            self._limits.begin_slice(nodes)
            self._search.run(self._limits)
        return self._limits.nodes - before
