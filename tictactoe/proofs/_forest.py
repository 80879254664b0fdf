"""The trees of jobs for one position, one for each thing that might be true.

A win takes one closed tree, in which the winner is the hero. A draw takes two, in which each side
holds. Nobody knows beforehand which will close, so the more likely ones get more of the time.
"""

from __future__ import annotations

import math

from .._kernel.exact.line_game import LineGame
from .._search.costs import MOST_EXACT_NODES
from .._search.derivations import Derivation, Log, Move
from .._search.jobs import PASS, Goal, Job, JobLimits, JobResult
from .._search.nodes import HeroNode
from .._search.schedule import NARROW, widest_draw
from .._search.tree import ProofTree, TreeMemory
from .._search.value import any_move, cannot_be_lost
from ..board import Board

# A tree with a handicap of n gets an nth of the time of one with none.
LONG_SHOT_HANDICAP = 32.0
EXACT_WIN_HANDICAP = 8.0  # The other side's attempt to hold does the same searches.
CELLS_PER_DOUBLING = 8  # Beyond a width that suits it, these double an exact search's handicap.
EXACT_NODES_PER_SECOND = 200_000  # Roughly.
# The engine thinks for long where it sees little hope, so such a tree is charged this in advance.
LONG_SHOT_SECONDS = 2.0


