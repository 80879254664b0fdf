"""One move's thinking: the search and a proof take turns, and the proof has the last word.

Without a proof, the provers take a second look at the search's move, and try to refute it.
"""

from __future__ import annotations

import math
import random
from collections.abc import Callable
from typing import cast

from .._game import Game, unfinished_copy
from .._kernel.alphabeta.search import DECISIVE_SCORE, DEEPEST, NEEDS, WIN_SCORE, AlphaBetaSearch
from .._kernel.base.outcome import Outcome
from .._kernel.base.table import TableMemory
from .._kernel.base.threads import SearchThreads
from .._kernel.threats.short_wins import MAX_PLIES, ShortWinSearch
from ..board import Board
from ..results import SearchResult
from . import engine_schedule
from .networks import weights_for
from .provers import ThreatProver, Workspace
from .resources import keeping_back
from .schedule import NARROW, THREAT_LEAD
from .time_manager import TimeManager
from .value import ValueSearch, any_move, can_prove, cannot_be_lost, refutes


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
        self.varies = True  # Whether chance chooses among moves that are proven equal.
        self.listener: Callable[[SearchResult], object] | None = None  # It hears of each slice.
        self.refuted: list[int] = []  # The moves that a second look has proven to lose.
        self._searched = self._proved = 0  # The nodes of the search, and those of the proof.

    def play(
        self, proofs: TableMemory, depth: int, hurry: bool, threat_nodes: int = 0
    ) -> SearchResult:
        """Play at full strength. With `hurry` no score is wanted, so a forced move is instant."""
        if not can_prove(self.board):
            return self._play_with_short_wins(proofs, depth, hurry)
        if hurry and len(self.main.choices) == 1 and self.board._empties() > NARROW:
            return self.result()
        space = Workspace(self.threads, proofs, hints=self.table)
        proof = ValueSearch(cast(Board, self.board), space, may_tile=True, threat_lead=THREAT_LEAD)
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
            return self._refine(proof, proof.is_solvable)
        return self.result(threats.move, 1)

    def _play_with_proof(self, proof: ValueSearch, depth: int) -> SearchResult:
        limits, is_solvable = self.limits, proof.is_solvable
        self._think(proof, min(2, depth))
        proof.try_general_draws()
        with keeping_back(limits, engine_schedule.KEPT_FROM_FOURS):
            proof.try_fours(0 if proof.value is not None else engine_schedule.MOST_FOURS)
        stages = engine_schedule.KEPT_IF_SOLVABLE if is_solvable else engine_schedule.KEPT_IF_OPEN
        for stage, kept in enumerate(stages):
            if proof.value is not None or limits.reached:
                break
            with keeping_back(limits, kept):
                self._think(proof, depth)
                # With no depth asked for, another limit ends the call. The proof gets what is left.
                if depth == DEEPEST and self.time_manager is None:
                    proof.settle()
                is_early = not limits.reached
            if proof.value is None:
                self._look_again(proof, is_early, is_last=stage > 0)
            if is_early:
                break
        if proof.value is not None:
            return self._refine(proof, is_solvable)
        is_hopeful = self.main.score > engine_schedule.PROMISING_SCORE
        return self.result(None if is_hopeful else proof.safe_move)

    def _think(self, proof: ValueSearch, depth: int) -> None:
        """Search one depth after another, each followed by the provers' share."""
        limits, main, is_solvable = self.limits, self.main, proof.is_solvable
        target = max(main.depth + 1, min(2, depth))
        while target <= depth and proof.value is None:
            spent, is_finished = self.deepen(target, engine_schedule.depth_nodes(self._searched))
            self._searched += spent
            target += is_finished
            proof.favour(mover=engine_schedule.favours_mover(main.score))
            if engine_schedule.wants_tree(main.score):
                proof.guide_mover()
            before = limits.nodes
            proof.settle(
                engine_schedule.proof_nodes(main.score, is_solvable, self._searched, self._proved)
            )
            self._proved += limits.nodes - before
            if limits.reached or (is_finished and self._has_thought_enough()):
                return

    def _look_again(self, proof: ValueSearch, is_early: bool, is_last: bool) -> None:
        """Try to refute the best move, and for as long as that succeeds, the next best."""
        limits, main, is_solvable = self.limits, self.main, proof.is_solvable
        if cannot_be_lost(proof.board) or (main.score <= -DECISIVE_SCORE and not is_solvable):
            return
        last_node, kept = math.inf, 0.0
        if is_early or self.time_manager is not None:
            last_node = limits.nodes + engine_schedule.look_nodes(
                main.score, is_solvable, self._searched + self._proved
            )
        elif not is_last:
            kept = engine_schedule.kept_from_look(main.score, is_solvable, proof.may_win)
        with keeping_back(limits, kept):
            while (move := main.line[0]) not in self.refuted and move != proof.safe_move:
                is_refuted = refutes(proof.board, move, proof.space, last_node - limits.nodes)
                if is_refuted is None:
                    return
                if not is_refuted:
                    proof.note_safe_move(move)
                    return
                self._rule_out(move)

    def _rule_out(self, move: int) -> None:
        """Search again without the move, to the same depth if that is cheap."""
        depth = self.main.depth
        self.refuted.append(move)
        for search in self.searches:
            search.rule_out(move)
        with keeping_back(self.limits, engine_schedule.KEPT_FROM_RETHINK):
            self.deepen(depth, self._searched)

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
        if self.listener is not None:
            self.listener(self.result())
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
            return self.result(any_move(proof.board), -1, 2)  # A block, though it is in vain.
        if proof.value == 0 and proof.general_draws:  # No other prover could judge another move.
            return self.result(proof.found_move, 0, proof.plies)
        moves = self.main.choices
        if is_solvable and (
            proof.value or self.board._empties() <= engine_schedule.RANDOM_DRAW_CELLS
        ):
            moves = self.board.legal_moves()
            if self.varies:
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


def playable_copy(board: Game, what: str = "the engine") -> Game:
    board = unfinished_copy(board, what)
    if not board._rules.slides:
        board._rules.require(NEEDS, "the engine")
    return board


def random_for(board: Game, seed: int) -> random.Random:
    """The position is mixed in, or one seed would make a weak level lapse at every move or none."""
    return random.Random(seed ^ board.key())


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
