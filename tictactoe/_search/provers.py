"""Runs the kernel's provers on every thread, for one question: can this side force a win?

The exact search can answer yes or no. The threat search can only answer yes, but finds much deeper
wins on an open board. Either can turn its answer into a lemma.
"""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, NamedTuple

from .._game import Game
from .._kernel.base.limits import Limits
from .._kernel.base.outcome import Outcome
from .._kernel.base.table import TableMemory
from .._kernel.base.threads import SearchThreads
from .._kernel.exact import narrow
from .._kernel.exact.line_game import NEEDS as POSITIONAL
from .._kernel.exact.line_game import LineGame
from ..board import Board
from . import schedule

if TYPE_CHECKING:
    from .._kernel.lemmas.lemma import Lemma, LemmaCache
    from .._kernel.threats.dfpn import ThreatSearch
    from .full_width import FullWidthProver

CACHE_BYTES = 6 << 20  # For all the threads of one threat search.


class Workspace(NamedTuple):
    """What all the provers of one call share."""

    threads: SearchThreads
    table: TableMemory
    hints: TableMemory | None = None  # An engine's table, which guides the threat search.
    cache: LemmaCache | None = None  # For the first thread. Its log takes the lemmas' steps.
    logged_table: TableMemory | None = None  # With this, the exact search uses that log too.


class Derived(NamedTuple):
    """The lemma that shows an answer, and its step in the log, if one is kept."""

    lemma: Lemma
    step: int
    # A move that works, if the side to move is the hero. The lemma itself may use another.
    move: int | None


def exact_search_for(game: LineGame) -> type[narrow.ExactSearch]:
    """The one with the narrowest sets that hold the game. Small boards never load the others."""
    if game.width <= narrow.MAX_WIDTH:
        return narrow.ExactSearch
    from .._kernel.exact import medium

    if game.width <= medium.MAX_WIDTH:
        return medium.ExactSearch
    from .._kernel.exact import wide

    return wide.ExactSearch


class ExactProver:
    """The attacker must win within `deadline` of its own moves. `LineGame` explains `relaxed`."""

    def __init__(
        self,
        board: Board,
        by_mover: bool,
        space: Workspace,
        deadline: int | None = None,
        *,
        relaxed: bool = False,
        unrated_nodes: int = schedule.UNRATED_NODES,
    ) -> None:
        table, log, threads = space.table, None, space.threads.count
        if space.logged_table is not None and space.cache is not None:
            table, log, threads = space.logged_table, space.cache.log, 1
        game = LineGame(board._snapshot(), by_mover, deadline, threads > 1, relaxed)
        self.width, self.lines = game.width, game.lines
        self.move: int | None = None  # The move with which the side to move gets its way.
        self._board, self._by_mover, self._space = board, by_mover, space
        order = None
        if self.width >= schedule.MIN_RATED_WIDTH and deadline is None:
            from .move_order import move_order  # Small boards never load it.

            order = move_order()
        search = exact_search_for(game)
        self._searches = [
            search(game, table, log=log, order=order, unrated_nodes=unrated_nodes)
            for _ in range(threads)
        ]
        self._outcome = Outcome.PAUSED

    def run(self, nodes: int | None) -> Outcome:
        self._outcome, search = self._space.threads.run(self._searches, nodes)
        self.move = search.move
        return self._outcome

    def promising_moves(self) -> list[int]:
        """The moves with which the mover may yet succeed, those that look best first."""
        return self._searches[0].promising_moves or self._board.legal_moves()

    @property
    def expected_nodes(self) -> int | None:
        """The network's guess at what the whole search takes, if it was asked at the root."""
        return self._searches[0].expected_nodes

    def derive(self) -> Derived | None:
        """Once a search with a log has an answer, its lemma. None if the log is full."""
        from .._kernel.lemmas.lemma import Lemma

        step, zone = self._searches[0].conclusion()
        hero_to_move = self._by_mover == (self._outcome is Outcome.PROVEN)
        lemma = Lemma.within(self._board._snapshot(), hero_to_move, zone)
        return Derived(lemma, step, self.move) if step else None


def expected_nodes(board: Board, by_mover: bool) -> int:
    """What the exact search's network expects a question to take. Asking takes only a node."""
    space = Workspace(SearchThreads(1, Limits()), TableMemory(0))
    prover = ExactProver(board, by_mover, space, unrated_nodes=0)
    prover.run(1)
    return prover.expected_nodes or 1


class DeadlineProver:
    """Whether the attacker wins within `deadline` moves, on an open board.

    The search for short wins is far quicker there than the complete prover. But that one copes
    better with long wins in the corridors of a crowded board, so it gets a part of a long search.
    """

    def __init__(self, board: Board, by_mover: bool, space: Workspace, deadline: int) -> None:
        from .._kernel.threats.short_wins import (  # Only open boards load it.
            MAX_PLIES,
            ShortWinSearch,
        )

        self.move: int | None = None  # The move with which the side to move gets its way.
        self._plies, self._limits = 2 * deadline - by_mover, space.threads.limits
        self._short: ShortWinSearch | None = None
        if 0 < self._plies <= MAX_PLIES:
            self._short = ShortWinSearch(board._snapshot(), by_mover, space.table)
        self._complete = functools.cache(lambda: complete_prover(board, by_mover, space, deadline))

    def run(self, nodes: int | None) -> Outcome:
        limits, turn = self._limits, schedule.FIRST_DEADLINE_TURN
        last = limits.nodes + (limits.nodes_left if nodes is None else nodes)
        while not limits.reached and limits.nodes < last:
            if self._short is not None:
                limits.begin_slice(min(turn, last - limits.nodes))
                if (outcome := self._short.run(limits, self._plies)) is not Outcome.PAUSED:
                    self.move = self._short.move
                    return outcome
                if limits.reached or limits.nodes >= last:
                    break
            prover = self._complete()
            share = schedule.deadline_nodes(turn, prover.lines)
            if (outcome := prover.run(min(share, last - limits.nodes))) is not Outcome.PAUSED:
                self.move = prover.move
                return outcome
            turn = schedule.next_round(turn)
        return Outcome.PAUSED


