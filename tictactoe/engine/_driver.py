"""One move's thinking: the search and a proof take turns, and the proof has the last word."""

from __future__ import annotations

import random
from typing import TYPE_CHECKING

from .._kernel.alphabeta.search import DECISIVE_SCORE, DEEPEST, WIN_SCORE, AlphaBetaSearch
from .._kernel.base.limits import Limits
from .._kernel.base.outcome import Outcome
from .._kernel.base.table import TableMemory
from .._kernel.threats.short_wins import ShortWinSearch
from .._run.threads import run_together
from ..board import Board
from ..results import SearchResult
from ..solver._priors import priors_for
from ..solver._proof import NARROW, ExactProver, Proof, Tables, after
from ._levels import Level, glance
from ._weights import weights_for

if TYPE_CHECKING:
    from ..variants import Pente

# Nodes of proof for each node of search.
SOLVABLE_SHARE = 6.0
PROMISING_SHARE = 0.8
QUIET_SHARE = 0.04
PROMISING_SCORE = 600
LEAST_PROOF = 2_000  # Nodes, where a proof looks near.
REFINING_NODES = 30_000  # For the distance and for equal moves, once the value is known.
PLAYFUL_CELLS = 16  # With more empty cells, a draw is played for a win and not at random.
PENTE_PLIES = (3, 5)  # Wins so short are looked for among all moves.


class Driver:
    """The search of one unfinished position, on every thread."""

    def __init__(
        self,
        board: Board | Pente,
        limits: Limits,
        table: TableMemory,
        rng: random.Random,
        threads: int = 1,
        noise: int = 0,
    ) -> None:
        self.board, self.limits, self.rng = board, limits, rng
        game, weights = board._snapshot(), weights_for(board.k)
        self.searches = [
            AlphaBetaSearch(game, table, weights, rng.getrandbits(64), noise)
            for _ in range(threads)
        ]
        self.main = self.searches[0]
        self.settled = self.main.line[0]

    def deepen(self, depth: int, nodes: int | None = None) -> None:
        for search in self.searches:
            search.target = depth
        self.limits.begin_slice(nodes)
        first = run_together(self.searches, self.limits)
        leader = self.searches[first or 0]
        if first is None:  # A thread that has changed its mind has found a better move.
            leader = max(self.searches, key=lambda search: search.line[0] != self.settled)
        for search in self.searches:
            search.follow(leader)
        self.settled = leader.line[0]

    def result(
        self, move: int | None = None, value: int | None = None, plies: int | None = None
    ) -> SearchResult:
        line, score = self.main.line, self.main.score
        if move is not None and move != line[0]:
            line = (move,)
        if value is not None and (plies is not None or value * score < DECISIVE_SCORE):
            score = value * (DECISIVE_SCORE if plies is None else WIN_SCORE - plies)
        spent = self.limits.nodes, self.limits.seconds
        return SearchResult(line[0], score, value, line, self.main.depth, *spent)

    def play_at_level(self, level: Level, depth: int) -> SearchResult:
        if self.rng.random() < level.blunder_rate:
            return self.result(
                glance(
                    priors_for(self.board.k).glance(self.board._snapshot(), level.defence_weight),
                    self.rng,
                )
            )
        self.deepen(min(depth, level.depth), level.nodes)
        return self.result()

    def play_pente(self, depth: int, hurry: bool) -> SearchResult:
        limits, main = self.limits, self.main
        unsettled = list(PENTE_PLIES)
        prover = ShortWinSearch(self.board._snapshot(), priors_for(self.board.k))
        for target in range(1, depth + 1):
            if limits.reached or (hurry and len(main.choices) == 1):
                break
            before = limits.nodes
            self.deepen(target)
            nodes = limits.nodes - before
            horizons = unsettled[:1] if main.score > -PROMISING_SCORE else []
            if main.score >= DECISIVE_SCORE:
                horizons, nodes = [*unsettled, WIN_SCORE - main.score], limits.nodes + LEAST_PROOF
            for plies in horizons:
                limits.begin_slice(nodes // (1 if main.score > PROMISING_SCORE else 4) + 100)
                outcome = prover.run(limits, plies)
                if outcome is Outcome.PROVEN:
                    return self.result(prover.move, 1)
                if outcome is Outcome.INCONCLUSIVE and plies in unsettled:
                    unsettled.remove(plies)
        return self.result()

    def play_plain(self, board: Board, tables: Tables, depth: int, hurry: bool) -> SearchResult:
        """With `hurry` only the move is wanted, so one that is forced comes back at once."""
        limits, main = self.limits, self.main
        if hurry and len(main.choices) == 1 and board._empties() > NARROW:
            return self.result()
        proof, searched, proved = Proof(board, tables), 0, 0
        solvable = proof.is_narrow()
        for target in range(min(2, depth), depth + 1):
            before = limits.nodes
            self.deepen(target)
            searched += limits.nodes - before
            if abs(main.score) >= DECISIVE_SCORE:
                nodes = proved + LEAST_PROOF if solvable or main.score > 0 else searched // 4
            elif solvable:
                nodes = int(SOLVABLE_SHARE * searched) + LEAST_PROOF - proved
            else:
                share = PROMISING_SHARE if main.score > PROMISING_SCORE else QUIET_SHARE
                nodes = int(share * searched) - proved
            proof.expect(main.score if abs(main.score) > PROMISING_SCORE else 0)
            before = limits.nodes
            if proof.settle(limits, nodes if nodes > 200 else 0):
                return self._refine(board, proof, solvable)
            proved += limits.nodes - before
            if limits.reached:
                break
        # With no depth asked for, another limit ends the call, and the proof gets what is left.
        if depth == DEEPEST and proof.settle(limits):
            return self._refine(board, proof, solvable)
        return self.result()

    def _refine(self, board: Board, proof: Proof, solvable: bool) -> SearchResult:
        """Win soonest or lose latest if that is cheap to find, and choose among equal moves."""
        limits = self.limits
        last = limits.nodes + (max(REFINING_NODES, limits.nodes) if solvable else 300)
        if not proof.measure(limits, last - limits.nodes):
            losing = proof.value == -1 and not solvable
            return self.result(None if losing else proof.move, proof.value)
        moves = self.main.choices
        if proof.value == -1 and proof.plies == 2:
            return self.result(None, -1, 2)  # The search chose among the blocks.
        if solvable and (proof.value or board._empties() <= PLAYFUL_CELLS):
            moves = board.legal_moves()
            self.rng.shuffle(moves)
        for move in moves:
            limits.begin_slice(last - limits.nodes)
            equal = move == proof.move or _is_as_good(board, move, proof, limits)
            if equal is not False:
                return self.result(move if equal else proof.move, proof.value, proof.plies)
        return self.result(proof.move, proof.value, proof.plies)


def _is_as_good(board: Board, move: int, proof: Proof, limits: Limits) -> bool | None:
    """Whether a move keeps a measured proof's value and distance. None if the slice ends first."""
    assert proof.plies is not None
    child = after(board, move)
    if child.is_over:
        return proof.value == 0
    winning = proof.value == 1
    deadline = (proof.plies - 1) // 2 if proof.value else None
    wins = ExactProver(child, not winning, proof.tables, deadline).run(limits)
    return None if wins is None else wins == winning
