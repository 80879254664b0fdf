"""The kernel's two provers, each on every thread, for one question: can this side force a win?

The exact search can answer yes or no. The threat search can only answer yes, but finds much deeper
wins on an open board. Either can turn its answer into a lemma.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from .._game import Game
from .._kernel.base.limits import Limits
from .._kernel.base.outcome import Outcome
from .._kernel.base.table import TableMemory
from .._kernel.exact import narrow
from .._kernel.exact.line_game import NEEDS as POSITIONAL
from .._kernel.exact.line_game import LineGame
from ..board import Board
from .threads import SearchThreads

if TYPE_CHECKING:
    from .._kernel.lemmas.lemma import Lemma
    from .._kernel.lemmas.library import LemmaLibrary
    from .._kernel.lemmas.steps import StepLog
    from .._kernel.threats.dfpn import ThreatSearch
    from .full_width import FullWidthProver

LIBRARY_BYTES = 6 << 20  # For all the threads of one threat search.


class Workspace(NamedTuple):
    """What all the provers of one call share."""

    threads: SearchThreads
    table: TableMemory
    hints: TableMemory | None = None  # An engine's table, which guides the threat search.
    library: LemmaLibrary | None = None  # For the first thread. Its log takes the lemmas' steps.


class Derived(NamedTuple):
    """A lemma for whoever gets their way, and its step in the log, if one is kept."""

    lemma: Lemma
    step: int
    # With which the mover succeeds, if the mover does and it matters. The lemma may use another.
    move: int | None


class ExactProver:
    """With a `deadline`, the win may take only so many moves. `LineGame` explains `relaxed`."""

    def __init__(
        self,
        board: Board,
        by_mover: bool,
        space: Workspace,
        deadline: int | None = None,
        *,
        relaxed: bool = False,
    ) -> None:
        game = LineGame(board._snapshot(), by_mover, deadline, space.threads.count > 1, relaxed)
        self.width, self.lines = game.width, game.lines
        self.move: int | None = None  # With which the mover succeeds, once that is known.
        search = narrow.ExactSearch
        if self.width > narrow.MAX_WIDTH:
            from .._kernel.exact.wide import ExactSearch as search  # Small boards never load it.
        self._board, self._by_mover, self._space = board, by_mover, space
        self._searches = [search(game, space.table) for _ in range(space.threads.count)]
        self._outcome = Outcome.PAUSED

    def run(self, nodes: int | None) -> Outcome:
        self._outcome, search = self._space.threads.run(self._searches, nodes)
        self.move = search.move
        return self._outcome

    def promising_moves(self) -> list[int]:
        """The moves with which the mover may yet succeed, those that look best first."""
        return self._searches[0].promising_moves or self._board.legal_moves()

    def derive(self, limits: Limits, log: StepLog, table_bytes: int) -> Derived | None:
        """Once there is an answer, its lemma. None if a limit comes first, or the log is full."""
        from .._kernel.lemmas.lemma import Lemma

        position = self._board._snapshot()
        search = type(self._searches[0])(
            LineGame(position, self._by_mover),
            TableMemory(table_bytes),
            log=log,
            guide=self._space.table,
        )
        limits.begin_slice()
        outcome = search.run(limits)
        if outcome is Outcome.PAUSED:
            return None
        if outcome is not self._outcome:
            raise AssertionError(f"two searches disagree about {self._board!r}: this is a bug")
        step, zone = search.conclusion()
        hero_moves = self._by_mover == (outcome is Outcome.PROVEN)
        return (
            Derived(Lemma.within(position, hero_moves, zone), step, search.move) if step else None
        )


def is_positional(board: Game) -> bool:
    """Whether the exact search's theorems hold, as they do where an extra stone is harmless."""
    return board._rules.gives(POSITIONAL)


def complete_prover(
    board: Board, by_mover: bool, space: Workspace, deadline: int | None = None
) -> ExactProver | FullWidthProver:
    """The best prover that the rules allow, of those that can answer no as well as yes."""
    if is_positional(board):
        return ExactProver(board, by_mover, space, deadline)
    from .full_width import FullWidthProver  # Freestyle never loads it.

    return FullWidthProver(board, by_mover, space, deadline)


class ThreatProver:
    """The engine's network guides it. Many proofs do without it, so it is set up lazily."""

    def __init__(self, board: Board, by_mover: bool, space: Workspace) -> None:
        self.move: int | None = None
        self.has_given_up = False
        self._board, self._by_mover, self._space = board, by_mover, space
        self._searches: list[ThreatSearch] = []

    def run(self, nodes: int) -> Outcome:
        if self.has_given_up or not nodes:
            return Outcome.INCONCLUSIVE
        if not self._searches and self._space.threads.limits.reached:
            return Outcome.PAUSED  # Setting up would only make the call late.
        self._searches = self._searches or self._set_up()
        outcome = Outcome.INCONCLUSIVE
        if self._searches:
            outcome, search = self._space.threads.run(self._searches, nodes)
            self.move = search.move
        if outcome is Outcome.INCONCLUSIVE:
            self.has_given_up, self._searches = True, []
        return outcome

    def suggest(self, move: int) -> None:
        for search in self._searches:
            search.suggest(move)

    def derive(self, limits: Limits) -> Derived | None:
        """Once a win is proven, its lemma. None if a limit comes first, or the log is full."""
        search, library = self._searches[0], self._space.library
        limits.begin_slice()
        # Another thread may have been the one to finish. This one finds that work in the table.
        lemma = search.derive(limits) if search.run(limits) is Outcome.PROVEN else None
        if lemma is None or (library is not None and library.log is not None and not lemma.step):
            return None
        return Derived(lemma, lemma.step, search.move)

    def _set_up(self) -> list[ThreatSearch]:
        """A search for each thread, or none if the game lacks what they need."""
        from .._kernel.lemmas.library import LemmaLibrary
        from .._kernel.threats.dfpn import NEEDS, ThreatSearch
        from .networks import weights_for

        threads, table, hints, library = self._space
        game, weights = self._board._snapshot(), weights_for(self._board)
        searches = []
        for thread in range(threads.count if self._board._rules.gives(NEEDS) else 0):
            if thread or library is None:
                library = LemmaLibrary(game, LIBRARY_BYTES // threads.count)
            searches.append(ThreatSearch(game, self._by_mover, table, weights, library, hints))
        return searches
