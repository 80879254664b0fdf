"""Proves positions for an analysis, and plays out those that are won."""

from __future__ import annotations

import math
from typing import NamedTuple, cast

from .._game import Game
from .._kernel.alphabeta.search import DECISIVE_SCORE, WIN_SCORE, AlphaBetaSearch
from .._kernel.base.outcome import Outcome
from .._kernel.base.table import TableMemory
from .._kernel.base.threads import SearchThreads
from .._kernel.lemmas.lemma import LemmaCache
from .._kernel.threats.short_wins import ShortWinSearch
from ..board import Board
from ..errors import LimitReached
from . import engine_schedule
from .networks import weights_for
from .provers import CACHE_BYTES, Workspace
from .resources import keeping_back
from .value import ValueSearch, any_move, can_prove, is_solvable, try_solve

LONGEST_SHORT_WIN = 63  # In plies.


class ProvenValue(NamedTuple):
    value: int
    move: int | None  # One that keeps the value, unless the game is over.


class ProvenPlay:
    """For the positions that can follow `root`. All share the tables and a cache of lemmas.

    The winner's moves are proven. How soon they win, and how long the loser's hold out, is exact
    where that is cheap to find, and is otherwise the opinion of a short search.
    """

    def __init__(
        self, root: Game, threads: SearchThreads, scores: TableMemory, proofs: TableMemory
    ) -> None:
        self.limits, self._scores, self._proofs = threads.limits, scores, proofs
        self._space: Workspace | None = None  # Pente has only the search for short wins.
        self.is_solvable = False  # Whether few enough cells are live for a complete search.
        if can_prove(root):
            cache = LemmaCache(root._snapshot(), CACHE_BYTES)
            self._space = Workspace(threads, proofs, scores, cache)
            self.is_solvable = is_solvable(root)

    def verdict(self, board: Game, nodes: float, score: int) -> ProvenValue | None:
        """The value, if about `nodes` nodes prove it. `score` says what to look for first."""
        if board.is_over:
            return ProvenValue(-1 if board.winner else 0, None)
        if wins := board.winning_moves():
            return ProvenValue(1, wins[0])
        if self._space is None:
            last_node = self.limits.nodes + nodes
            if score <= -DECISIVE_SCORE:
                return self._short_loss(board, last_node, WIN_SCORE + score)
            plies = (
                WIN_SCORE - score
                if score >= DECISIVE_SCORE
                else max(engine_schedule.SHORT_WIN_PLIES)
            )
            return self._short_win(board, last_node, plies)
        if len(board.winning_moves(board.turn.opponent)) > 1:  # One stone blocks only one of them.
            return ProvenValue(-1, any_move(cast(Board, board)))
        proof = ValueSearch(cast(Board, board), self._space)
        proof.favour(mover=engine_schedule.favours_mover(score))
        proof.settle(nodes)
        return None if proof.value is None else ProvenValue(proof.value, proof.move)

    def value(self, board: Board) -> int:
        """By all the means that `solve` has. Raises `LimitReached`."""
        assert self._space is not None, "the caller has checked that the game can be solved"
        solution = try_solve(board, False, self._space)
        if solution is None:
            raise LimitReached(self.limits.nodes, self.limits.seconds)
        return solution.value

    def line(self, board: Game, value: int) -> tuple[tuple[int, ...], bool]:
        """Play from a won or lost position to the last stone, or raise `LimitReached`.

        Also returns whether the line is known to be as long as perfect play makes the game.
        """
        board, moves, is_exact = board.copy(), [], True
        while not board.is_over:
            move = self._measured_move(board, value)
            if move is None:
                is_exact = False
                move = self._searched_win(board) if value == 1 else self.defences(board)[0]
            board.push(move)
            moves.append(move)
            value = -value
        return tuple(moves), is_exact

    def drawn_line(self, board: Game) -> tuple[int, ...]:
        """Play on from a drawn position, for as long as a drawing move is cheap to prove."""
        board, moves = board.copy(), []
        while (found := self.verdict(board, engine_schedule.REFINING_NODES, 0)) is not None:
            if found.move is None:
                break
            board.push(found.move)
            moves.append(found.move)
        return tuple(moves)

    def winning_move(self, board: Game) -> int:
        """For a position that is known to be won. Raises `LimitReached`."""
        move = self._measured_move(board, 1)
        return self._searched_win(board) if move is None else move

    def defences(self, board: Game) -> list[int]:
        """The moves that a short search considers, the most stubborn first."""
        return self._search(board).choices

    def _measured_move(self, board: Game, value: int) -> int | None:
        """The move that wins soonest or loses latest, if that is cheap to find."""
        if wins := board.winning_moves():
            return wins[0]
        if self._space is None:
            return None
        proof = ValueSearch(cast(Board, board), self._space)
        proof.value = value
        with keeping_back(self.limits, engine_schedule.KEPT_FROM_POLISH):
            if not proof.measure(engine_schedule.refining_nodes(self.is_solvable, 0)):
                return None
        # If every move loses at once, a block still looks best.
        return self.defences(board)[0] if proof.plies == 2 else proof.move

    def _searched_win(self, board: Game) -> int:
        """The provers take the first win that they find, which may be a long way round."""
        if self._space is not None and (search := self._search(board)).score >= DECISIVE_SCORE:
            move = search.line[0]
            with keeping_back(self.limits, engine_schedule.KEPT_FROM_POLISH):
                found = self.verdict(
                    board._after(move), engine_schedule.LINE_PROOF_NODES, -search.score
                )
            if found is not None and found.value == -1:
                return move
        if self._space is None:
            found = self._short_win(board, math.inf, LONGEST_SHORT_WIN)
        else:
            found = self.verdict(board, math.inf, DECISIVE_SCORE)
        if found is None:
            raise LimitReached(self.limits.nodes, self.limits.seconds)
        assert found.value == 1 and found.move is not None, f"{board!r} was proven to be won"
        return found.move

    def _search(self, board: Game) -> AlphaBetaSearch:
        search = AlphaBetaSearch(board._snapshot(), self._scores, weights_for(board), 0)
        if len(search.choices) > 1:
            with keeping_back(self.limits, engine_schedule.KEPT_FROM_POLISH):
                self.limits.begin_slice(engine_schedule.LINE_SEARCH_NODES)
                search.run(self.limits)
        return search

    def _short_win(self, board: Game, last_node: float, max_plies: int) -> ProvenValue | None:
        """The shortest first, so that a line of such moves comes to an end."""
        if wins := board.winning_moves():
            return ProvenValue(1, wins[0])
        if board.is_over:
            return None
        search = ShortWinSearch(board._snapshot(), True, self._proofs)
        for plies in range(3, min(max_plies, LONGEST_SHORT_WIN) + 1, 2):
            self.limits.begin_slice(int(min(last_node - self.limits.nodes, self.limits.nodes_left)))
            outcome = search.run(self.limits, plies)
            if outcome is not Outcome.DISPROVEN:
                return ProvenValue(1, search.move) if outcome is Outcome.PROVEN else None
        return None

    def _short_loss(self, board: Game, last_node: float, max_plies: int) -> ProvenValue | None:
        search = ShortWinSearch(board._snapshot(), False, self._proofs)
        self.limits.begin_slice(int(min(last_node - self.limits.nodes, self.limits.nodes_left)))
        if search.run(self.limits, min(max_plies, LONGEST_SHORT_WIN)) is Outcome.PROVEN:
            return ProvenValue(-1, self.defences(board)[0])
        return None