class Forest:
    def __init__(self, board: Board, tree_bytes: int, log: Log) -> None:
        self._board, self._memory, self._log = board, TreeMemory(tree_bytes), log
        self._trees: dict[Goal, ProofTree] = {}
        # Spent on each tree's jobs, with an estimate for those that are running.
        self._seconds: dict[Goal, float] = {}
        self._width: int | None = None

    def _tree(self, goal: Goal) -> ProofTree:
        if goal not in self._trees:
            self._trees[goal] = ProofTree(self._board, goal, self._memory, self._log)
        return self._trees[goal]

    def take(self, goal: Goal, path: tuple[int, ...], result: JobResult, number: int) -> None:
        self._tree(goal).take(path, result, number)
        self._seconds[goal] = self._seconds.get(goal, 0) + result.seconds

    def catch_up(self) -> None:
        """Call this after a journal's results, which leave out what cached lemmas had closed."""
        for tree in self._trees.values():
            tree.catch_up()

    # What is known.

    def _closed_tree(self, hero_to_move: bool, wins: bool) -> ProofTree | None:
        for goal, tree in self._trees.items():
            if (goal.hero_to_move, goal.wins) == (
                hero_to_move,
                wins,
            ) and tree.root.proven is not None:
                return tree
        return None

    def holds(self, hero_to_move: bool) -> bool:
        """Whether it is proven that the side to move, or else the other side, cannot lose."""
        is_stolen = hero_to_move and cannot_be_lost(self._board)
        return is_stolen or self._closed_tree(hero_to_move, wins=False) is not None

    def _has_failed(self, goal: Goal) -> bool:
        return goal in self._trees and self._trees[goal].root.cost == math.inf

    @property
    def is_done(self) -> bool:
        has_win = any(self._closed_tree(hero_to_move, wins=True) for hero_to_move in (True, False))
        return has_win or (self.holds(True) and self.holds(False))

    @property
    def closed_share(self) -> float:
        """The share that is done of the open tree which has had the most time."""
        if self.is_done:
            return 1.0
        goals = [goal for goal in self._seconds if goal in self._open_goals()]
        return self._trees[max(goals, key=self._seconds.__getitem__)].closed if goals else 0.0

    def conclusion(self) -> tuple[int, int | None, list[Derivation]]:
        """The value, a move that keeps it, and the derivations of the lemmas that show it."""
        for hero_to_move, value in (True, 1), (False, -1):
            if tree := self._closed_tree(hero_to_move, wins=True):
                return value, self._move_of(tree), [_derivation_of(tree)]
        own, other = self._closed_tree(True, wins=False), self._closed_tree(False, wins=False)
        assert other is not None
        # Strategy stealing: on the empty board, the first player can pass and become the second.
        own_derivation = (
            _derivation_of(own) if own else self._log(Move(_derivation_of(other), PASS))
        )
        return 0, self._move_of(own or other), [own_derivation, _derivation_of(other)]

    def _move_of(self, tree: ProofTree) -> int | None:
        move = tree.root.move if isinstance(tree.root, HeroNode) else None
        return any_move(self._board) if move is None else move

    # Jobs.

    def next_job(self, most: JobLimits) -> Job | None:
        """Return a job from the tree whose turn it is, or if all those are taken, from another."""
        tried: list[Goal] = []
        # Looking for a job can close a tree, and so change which goals are open.
        while not self.is_done and (goals := self._open_goals()) != tried:
            tried = goals
            if job := self._job_among(goals, most):
                self._seconds[job.goal] = self._seconds.get(job.goal, 0) + _promised(job.goal, most)
                return job
        return None

    def _job_among(self, goals: list[Goal], most: JobLimits) -> Job | None:
        goals = sorted(goals, key=lambda goal: self._weighted_seconds(goal, most))
        # Never fall back on a less likely tree: its job would keep the worker for long.
        max_handicap = self._handicap(goals[0])
        for goal in goals:
            if self._handicap(goal) <= max_handicap and (job := self._tree(goal).next_job(most)):
                return job
        return None

    def release(self, job: Job) -> None:
        self._trees[job.goal].release(job)
        self._seconds[job.goal] -= _promised(job.goal, job.limits)

    def _open_goals(self) -> list[Goal]:
        """For each side: to hold, to win by exact searches, and to win by guided ones."""
        goals = []
        for attacker_moves in True, False:
            attack = Goal(attacker_moves, wins=True, is_guided=False)
            defence = Goal(not attacker_moves, wins=False, is_guided=False)
            is_lost = self._has_failed(Goal(attacker_moves, wins=False, is_guided=False))
            if not self.holds(defence.hero_to_move) and not is_lost:
                goals += [defence, attack]
                if self._live_cells() > NARROW and not self._has_failed(attack):
                    goals.append(Goal(attacker_moves, wins=True, is_guided=True))
        goals = [goal for goal in goals if not self._has_failed(goal)]
        if not goals:
            raise AssertionError(f"every result of {self._board!r} is refuted: this is a bug")
        return goals

    def _weighted_seconds(self, goal: Goal, most: JobLimits) -> float:
        """Return a tree's weighted time, its next job included. The lowest goes next."""
        seconds = self._seconds.get(goal, 0) + _promised(goal, most)
        if goal.is_guided and not self._tree(goal).is_promising:
            seconds += min(most.seconds, LONG_SHOT_SECONDS)
        return seconds * self._handicap(goal)

    def _handicap(self, goal: Goal) -> float:
        if goal.is_guided:
            is_promising = self._tree(goal).is_promising
            return 1 if is_promising else LONG_SHOT_HANDICAP
        width = self._live_cells()
        if goal.wins:
            return EXACT_WIN_HANDICAP * min(_doubled_beyond(NARROW, width), LONG_SHOT_HANDICAP)
        attacks = [each for each in self._open_goals() if each.is_guided]
        looks_won = any(self._tree(each).is_promising for each in attacks)
        easy_width = NARROW if looks_won else max(widest_draw(self._board.k), NARROW)
        return min(_doubled_beyond(easy_width, width), LONG_SHOT_HANDICAP)

    def _live_cells(self) -> int:
        if self._width is None:
            self._width = LineGame(self._board._snapshot(), True).width
        return self._width


def _doubled_beyond(easy_width: int, width: int) -> float:
    return math.pow(2, max(width - easy_width, 0) / CELLS_PER_DOUBLING)


def _promised(goal: Goal, most: JobLimits) -> float:
    """The seconds that a job is expected to take. A guided one is nearly always short."""
    nodes = min(most.nodes, MOST_EXACT_NODES)
    return 0 if goal.is_guided else min(most.seconds, nodes / EXACT_NODES_PER_SECOND)


def _derivation_of(tree: ProofTree) -> Derivation:
    assert tree.root.proven is not None
    return tree.root.proven.derivation
