"""One move's thinking: the search and a proof take turns, and the proof has the last word."""

from __future__ import annotations

import random
from typing import cast

from .._game import Game
from .._kernel.alphabeta.search import DECISIVE_SCORE, DEEPEST, WIN_SCORE, AlphaBetaSearch
from .._kernel.base.outcome import Outcome
from .._kernel.base.table import TableMemory
from .._kernel.threats.short_wins import MAX_PLIES, ShortWinSearch
from ..board import Board
from ..results import SearchResult
from . import engine_schedule
from .networks import weights_for
from .provers import ThreatProver, Workspace
from .schedule import NARROW
from .threads import SearchThreads
from .time_manager import TimeManager
from .value import ValueSearch, can_prove


class Driver:
    """The search of one unfinished position in which the mover cannot win at once."""

    def __init__(
        self,
        board: Game,
        threads: SearchThreads,
        table: TableMemory,
        rng: random.Random,
        noise: int = 0,
        time_manager: TimeManager | None = None,
    ) -> None:
        self.board, self.threads, self.limits = board, threads, threads.limits
        self.table, self.rng, self.time_manager = table, rng, time_manager
        game, weights = board._snapshot(), weights_for(board)
        self.searches = [
            AlphaBetaSearch(game, table, weights, rng.getrandbits(64), noise)
            for _ in range(threads.count)
        ]
        self.main = self.searches[0]

    def play(
        self, proofs: TableMemory, depth: int, hurry: bool, threat_nodes: int = 0
    ) -> SearchResult:
        """Play at full strength. With `hurry` no score is wanted, so a forced move is instant."""
        if not can_prove(self.board):
            return self._play_with_short_wins(proofs, depth, hurry)
        if hurry and len(self.main.choices) == 1 and self.board._empties() > NARROW:
            return self.result()
        space = Workspace(self.threads, proofs, hints=self.table)
        proof = ValueSearch(cast(Board, self.board), space, may_tile=True)
        if threat_nodes and (result := self._finish_book_win(proof, threat_nodes)):
            return result
        return self._play_with_proof(proof, depth)

    def _finish_book_win(self, proof: ValueSearch, wanted: int) -> SearchResult | None:
        """The book exits where the threat search soon wins, so that search goes first."""
        limits, threats = self.limits, ThreatProver(proof.board, True, proof.space)
        nodes = engine_schedule.nodes_past_book(wanted, limits.nodes_left, limits.seconds_left)
        if threats.run(nodes) is not Outcome.PROVEN:
            return None
        # The proof finds that win in the table, and may then find a shorter one.
        if proof.settle(engine_schedule.MIN_SLICE):
            return self._refine(proof, proof.is_narrow())
        return self.result(threats.move, 1)

    def _play_with_proof(self, proof: ValueSearch, depth: int) -> SearchResult:
        limits, is_solvable, searched, proved = self.limits, proof.is_narrow(), 0, 0
        target = min(2, depth)
        while target <= depth:
            spent, is_finished = self.deepen(target, engine_schedule.depth_nodes(searched))
            searched += spent
            target += is_finished
            proof.favour(mover=engine_schedule.favours_mover(self.main.score))
            if engine_schedule.wants_tree(self.main.score):
                proof.guide_mover()
            before = limits.nodes
            if proof.settle(
                engine_schedule.proof_nodes(self.main.score, is_solvable, searched, proved)
            ):
                return self._refine(proof, is_solvable)
            proved += limits.nodes - before
            if limits.reached or (is_finished and self._has_thought_enough()):
                return self.result()
        # With no depth asked for, another limit ends the call, and the proof gets what is left.
        if depth == DEEPEST and self.time_manager is None and proof.settle():
            return self._refine(proof, is_solvable)
        return self.result()

    def _has_thought_enough(self) -> bool:
        move, score = self.main.line[0], self.main.score
        return self.time_manager is not None and self.time_manager.is_enough(
            move, score, self.limits.seconds
        )

    def _play_with_short_wins(self, proofs: TableMemory, depth: int, hurry: bool) -> SearchResult:
        limits, untried_plies = self.limits, list(engine_schedule.SHORT_WIN_PLIES)
        prover = ShortWinSearch(self.board._snapshot(), True, proofs)
        for target in range(1, depth + 1):
            if limits.reached or (hurry and len(self.main.choices) == 1):
                break
            searched, _ = self.deepen(target)
            for plies, nodes in engine_schedule.short_win_tries(
                self.main.score, untried_plies, searched, limits.nodes
            ):
                limits.begin_slice(nodes)
                outcome = prover.run(limits, min(plies, MAX_PLIES))
                if outcome is Outcome.PROVEN:
                    return self.result(prover.move, value=1)
                if outcome is not Outcome.PAUSED and plies in untried_plies:
                    untried_plies.remove(plies)
        return self.result()

    def deepen(self, depth: int, nodes: int | None = None) -> tuple[int, bool]:
        """Search on to a depth on every thread, and agree on a result.

        Returns the nodes spent, and whether the depth was finished within `nodes` and the limits.
        """
        before, best_move = self.limits.nodes, self.main.line[0]
        for search in self.searches:
            search.target = depth
        outcome, leader = self.threads.run(self.searches, nodes)
        if outcome is Outcome.PAUSED:  # A thread that has changed its mind has found a better move.
            leader = max(self.searches, key=lambda search: search.line[0] != best_move)
        for search in self.searches:
            search.follow(leader)
        return self.limits.nodes - before, outcome is not Outcome.PAUSED

    def _refine(self, proof: ValueSearch, is_solvable: bool) -> SearchResult:
        """Win soonest or lose latest if that is cheap to find, and choose among equal moves."""
        limits = self.limits
        last = limits.nodes + engine_schedule.refining_nodes(is_solvable, limits.nodes)
        if not proof.measure(last - limits.nodes):
            # In a lost position on an open board, the search's move is the more stubborn.
            is_hopeless = proof.value == -1 and not is_solvable
            return self.result(None if is_hopeless else proof.move, proof.value)
        if proof.value == -1 and proof.plies == 2:
            return self.result(None, -1, 2)  # Every move loses at once, but the search's blocks.
        moves = self.main.choices
        if is_solvable and (
            proof.value or self.board._empties() <= engine_schedule.RANDOM_DRAW_CELLS
        ):
            moves = self.board.legal_moves()
            self.rng.shuffle(moves)
        chosen = _first_as_good(moves, proof, last)
        return self.result(chosen, proof.value, proof.plies)

    def result(
        self, move: int | None = None, value: int | None = None, plies: int | None = None
    ) -> SearchResult:
        """The search's result, but with a proof's or a blunder's `move`, and what is proven."""
        line, score = self.main.line, self.main.score
        if move is not None and move != line[0]:
            line = (move,)
        if value is not None and (plies is not None or value * score < DECISIVE_SCORE):
            score = value * (DECISIVE_SCORE if plies is None else WIN_SCORE - plies)
        spent = self.limits.nodes, self.limits.seconds
        return SearchResult(line[0], score, value, line, self.main.depth, *spent)


def _first_as_good(moves: list[int], proof: ValueSearch, last_node: int) -> int | None:
    """The first move that keeps a measured proof's value and distance, or else the proof's own."""
    assert proof.plies is not None
    is_winning = proof.value == 1
    deadline = (proof.plies - 1) // 2 if proof.value else None
    # A winning move must still win in time. After any other, the opponent must not win sooner.
    wanted = Outcome.PROVEN if is_winning else Outcome.DISPROVEN
    for move in moves:
        child = proof.board._after(move)
        if move == proof.move or (child.is_over and proof.value == 0):
            return move
        if not child.is_over:
            prover = proof.deadline_prover(child, not is_winning, deadline)
            outcome = prover.run(last_node - proof.limits.nodes)
            if outcome is wanted:
                return move
            if outcome is Outcome.PAUSED:
                break
    return proof.move
