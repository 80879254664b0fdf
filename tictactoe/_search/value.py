"""Proves a position's value, and then the length of the game.

A value takes up to two answers: whether the mover can force a win, and whether the opponent can.
The game is a draw if neither can.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from .._game import Game
from .._kernel.base.outcome import Outcome
from .._kernel.base.table import TableMemory
from .._kernel.exact.line_game import LineGame
from .._kernel.game.rules import GOMOKU_NEEDS
from ..board import Board
from ..results import Solution, winner_of
from . import schedule
from .provers import (
    DeadlineProver,
    Derived,
    ExactProver,
    HintSearch,
    ThreatProver,
    Workspace,
    complete_prover,
    is_positional,
)

if TYPE_CHECKING:
    from .._kernel.base.limits import Limits
    from .._kernel.threats.fours import FourSearch
    from .full_width import FullWidthProver
    from .general_draws import GeneralDraw
    from .guided import GuidedProver, TreeResources


def can_prove(board: Game) -> bool:
    return is_positional(board) or board._rules.gives(GOMOKU_NEEDS)


def require_provable(board: Game, what: str) -> None:
    if not can_prove(board):
        board._rules.require(GOMOKU_NEEDS, what)


def is_solvable(board: Game) -> bool:
    """Whether few enough cells are live for a complete search to stand a chance."""
    empties = board._empties()
    if is_positional(board):
        return empties <= schedule.NARROW or (
            empties < board.rows * board.cols * schedule.SPARSE_SHARE
            and LineGame(board._snapshot(), True).width <= schedule.NARROW
        )
    if not can_prove(board):
        return False
    from .._kernel.fullwidth.search import FullWidthSearch  # Freestyle never loads it.

    return (
        FullWidthSearch(board._snapshot(), True, TableMemory(0)).width <= schedule.FULL_WIDTH_REACH
    )


def cannot_be_lost(board: Board) -> bool:
    """Whether strategy stealing shows that the mover can at least draw, and with any first move.

    Suppose that the second player had a win from the empty board. Then the first could play
    anywhere and follow that strategy, for an extra stone never harms its owner; so both would win.
    And where the first player cannot win either, a first stone only makes the draw easier to hold.
    """
    return board._empties() == board.rows * board.cols and is_positional(board)


def any_move(board: Board) -> int | None:
    """Choose where every move keeps the value: a block if there is one, else a central cell."""
    if board.is_over:
        return None
    blocks = [move for move in board.winning_moves(board.turn.opponent) if board.is_legal(move)]
    return blocks[0] if blocks else board._central_move()


def _tree_resources(board: Board, space: Workspace) -> TreeResources:
    from .guided import TreeResources  # A short proof never loads it, or the engine.

    return TreeResources(board, space)


class ValueSearch:
    """Finds a position's value, and a move that keeps it. The board must not change meanwhile.

    Two provers work in long steps, so they are used only on request: the general draws with
    `may_tile`, and the tree of jobs with `may_guide` or after `guide_mover`.
    `schedule.threat_nodes` explains `threat_lead`.
    """

    def __init__(
        self,
        board: Board,
        space: Workspace,
        *,
        may_tile: bool = False,
        may_guide: bool = False,
        threat_lead: int = 0,
    ) -> None:
        require_provable(board, "a proof")
        self.board, self.space, self.limits = board, space, space.threads.limits
        self.value: int | None = None
        self.plies: int | None = None
        self._move: int | None = None
        self._may_tile, self._threat_lead = may_tile, threat_lead
        self._tree_resources: Callable[[], TreeResources] | None = None  # Made on first use.
        if may_guide:
            self._tree_resources = functools.cache(functools.partial(_tree_resources, board, space))
        # These two are by question: True for the mover's win, and False for the opponent's.
        self.portfolios: dict[bool, Portfolio] = {}
        self.general_draws: dict[bool, GeneralDraw] = {}
        # The questions that are still open. The first gets most of the work.
        self._contenders = [True] if cannot_be_lost(board) else [True, False]
        self._round = schedule.FIRST_ROUND
        self._is_solvable: bool | None = None
        self._fours: FourSearch | None = None
        self._may_have_fours = board._empties() > schedule.NARROW
        if board.is_over:
            self.value, self.plies = (-1 if board.winner else 0), 0
        elif wins := board.winning_moves():
            self.value, self.plies, self._move = 1, 1, wins[0]

    @property
    def wins_by_fours(self) -> bool:
        return self._fours is not None and self._fours.plies > 0

    @property
    def move(self) -> int | None:
        return any_move(self.board) if self._move is None else self._move

    @property
    def found_move(self) -> int | None:
        """As `move`, but None where the proof names none, since any keeps the value."""
        return self._move

    @property
    def is_solvable(self) -> bool:
        if self._is_solvable is None:
            self._is_solvable = is_solvable(self.board)
        return self._is_solvable

    def favour(self, mover: bool) -> None:
        """Give most of the work to the mover's win, or else to the opponent's."""
        self._contenders.sort(reverse=mover)

    @property
    def may_win(self) -> bool:
        """Whether the mover's win is still not disproven."""
        return True in self._contenders

    @property
    def safe_move(self) -> int | None:
        """A move that is proven to keep the opponent from winning, while the value is open."""
        return self._move if self.value is None else None

    def note_safe_move(self, move: int) -> None:
        """Take in a proof from elsewhere that the opponent cannot win after this move."""
        self._move, self._contenders = move, [each for each in self._contenders if each]
        if not self._contenders:
            self.value = 0

    def guide_mover(self) -> None:
        """From now on, let a tree of jobs help with the mover's win, if the rules allow one."""
        portfolio = self.portfolios.get(True)
        if portfolio is not None and portfolio.tree_resources is None and is_positional(self.board):
            portfolio.tree_resources = functools.partial(_tree_resources, self.board, self.space)

    def settle(self, nodes: float = math.inf) -> bool:
        """Work for about `nodes`, within the limits. Return whether `value` is known."""
        limits = self.limits
        last = limits.nodes + nodes
        while self.value is None:
            if limits.reached or limits.nodes >= last:
                return False
            this_round = int(min(self._round, last - limits.nodes))
            if self.try_fours(schedule.fours_nodes(this_round)):
                return True
            for by_mover in self._contenders[:]:
                is_favoured = by_mover == self._contenders[0]
                self._ask(by_mover, schedule.question_nodes(this_round, is_favoured))
                # Past a limit, setting up the other question would only make the call late.
                if self.value is not None or limits.reached:
                    return self.value is not None
            if self._tree_resources is not None:
                self._contenders.sort(key=lambda by_mover: self.portfolios[by_mover].looks_hopeless)
            self._round = schedule.next_round(self._round)
        return True

    def try_general_draws(self) -> None:
        """With a long k, ask both questions now: a general draw may answer them with no search."""
        if self.value is None and schedule.may_tile(self.board.k, self.limits.seconds_left):
            for by_mover in self._contenders[:]:
                if self.value is None and not self.limits.reached:
                    self._ask(by_mover, 1)

    def try_fours(self, nodes: int) -> bool:
        """On an open board, look for a win by fours of the mover's. Return whether there is one."""
        if self._may_have_fours and nodes and not self.limits.reached:
            from .._kernel.threats.fours import FourSearch  # Small boards never load it.

            self._fours = self._fours or FourSearch(self.board._snapshot(), self.space.table)
            self.limits.begin_slice(nodes)
            outcome = self._fours.run(self.limits)
            self._may_have_fours = outcome is Outcome.PAUSED
            if outcome is Outcome.PROVEN:
                self._shorten(self._fours)
        return self.value == 1

    def _shorten(self, fours: FourSearch) -> None:
        """The first win that is found may have many needless fours."""
        self.limits.begin_slice(schedule.SHORTENING_NODES)
        while fours.plies > 3 and fours.run(self.limits) is Outcome.PROVEN:
            pass
        self.value, self._move = 1, fours.line[0]

    def _ask(self, by_mover: bool, nodes: int) -> None:
        is_new = by_mover not in self.portfolios
        if is_new:
            self.portfolios[by_mover] = Portfolio(
                self.board, by_mover, self.space, self._tree_resources, self._threat_lead
            )
        portfolio = self.portfolios[by_mover]
        outcome, move = portfolio.run(nodes), portfolio.move
        if is_new and outcome is Outcome.PAUSED and (draw := self._general_draw(by_mover)):
            self.general_draws[by_mover], outcome, move = draw, Outcome.DISPROVEN, draw.move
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
        from .general_draws import find_general_draw

        hero = board.turn.opponent if by_mover else board.turn
        return find_general_draw(board, hero, lambda: limits.seconds_left < 0)

    def deadline_prover(
        self, board: Board, by_mover: bool, deadline: int | None
    ) -> ExactProver | FullWidthProver | DeadlineProver:
        """Return the prover for a win within so many moves, here or a move or two later."""
        if deadline is None or self.is_solvable:
            return complete_prover(board, by_mover, self.space, deadline)
        return DeadlineProver(board, by_mover, self.space, deadline)

    def measure(self, nodes: int | None = None) -> bool:
        """Once `value` is known, find `plies`, and the move that wins soonest or loses latest.

        The winner gets a deadline of one move, then of two, and so on, until one is enough.
        """
        limits, winning, deadline = self.limits, self.value == 1, 1
        last = None if nodes is None else limits.nodes + nodes
        if self.plies is None and self.value == 0:
            self.plies = self._drawn_plies(math.inf if last is None else last)
            return self.plies is not None
        while self.plies is None:
            prover = self.deadline_prover(self.board, winning, deadline)
            outcome = prover.run(None if last is None else last - limits.nodes)
            if outcome is Outcome.PAUSED:
                return False
            if (outcome is Outcome.PROVEN) == winning:
                self._move = prover.move  # It wins in time, or holds out past this deadline.
            if outcome is Outcome.PROVEN:
                self.plies = 2 * deadline - winning
            deadline += 1
        return True

    def _drawn_plies(self, last_node: float) -> int | None:
        """A draw fills the board. But under renju X may run out of moves, so one is played out."""
        if not self.board._rules.has_forbidden:
            return self.board._empties()
        proof, plies = self, 0
        while (move := proof.move) is not None:
            proof, plies = ValueSearch(proof.board._after(move), self.space), plies + 1
            if not proof.settle(last_node - self.limits.nodes):
                return None
        return plies


