"""Two provers that take turns on one question: can this side force a win?

The exact search can answer yes or no. The threat search can only answer yes, but finds much deeper
wins on an open board.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from .._kernel.base.outcome import Outcome
from .._kernel.base.table import TableMemory
from .._kernel.exact import narrow
from .._kernel.exact.line_game import LineGame
from .._run.threads import SearchThreads
from ..board import Board
from . import _schedule

if TYPE_CHECKING:
    from .._kernel.threats.dfpn import ThreatSearch


class Workspace(NamedTuple):
    """What all the provers of one call share."""

    threads: SearchThreads
    table: TableMemory
    hints: TableMemory | None = None  # An engine's table, which guides the threat search.


class ExactProver:
    """The exact search on every thread. With a `deadline`, the win may take only so many moves."""

    def __init__(
        self, board: Board, by_mover: bool, space: Workspace, deadline: int | None = None
    ) -> None:
        game = LineGame(board._snapshot(), by_mover, deadline, space.threads.count > 1)
        self.width, self.lines = game.width, game.lines
        self.move: int | None = None  # With which the mover succeeds, once that is known.
        search = narrow.ExactSearch
        if self.width > narrow.MAX_WIDTH:
            from .._kernel.exact.wide import ExactSearch as search  # Small boards never load it.
        self._threads = space.threads
        self._searches = [search(game, space.table) for _ in range(space.threads.count)]

    def run(self, nodes: int | None) -> Outcome:
        outcome, search = self._threads.run(self._searches, nodes)
        self.move = search.move
        return outcome


class ThreatProver:
    """The threat search on every thread. Many proofs do without it, so it is set up lazily."""

    def __init__(self, board: Board, by_mover: bool, space: Workspace) -> None:
        self.move: int | None = None
        self.has_given_up = False
        self._board, self._by_mover, self._space = board, by_mover, space
        self._searches: list[ThreatSearch] = []

    def run(self, nodes: int) -> Outcome:
        if self.has_given_up or not nodes:
            return Outcome.INCONCLUSIVE
        self._searches = self._searches or self._set_up()
        outcome = Outcome.INCONCLUSIVE
        if self._searches:
            outcome, search = self._space.threads.run(self._searches, nodes)
            self.move = search.move
        if outcome is Outcome.INCONCLUSIVE:
            self.has_given_up, self._searches = True, []
        return outcome

    def _set_up(self) -> list[ThreatSearch]:
        """A search for each thread, or none if the game lacks what they need."""
        from .._kernel.threats.dfpn import NEEDS, ThreatSearch
        from ._priors import priors_for

        threads, table, hints = self._space
        game, priors = self._board._snapshot(), priors_for(self._board.k)
        count = threads.count if self._board._rules.gives(NEEDS) else 0
        return [ThreatSearch(game, self._by_mover, table, priors, hints) for _ in range(count)]


class Portfolio:
    """Whether the side to move can force a win, or with `by_mover` false, the other side."""

    def __init__(self, board: Board, by_mover: bool, space: Workspace) -> None:
        self.move: int | None = None  # With which the mover succeeds, once that is known.
        self._exact = ExactProver(board, by_mover, space)
        self._threats = ThreatProver(board, by_mover, space)

    def run(self, nodes: int) -> Outcome:
        """Give each prover its part of the nodes. The outcome is PAUSED unless one answers."""
        turns = [self._run_exact, self._run_threats]
        if _schedule.threats_come_first(self._exact.width):
            turns.reverse()
        for turn in turns:
            outcome, self.move = turn(nodes)
            if outcome is Outcome.PROVEN or outcome is Outcome.DISPROVEN:
                return outcome
        return Outcome.PAUSED

    def _run_exact(self, nodes: int) -> tuple[Outcome, int | None]:
        exact, is_alone = self._exact, self._threats.has_given_up
        outcome = exact.run(_schedule.exact_nodes(nodes, exact.width, exact.lines, is_alone))
        return outcome, exact.move

    def _run_threats(self, nodes: int) -> tuple[Outcome, int | None]:
        outcome = self._threats.run(_schedule.threat_nodes(nodes, self._exact.width))
        return outcome, self._threats.move
