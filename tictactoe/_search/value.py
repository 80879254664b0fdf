"""Proves a position's value, and then the length of the game.

A value takes up to two answers: whether the mover can force a win, and whether the opponent can.
A draw is two noes.
"""

from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING

from .._game import Game
from .._kernel.base.outcome import Outcome
from .._kernel.exact.line_game import LineGame
from .._kernel.game.rules import GOMOKU_NEEDS
from ..board import Board
from ..results import Solution, winner_of
from . import schedule
from .portfolio import Portfolio
from .provers import Workspace, complete_prover, is_positional

if TYPE_CHECKING:
    from .dispatch import Crew
    from .general_draws import GeneralDraw


def can_prove(board: Game) -> bool:
    return is_positional(board) or board._rules.gives(GOMOKU_NEEDS)


def require_provable(board: Game, what: str) -> None:
    if not can_prove(board):
        board._rules.require(GOMOKU_NEEDS, what)


def cannot_be_lost(board: Board) -> bool:
    """Whether strategy stealing shows that the mover can at least draw, and with any first move.

    Suppose that the second player had a win from the empty board. Then the first could play
    anywhere and follow that strategy, for an extra stone never harms its owner; so both would win.
    And where the first player cannot win either, a first stone only makes the draw easier to hold.
    """
    return board._empties() == board.rows * board.cols and is_positional(board)


def any_move(board: Board) -> int | None:
    """Where any move keeps the value: a block if there is one to make, else a central cell."""
    if board.is_over:
        return None
    blocks = [move for move in board.winning_moves(board.turn.opponent) if board.is_legal(move)]
    return blocks[0] if blocks else board._central_move()


def _crew(board: Board, space: Workspace) -> Crew:
    from .guided import hire_crew  # A short proof never loads it, or the engine.

    return hire_crew(board, space)


class ValueSearch:
    """The value of a position that nobody changes meanwhile, and a move that keeps it.

    The general draws and the tree of jobs work in long steps, so they must be asked for, with
    `may_tile`, and with `may_guide` or `guide_mover`.
    """

    def __init__(
        self, board: Board, space: Workspace, *, may_tile: bool = False, may_guide: bool = False
    ) -> None:
        require_provable(board, "a proof")
        self.board, self.space, self.limits = board, space, space.threads.limits
        self.value: int | None = None
        self.plies: int | None = None
        self._move: int | None = None
        self._may_tile = may_tile
        self._crew = functools.cache(functools.partial(_crew, board, space)) if may_guide else None
        # By the `by_mover` of a question: who searches it, and any general draw that denies it.
        self.portfolios: dict[bool, Portfolio] = {}
        self.holds: dict[bool, GeneralDraw] = {}
        # Who may still have a win, as `by_mover`. The one who is favoured comes first.
        self._contenders = [True] if cannot_be_lost(board) else [True, False]
        self._round = schedule.FIRST_ROUND
        if board.is_over:
            self.value, self.plies = (-1 if board.winner else 0), 0
        elif wins := board.winning_moves():
            self.value, self.plies, self._move = 1, 1, wins[0]

    @property
    def move(self) -> int | None:
        return any_move(self.board) if self._move is None else self._move

    def is_narrow(self) -> bool:
        """Whether few enough cells are live for a complete search to stand a chance."""
        empties = self.board._empties()
        if not is_positional(self.board):
            return (
                complete_prover(self.board, True, self.space, 0).width <= schedule.FULL_WIDTH_REACH
            )
        return empties <= schedule.NARROW or (
            empties < self.board.rows * self.board.cols * schedule.SPARSE_SHARE
            and LineGame(self.board._snapshot(), True).width <= schedule.NARROW
        )

    def favour(self, mover: bool) -> None:
        """Give most of the work to the mover's win, or else to the opponent's."""
        self._contenders.sort(reverse=mover)

    def guide_mover(self) -> None:
        """From now on, let a tree of jobs help with the mover's win, if the rules allow one."""
        portfolio = self.portfolios.get(True)
        if portfolio is not None and portfolio.crew is None and is_positional(self.board):
            portfolio.crew = functools.partial(_crew, self.board, self.space)

    def settle(self, nodes: float = math.inf) -> bool:
        """Work for about `nodes`, within the limits. Returns whether `value` is known."""
        limits = self.limits
        last = limits.nodes + nodes
        while self.value is None:
            if limits.reached or limits.nodes >= last:
                return False
            this_round = int(min(self._round, last - limits.nodes))
            for by_mover in self._contenders[:]:
                is_favoured = by_mover == self._contenders[0]
                self._ask(by_mover, schedule.question_nodes(this_round, is_favoured))
                # Past a limit, setting up the other question would only make the call late.
                if self.value is not None or limits.reached:
                    return self.value is not None
            if self._crew is not None:
                self._contenders.sort(key=lambda by_mover: self.portfolios[by_mover].looks_hopeless)
            self._round = schedule.next_round(self._round)
        return True

    def _ask(self, by_mover: bool, nodes: int) -> None:
        is_new = by_mover not in self.portfolios
        if is_new:
            self.portfolios[by_mover] = Portfolio(self.board, by_mover, self.space, self._crew)
        portfolio = self.portfolios[by_mover]
        outcome, move = portfolio.run(nodes), portfolio.move
        if is_new and outcome is Outcome.PAUSED and (hold := self._general_draw(by_mover)):
            self.holds[by_mover], outcome, move = hold, Outcome.DISPROVEN, hold.move
        if outcome is Outcome.PROVEN:
            self.value, self._move = (1 if by_mover else -1), move
        elif outcome is Outcome.DISPROVEN:
            self._contenders.remove(by_mover)
            if not by_mover:
                self._move = move  # It keeps the opponent from winning.
            if not self._contenders:
                self.value = 0

    def _general_draw(self, by_mover: bool) -> GeneralDraw | None:
        board, limits = self.board, self.limits
        if (
            not self._may_tile
            or limits.reached
            or not schedule.may_tile(board.k, limits.seconds_left)
        ):
            return None
        from .general_draws import hold

        return hold(board, board.turn.opponent if by_mover else board.turn)

    def measure(self, nodes: int | None = None) -> bool:
        """Once `value` is known, find `plies`, and the move that wins soonest or loses latest.

        The winner gets a deadline of one move, then of two, and so on, until one is enough.
        """
        if self.plies is None and self.value == 0:
            self.plies = self.board._empties()
        limits, winning, deadline = self.limits, self.value == 1, 1
        last = None if nodes is None else limits.nodes + nodes
        while self.plies is None:
            prover = complete_prover(self.board, winning, self.space, deadline)
            outcome = prover.run(None if last is None else last - limits.nodes)
            if outcome is Outcome.PAUSED:
                return False
            if (outcome is Outcome.PROVEN) == winning:
                self._move = prover.move  # It wins in time, or holds out past this deadline.
            if outcome is Outcome.PROVEN:
                self.plies = 2 * deadline - winning
            deadline += 1
        return True


def try_solve(
    board: Board, distance: bool, space: Workspace, nodes: int | None = None
) -> Solution | None:
    """The solution, or None if the limits end the proof first, or about so many `nodes` do."""
    limits = space.threads.limits
    spent, started = limits.nodes, limits.seconds
    proof = ValueSearch(board, space, may_tile=True, may_guide=True)
    proof.settle(nodes or math.inf)
    if proof.value is None or (distance and not proof.measure(nodes)):
        return None
    winner = winner_of(proof.value, board.turn)
    plies = proof.plies if distance else None
    return Solution(
        proof.value, winner, proof.move, plies, limits.nodes - spent, limits.seconds - started
    )