def refutes(board: Board, move: int, space: Workspace, nodes: float) -> bool | None:
    """Whether the opponent wins after a move, or `None` if about `nodes` nodes do not tell."""
    reply = ValueSearch(board._after(move), space, threat_lead=schedule.THREAT_LEAD)
    reply._contenders = [True]  # So a value of 0 says only that the opponent cannot win.
    return reply.value == 1 if reply.settle(nodes) else None


def try_solve(
    board: Board, distance: bool, space: Workspace, nodes: int | None = None
) -> Solution | None:
    """Return the solution, or `None` if the limits, or about `nodes` nodes, come first."""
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


class Portfolio:
    """The provers take turns on one question: can the side to move, or the other, force a win?

    With `tree_resources` it also grows a tree of jobs, once an open board has resisted for a while.
    Where an extra stone can harm its owner, a `HintSearch` takes the tree's place.
    """

    def __init__(
        self,
        board: Board,
        by_mover: bool,
        space: Workspace,
        tree_resources: Callable[[], TreeResources] | None = None,
        threat_lead: int = 0,
    ) -> None:
        self.move: int | None = None  # The move with which the side to move gets its way.
        self._complete = complete_prover(board, by_mover, space)
        if tree_resources is not None and not is_positional(board):
            space = space._replace(hints=space.table)
        self._threats, self._lead = ThreatProver(board, by_mover, space, widens=True), threat_lead
        self.outcome = Outcome.PAUSED
        self._was_complete = True  # Whether it was the complete prover that answered.
        self._board, self._by_mover, self._space = board, by_mover, space
        self.tree_resources = tree_resources
        self._guided: GuidedProver | None = None
        self._hints: HintSearch | None = None

    def run(self, nodes: int) -> Outcome:
        """Give each prover its part of the nodes. The outcome is PAUSED unless one answers."""
        turns = [self._run_complete, self._run_threats]
        if schedule.threats_come_first(self._complete.width):
            turns.reverse()
        if self.tree_resources is not None and schedule.is_time_to_guide(
            nodes, self._complete.width
        ):
            outcome, nodes = self._run_guided(nodes, self.tree_resources)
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
        """Whether the engine has searched the position, and sees no way to a win."""
        return self._guided is not None and not self._guided.is_promising

    @property
    def _is_drawish(self) -> bool:
        board, width = self._board, self._complete.width
        return is_positional(board) and schedule.is_drawish(board.k, width, self.looks_hopeless)

    def derive(self, limits: Limits) -> Derived | None:
        """Return the lemma for the answer. This needs a portfolio without a tree."""
        if self._was_complete:
            assert isinstance(self._complete, ExactProver), "only a positional game has lemmas"
            return self._complete.derive()
        return self._threats.derive(limits)

    def _run_complete(self, nodes: int) -> tuple[Outcome, int | None]:
        prover, is_alone = self._complete, self._threats.has_given_up
        if not self._is_drawish:
            nodes = schedule.exact_nodes(nodes, prover.width, prover.lines, is_alone)
        return prover.run(nodes), prover.move

    def _run_threats(self, nodes: int) -> tuple[Outcome, int | None]:
        share = schedule.threat_nodes(nodes, self._complete.width, self._lead)
        if self._is_drawish:
            share = min(share, schedule.drawish_threat_nodes(nodes))
        outcome = self._threats.run(share)
        self._lead = max(self._lead - nodes, 0)
        return outcome, self._threats.move

    def _run_guided(
        self, nodes: int, tree_resources: Callable[[], TreeResources]
    ) -> tuple[Outcome, int]:
        """Return the outcome, and the nodes that are left for the other provers."""
        is_loaded = self._guided is not None or self._hints is not None
        if not is_loaded and not schedule.may_load_guide(self._space.threads.limits.seconds_left):
            return Outcome.INCONCLUSIVE, nodes
        from .guided import GuidedProver

        if not is_positional(self._board):
            return Outcome.INCONCLUSIVE, nodes - self._run_hints(nodes // schedule.HINT_SHARE)
        self._guided = self._guided or GuidedProver(
            self._board, self._by_mover, self._space.threads.limits, tree_resources()
        )
        share = schedule.guided_nodes(nodes, self._guided.is_promising)
        outcome = self._guided.run(share)
        self.move = self._guided.move
        return outcome, nodes - share

    def _run_hints(self, nodes: int) -> int:
        self._hints = self._hints or HintSearch(self._board, self._space)
        spent = self._hints.run(nodes)
        if self._by_mover and (move := self._hints.winning_move) is not None:
            self._threats.suggest(move)
        return spent