def is_positional(board: Game) -> bool:
    """Whether the exact search's theorems hold, as they do where an extra stone is harmless."""
    return board._rules.gives(POSITIONAL)


def complete_prover(
    board: Board, by_mover: bool, space: Workspace, deadline: int | None = None
) -> ExactProver | FullWidthProver:
    """Return the best prover for these rules that can answer no as well as yes."""
    if is_positional(board):
        return ExactProver(board, by_mover, space, deadline)
    from .full_width import FullWidthProver  # Freestyle never loads it.

    return FullWidthProver(board, by_mover, space, deadline)


class ThreatProver:
    """Looks for a win by threats. Many proofs do without it, so it is set up lazily.

    If it `widens`, the search's wide cost model takes turns with its usual one.
    """

    def __init__(
        self, board: Board, by_mover: bool, space: Workspace, *, widens: bool = False
    ) -> None:
        self.move: int | None = None
        self._board, self._by_mover, self._space = board, by_mover, space
        self._searches: list[ThreatSearch] = []
        self.has_given_up = False  # Whether the usual model has no move left to try.
        self._widens = widens

    def run(self, nodes: int) -> Outcome:
        outcome = Outcome.INCONCLUSIVE
        if not self.has_given_up and nodes:
            outcome = self._run_model(nodes, is_wide=False)
            self.has_given_up = outcome is Outcome.INCONCLUSIVE
        if self._widens and nodes and outcome is not Outcome.PROVEN:
            outcome = self._run_model(schedule.wide_nodes(nodes, self.has_given_up), is_wide=True)
            self._widens = outcome is not Outcome.INCONCLUSIVE
        if self.has_given_up and not self._widens:
            self._searches = []
        return outcome

    def _run_model(self, nodes: int, is_wide: bool) -> Outcome:
        if not self._searches and self._space.threads.limits.reached:
            return Outcome.PAUSED  # Setting up would only make the call late.
        self._searches = self._searches or self._set_up()
        for search in self._searches:
            search.use_model(is_wide)
        outcome, search = self._space.threads.run(self._searches, nodes)
        self.move = search.move
        return outcome

    def suggest(self, move: int) -> None:
        for search in self._searches:
            search.suggest(move)

    def derive(self, limits: Limits) -> Derived | None:
        """Once a win is proven, its lemma. None if a limit comes first, or the log is full."""
        search, cache = self._searches[0], self._space.cache
        limits.begin_slice()
        # Another thread may have been the one to finish. This one finds that work in the table.
        lemma = search.derive(limits) if search.run(limits) is Outcome.PROVEN else None
        if lemma is None or (cache is not None and cache.log is not None and not lemma.step):
            return None
        return Derived(lemma, lemma.step, search.move)

    def _set_up(self) -> list[ThreatSearch]:
        """Return a search for each thread."""
        from .._kernel.lemmas.lemma import LemmaCache
        from .._kernel.threats.dfpn import ThreatSearch
        from .networks import weights_for

        threads, table, hints, cache, _ = self._space
        game, weights = self._board._snapshot(), weights_for(self._board)
        searches = []
        for thread in range(threads.count):
            if thread or cache is None:
                cache = LemmaCache(game, CACHE_BYTES // threads.count)
            searches.append(ThreatSearch(game, self._by_mover, table, weights, cache, hints))
        return searches


class HintSearch:
    """The engine's search, which leaves its winning moves in the provers' table as hints.

    It guides the threat search under the rules that have no lemmas, and so no tree of jobs. Its
    keys differ from the provers', so an opinion is never taken for a proof.
    """

    def __init__(self, board: Board, space: Workspace) -> None:
        from .._kernel.alphabeta.search import DECISIVE_SCORE, AlphaBetaSearch
        from .networks import weights_for

        self._decisive = DECISIVE_SCORE
        game, weights = board._snapshot(), weights_for(board)
        self._search = AlphaBetaSearch(game, space.table, weights, 0, any_win=True)
        self._limits = space.threads.limits

    @property
    def winning_move(self) -> int | None:
        """The move with which it believes that the side to move wins."""
        return self._search.line[0] if self._search.score >= self._decisive else None

    def run(self, nodes: int) -> int:
        """Search on, unless the game looks decided already. Return the nodes that it took."""
        before = self._limits.nodes
        if abs(self._search.score) < self._decisive:
            self._limits.begin_slice(nodes)
            self._search.run(self._limits)
        return self._limits.nodes - before
