"""The provers take turns on one question: can this side force a win?"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from .._kernel.base.outcome import Outcome
from ..board import Board
from . import schedule
from .provers import Derived, ExactProver, ThreatProver, Workspace, complete_prover, is_positional

if TYPE_CHECKING:
    from .._kernel.base.limits import Limits
    from .._kernel.lemmas.steps import StepLog
    from .dispatch import Crew
    from .guided import GuidedProver
    from .scout import Scout


class Portfolio:
    """Whether the side to move can force a win, or with `by_mover` false, the other side.

    With a `crew` it also grows a tree of jobs, once an open board has resisted for a while.
    Where an extra stone can harm its owner, a scout takes the tree's place.
    """

    def __init__(
        self, board: Board, by_mover: bool, space: Workspace, crew: Callable[[], Crew] | None = None
    ) -> None:
        self.move: int | None = None  # With which the mover succeeds, once that is known.
        self._complete = complete_prover(board, by_mover, space)
        if crew is not None and not is_positional(board):
            space = space._replace(hints=space.table)
        self._threats = ThreatProver(board, by_mover, space)
        self.outcome = Outcome.PAUSED
        self._was_complete = True  # Whether it was the complete prover that answered.
        self._board, self._by_mover, self._space = board, by_mover, space
        self.crew = crew
        self._guided: GuidedProver | None = None
        self._scout: Scout | None = None

    def run(self, nodes: int) -> Outcome:
        """Give each prover its part of the nodes. The outcome is PAUSED unless one answers."""
        turns = [self._run_complete, self._run_threats]
        if schedule.threats_come_first(self._complete.width):
            turns.reverse()
        if self.crew is not None and schedule.is_time_to_guide(nodes, self._complete.width):
            outcome, nodes = self._run_guided(nodes, self.crew)
            if outcome is Outcome.PROVEN:
                self.outcome = outcome
                return outcome
        for turn in turns:
            outcome, self.move = turn(nodes)
            if outcome is Outcome.PROVEN or outcome is Outcome.DISPROVEN:
                self.outcome, self._was_complete = outcome, turn == self._run_complete
                return outcome
        return Outcome.PAUSED

    @property
    def looks_hopeless(self) -> bool:
        """Whether the engine has had a look, and sees no way to a win."""
        return self._guided is not None and not self._guided.is_promising

    def derive(self, limits: Limits, log: StepLog, table_bytes: int) -> Derived | None:
        """The lemma for the answer. Only for a portfolio without a `crew`."""
        if self._was_complete:
            assert isinstance(self._complete, ExactProver), "only a positional game has lemmas"
            return self._complete.derive(limits, log, table_bytes)
        return self._threats.derive(limits)

    def _run_complete(self, nodes: int) -> tuple[Outcome, int | None]:
        prover, is_alone = self._complete, self._threats.has_given_up
        outcome = prover.run(schedule.exact_nodes(nodes, prover.width, prover.lines, is_alone))
        return outcome, prover.move

    def _run_threats(self, nodes: int) -> tuple[Outcome, int | None]:
        outcome = self._threats.run(schedule.threat_nodes(nodes, self._complete.width))
        return outcome, self._threats.move

    def _run_guided(self, nodes: int, crew: Callable[[], Crew]) -> tuple[Outcome, int]:
        """Also returns the nodes that are left for the other provers."""
        is_loaded = self._guided is not None or self._scout is not None
        if not is_loaded and not schedule.may_load_guide(self._space.threads.limits.seconds_left):
            return Outcome.INCONCLUSIVE, nodes
        from .guided import LEMMA_NEEDS, GuidedProver

        if not is_positional(self._board):
            return Outcome.INCONCLUSIVE, nodes - self._run_scout(nodes // schedule.SCOUT_SHARE)
        if not self._board._rules.gives(LEMMA_NEEDS):  # Only a game on trial comes here.
            return Outcome.INCONCLUSIVE, nodes
        self._guided = self._guided or GuidedProver(
            self._board, self._by_mover, self._space.threads.limits, crew()
        )
        share = schedule.guided_nodes(nodes, self._guided.is_promising)
        outcome = self._guided.run(share)
        self.move = self._guided.move
        return outcome, nodes - share

    def _run_scout(self, nodes: int) -> int:
        from .scout import Scout

        self._scout = self._scout or Scout(self._board, self._space)
        spent = self._scout.run(nodes)
        if self._by_mover and (move := self._scout.winning_move) is not None:
            self._threats.suggest(move)
        return spent
