"""Proves a position's value, by giving the provers turns of growing length.

A value takes two answers: whether the mover can force a win, and whether the opponent can. The
exact search can give either answer; the threat search only finds wins, but much deeper ones.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from .._kernel.base.limits import Limits
from .._kernel.base.outcome import Outcome
from .._kernel.base.table import TableMemory
from .._kernel.exact import narrow, wide
from .._kernel.exact.line_game import LineGame
from .._kernel.threats.dfpn import ThreatSearch
from .._run.threads import run_together
from .._text.notation import GameT
from ..board import Board
from ._priors import priors_for

NARROW = 64  # The most cells that the one-word search takes.
FIRST_TURN = 512  # In nodes.
LONGEST_TURN = 1 << 24
LESSER_SHARE = 8  # The prover that suits a position less, and the opponent's question, get 1/8.
CROWDED = 24  # With so few live cells the exact search needs no help.
LINES_PER_NODE = 24  # A wide node takes as long as a threat node for each so many of its lines.


def after(board: GameT, move: int) -> GameT:
    board = board.copy()
    board.push(move)
    return board


class Tables(NamedTuple):
    table: TableMemory
    threads: int = 1
    hints: TableMemory | None = None  # An engine's table, for the threat search.


class ExactProver:
    """The exact search of one question, on every thread."""

    def __init__(self, board: Board, by_mover: bool, tables: Tables, deadline: int | None = None):
        question = LineGame(board._snapshot(), by_mover, deadline, tables.threads > 1)
        self.width, self.lines = question.width, question.lines
        prover = narrow.ExactSearch if self.width <= NARROW else wide.ExactSearch
        self.provers = [prover(question, tables.table) for _ in range(tables.threads)]
        self.move: int | None = None

    def run(self, limits: Limits) -> bool | None:
        index = run_together(self.provers, limits)
        if index is None:
            return None
        self.move = self.provers[index].move
        return self.provers[index].run(limits) is Outcome.PROVEN


class Portfolio:
    """Whether one side can force a win."""

    def __init__(self, board: Board, by_mover: bool, tables: Tables) -> None:
        self.board, self.by_mover, self.tables = board, by_mover, tables
        self.exact = ExactProver(board, by_mover, tables)
        self.threats: list[ThreatSearch] | None = None
        self.wins: bool | None = None
        self.move: int | None = None

    def take_turn(self, limits: Limits, nodes: int) -> None:
        exact = self.exact
        if exact.width <= NARROW:
            self._search_exactly(limits, nodes)
            if exact.width > CROWDED and nodes >= 4 * FIRST_TURN:
                self._search_threats(limits, nodes // LESSER_SHARE)
        else:
            self._search_threats(limits, nodes)
            share = LESSER_SHARE if self.threats else 1
            self._search_exactly(limits, nodes * LINES_PER_NODE // exact.lines // share + 1)

    def _search_exactly(self, limits: Limits, nodes: int) -> None:
        if self.wins is None:
            limits.begin_slice(nodes)
            self.wins, self.move = self.exact.run(limits), self.exact.move

    def _search_threats(self, limits: Limits, nodes: int) -> None:
        if self.wins is not None or self.threats == []:
            return
        table, threads, hints = self.tables
        if self.threats is None:
            game, priors = self.board._snapshot(), priors_for(self.board.k)
            self.threats = [
                ThreatSearch(game, self.by_mover, table, priors, hints) for _ in range(threads)
            ]
        limits.begin_slice(nodes)
        index = run_together(self.threats, limits)
        if index is not None and self.threats[index].run(limits) is Outcome.PROVEN:
            self.wins, self.move = True, self.threats[index].move
        elif index is not None:
            self.threats = []


class Proof:
    """The value of a position that nobody changes meanwhile, and a move that keeps it."""

    def __init__(self, board: Board, tables: Tables) -> None:
        self.board, self.tables = board, tables
        self.value: int | None = None
        self.plies: int | None = None
        self._move: int | None = None
        self._inquiries: dict[bool, Portfolio] = {}
        self._open = [True, False]  # Who may still win, as `by_mover`.
        self._turn = FIRST_TURN
        if board.is_over:
            self.value, self.plies = (-1 if board.winner else 0), 0
        elif wins := board.winning_moves():
            self.value, self.plies, self._move = 1, 1, wins[0]
        elif board._empties() == board.rows * board.cols:
            # Strategy stealing: were there a win for the second player, the first could play
            # anywhere and then follow it. For the same reason any first move keeps a draw.
            self._open = [True]

    @property
    def move(self) -> int | None:
        """Where any move keeps the value, a block if there is one to make, else a central cell."""
        if self._move is not None or self.board.is_over:
            return self._move
        blocks = self.board.winning_moves(self.board.turn.opponent)
        return blocks[0] if blocks else self.board._central_move()

    def is_narrow(self) -> bool:
        """Whether few enough cells are live for the exact search to stand a chance."""
        return self.board._empties() <= NARROW or (
            self.board._empties() < self.board.rows * self.board.cols * 0.6
            and LineGame(self.board._snapshot(), True).width <= NARROW
        )

    def expect(self, value: int) -> None:
        """Give most of the work to the side that looks like winning."""
        self._open.sort(reverse=value >= 0)

    def settle(self, limits: Limits, nodes: float = math.inf) -> bool:
        """Work for about `nodes`. Returns whether `value` is known."""
        last = limits.nodes + nodes
        while self.value is None:
            if limits.reached or limits.nodes >= last:
                return False
            turn = int(min(self._turn, last - limits.nodes))
            for rank, by_mover in enumerate(self._open[:]):
                if self.value is None:
                    lesser = rank > 0 and len(self._open) > 1
                    self._inquire(by_mover, limits, turn // LESSER_SHARE if lesser else turn)
            self._turn = min(2 * self._turn, LONGEST_TURN)
        return True

    def _inquire(self, by_mover: bool, limits: Limits, nodes: int) -> None:
        if by_mover not in self._inquiries:
            self._inquiries[by_mover] = Portfolio(self.board, by_mover, self.tables)
        inquiry = self._inquiries[by_mover]
        inquiry.take_turn(limits, nodes)
        if inquiry.wins:
            self.value, self._move = (1 if by_mover else -1), inquiry.move
        elif inquiry.wins is False:
            self._open.remove(by_mover)
            self._move = self._move if by_mover else inquiry.move
            self.value = None if self._open else 0

    def measure(self, limits: Limits, nodes: int | None = None) -> bool:
        """Once `value` is known, find `plies`, and the move that wins soonest or loses latest."""
        if self.plies is None and self.value == 0:
            self.plies = self.board._empties()
        winning, moves = self.value == 1, 1
        last = None if nodes is None else limits.nodes + nodes
        while self.plies is None:
            limits.begin_slice(None if last is None else last - limits.nodes)
            search = ExactProver(self.board, winning, self.tables, deadline=moves)
            wins = search.run(limits)
            if wins is None:
                return False
            if wins == winning:
                self._move = search.move
            if wins:
                self.plies = 2 * moves - winning
            moves += 1
        return True
