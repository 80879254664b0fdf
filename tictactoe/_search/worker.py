"""Does the jobs of a long proof, one at a time, and keeps what it learns for the next."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable

from .._kernel.alphabeta.search import DECISIVE_SCORE, DEEPEST, AlphaBetaSearch
from .._kernel.base.limits import Limits
from .._kernel.base.outcome import Outcome
from .._kernel.base.table import TableMemory
from .._kernel.base.threads import SearchThreads
from .._kernel.lemmas.lemma import LemmaCache
from .._kernel.lemmas.steps import StepLog
from ..board import Board
from . import costs, schedule
from .jobs import (
    COMPRESSION,
    HERE,
    PASS,
    QUICK_COMPRESSION,
    Job,
    JobLimits,
    JobResult,
    Unsolved,
    after,
    compressed,
)
from .networks import weights_for
from .provers import Derived, ExactProver, ThreatProver, Workspace, expected_nodes
from .resources import nested

FRESH_LOG_SHARE = 0.5  # A job starts a new log if more of the old one is used,
LAST_LOG_SHARE = 0.75  # and ends once this share is used.
SWEEP_SHARE = 0.25  # A job starts on no further reply after this share of its seconds.


class Worker:
    """Has `cache_bytes` for the lemmas that it finds, and `log_bytes`, if any, for their steps.

    The engine shares the provers' table. Its keys differ, so an opinion is never taken for a proof.
    """

    def __init__(
        self, root: Board, table: TableMemory, cache_bytes: int, log_bytes: int = 0
    ) -> None:
        self._root, self._table = root, table
        self._cache_bytes, self._log_bytes = cache_bytes, log_bytes
        self._start_afresh()

    def _start_afresh(self) -> None:
        """The cache and the logged table name the log's steps, so all are replaced together."""
        self._log = StepLog(self._log_bytes) if self._log_bytes else None
        self._cache = LemmaCache(self._root._snapshot(), self._cache_bytes, self._log)
        self._logged_table = TableMemory(self._cache_bytes)

    def work(self, job: Job, limits: Limits) -> JobResult:
        """At a limit, the result has what was finished before it."""
        if self._log is not None and self._log.share_used > FRESH_LOG_SHARE:
            self._start_afresh()
        self._job, self._limits = job, limits
        first_node, started = limits.nodes, limits.seconds
        board = functools.reduce(after, job.path, job.root)
        result, steps = JobResult(), []
        untried = list(job.replies) or [(HERE,)]
        if job.goal.is_guided and len(untried) > 1:
            untried = self._most_stubborn_first(board, untried)
        while untried:
            reply = untried.pop(0)[0]
            found = self._attempt(after(board, reply), is_choosing=reply == HERE)
            if isinstance(found, Derived):
                result.lemmas.append((reply, found.lemma.parts))
                steps.append(found.step)
                result.move = found.move if reply == HERE else None
                left = set(found.lemma.unanswered(board._snapshot()) or ()) if untried else set()
                untried = [alike for alike in untried if left.issuperset(alike)]
            elif not limits.reached:
                result.unsolved.append((reply, found))
                if reply == PASS or sum(hard.cost for _, hard in result.unsolved) >= job.ceiling:
                    break
            if self._is_spent(limits.nodes - first_node, limits.seconds - started):
                break
        if steps and self._log is not None:
            # A draw's steps are copied into the certificate. A guided win's are merged first.
            level = QUICK_COMPRESSION if job.goal.is_guided else COMPRESSION
            result.steps = compressed(self._log.write(steps, board.cols), level)
        result.nodes, result.seconds = limits.nodes - first_node, limits.seconds - started
        return result

    def _is_spent(self, nodes: int, seconds: float) -> bool:
        most = self._job.limits
        return (
            self._limits.reached
            or nodes >= min(most.nodes, costs.SWEEP_NODES)
            or seconds >= most.seconds * SWEEP_SHARE
            or (self._log is not None and self._log.share_used > LAST_LOG_SHARE)
        )

    def _attempt(self, board: Board, is_choosing: bool) -> Derived | Unsolved:
        """Try to prove a position with the hero to move."""
        if board.winner is not None or (board.is_over and self._job.goal.wins):
            return Unsolved(math.inf)
        if not self._job.goal.is_guided:
            return self._attempt_exactly(board)
        return self._attempt_with_threats(board, is_choosing)

    def _limits_for(self, board: Board) -> JobLimits:
        """A position in which a move can end the game is never left to the tree."""
        return JobLimits() if board._empties() <= 1 or board.winning_moves() else self._job.limits

    def _attempt_exactly(self, board: Board) -> Derived | Unsolved:
        wins, most = self._job.goal.wins, self._limits_for(board)
        # Where the engine can judge a defence, the searches are short and the moves well chosen.
        is_careful = not wins and most.is_thorough and weights_for(board) is not None
        unrated = 0 if is_careful else schedule.UNRATED_NODES
        assert self._log is not None, "only a certificate needs a tree of exact searches"
        with nested(self._limits, most.seconds, most.nodes) as limits:
            threads = SearchThreads(1, limits)
            space = Workspace(threads, self._table, None, self._cache, self._logged_table)
            prover = ExactProver(board, wins, space, unrated_nodes=unrated)
            outcome = prover.run(costs.FIRST_EXACT_NODES if is_careful else None)
            if outcome is Outcome.PAUSED and is_careful:
                outcome = prover.run(costs.exact_nodes(prover.expected_nodes))
        if outcome is Outcome.PAUSED and is_careful and prover.expected_nodes:
            with nested(self._limits, most.seconds, most.nodes) as limits:
                return self._choose_defence(board, prover, limits)
        if outcome is Outcome.PAUSED:
            return costs.unsettled(prover.promising_moves(), wins)
        if (outcome is Outcome.PROVEN) != wins:
            return Unsolved(math.inf)
        known = board.legal_moves() if prover.move is None else [prover.move]
        return prover.derive() or costs.unsettled(known, wins)

    def _choose_defence(self, board: Board, prover: ExactProver, limits: Limits) -> Unsolved:
        """Order the moves of a hero who must hold, where one exact search was not enough.

        That search is slow to see the foe's long attacks. The threat search and the engine are not.
        """
        space = Workspace(SearchThreads(1, limits), self._table, self._table)
        if ThreatProver(board, False, space).run(costs.REFUTING_NODES) is Outcome.PROVEN:
            return Unsolved(math.inf)
        moves, expected, opinions = prover.promising_moves(), prover.expected_nodes or 1, []
        for child in map(board._after, moves[: costs.COMPARED_DEFENCES]):
            engine = self._engine(child)
            limits.begin_slice(costs.opinion_nodes(expected))
            engine.run(limits)
            if limits.reached:
                break
            replies = map(child._after, child.legal_moves())
            nodes = sum(expected_nodes(each, False) for each in replies if not each.is_over)
            opinions.append(costs.Opinion(1 + nodes, engine.score))
        return costs.defences(moves, opinions, expected)

    def _attempt_with_threats(self, board: Board, is_choosing: bool) -> Derived | Unsolved:
        """Try a short threat search. Then the engine says whether more is worthwhile."""
        if is_choosing:
            plan = costs.plan_for_choice(self._job.cost)
        else:
            plan = costs.plan_for_reply(board.rows * board.cols - board._empties())
        most = self._limits_for(board)
        with nested(self._limits, most.seconds, most.nodes) as limits:
            space = Workspace(SearchThreads(1, limits), self._table, self._table, self._cache)
            threats = ThreatProver(board, True, space)
            engine = functools.cache(lambda: self._engine(board))
            is_proven = _prove_by_turns(threats, engine, limits, plan)
            compared = []
            if plan.comparison and not is_proven and engine().score < costs.SURE_SCORE:
                compared = self._compared_moves(board, limits, plan.comparison)
        if is_proven:
            nodes = min(2 * most.nodes, costs.DERIVING_NODES)
            with nested(self._limits, most.seconds, nodes) as limits:
                if derived := threats.derive(limits):
                    return derived
        if not is_choosing and engine().score < costs.SURE_SCORE:
            return Unsolved(costs.cost_of(engine().score))
        return costs.choice(engine().score, compared or engine().choices)

    def _compared_moves(self, board: Board, limits: Limits, nodes: int) -> list[int]:
        """Return the best few moves, each searched in full, or none if a limit cuts that short.

        The usual search stays with the first good move, and hardly looks at those with poor priors.
        That is enough to win a game, but the proof can be ten times as long.
        """
        game, weights = board._snapshot(), weights_for(board)
        search = AlphaBetaSearch(game, self._table, weights, count=costs.MAX_MOVES)
        lines = search.lines
        limits.begin_slice(nodes)
        for depth in range(1, DEEPEST + 1):
            search.target = depth
            if search.run(limits) is Outcome.PAUSED:
                break
            lines = search.lines
        return [line[0] for score, line in lines if score > -DECISIVE_SCORE and not limits.reached]

    def _engine(self, board: Board) -> AlphaBetaSearch:
        return AlphaBetaSearch(board._snapshot(), self._table, weights_for(board), 0, any_win=True)

    def _most_stubborn_first(
        self, board: Board, replies: list[tuple[int, ...]]
    ) -> list[tuple[int, ...]]:
        """Sort the replies, so that a poor move of the hero's is found out early."""
        if board.is_over:
            return replies
        ranks = {move: rank for rank, move in enumerate(self._engine(board).choices)}
        return sorted(replies, key=lambda alike: min(ranks.get(m, len(ranks)) for m in alike))


def _prove_by_turns(
    threats: ThreatProver,
    engine: Callable[[], AlphaBetaSearch],
    limits: Limits,
    plan: costs.NodePlan,
) -> bool:
    if threats.run(plan.threats_first) is Outcome.PROVEN:
        return True
    limits.begin_slice(plan.engine)
    engine().run(limits)
    if engine().score < DECISIVE_SCORE:
        return False
    threats.suggest(engine().line[0])
    return threats.run(plan.threats_last) is Outcome.PROVEN
