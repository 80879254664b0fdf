"""The prover for open boards: a tree of jobs in which the engine chooses the winner's moves."""

from __future__ import annotations

import contextlib
import math

from .._kernel.base.limits import Limits
from .._kernel.base.outcome import Outcome
from .._kernel.threats.dfpn import LEMMA_NEEDS as LEMMA_NEEDS
from ..board import Board
from .dispatch import Crew
from .jobs import Goal, Job, JobLimits
from .nodes import HeroNode
from .provers import Workspace
from .tree import ProofTree
from .worker import Worker

SPARE_BYTES = 14 << 20  # For the lemmas of all the threads.
# One search of a job may take so many turns' nodes. More would hold up the other provers.
TURNS_PER_SEARCH = 4
LEAST_SEARCH_NODES = 150_000


def hire_crew(board: Board, space: Workspace) -> Crew:
    count = space.threads.count
    return Crew(count, lambda: Worker(board, space.table, SPARE_BYTES // count))


class GuidedProver:
    """It proves wins only, for the side to move or with `by_mover` false the other."""

    def __init__(self, board: Board, by_mover: bool, limits: Limits, crew: Crew) -> None:
        self._tree = ProofTree(board, Goal(by_mover, wins=True, is_guided=True))
        self._limits, self._crew = limits, crew
        self._credit = 0  # In nodes. A job is never cut short, so a turn may end in debt.

    @property
    def is_promising(self) -> bool:
        return self._tree.is_promising

    @property
    def move(self) -> int | None:
        root = self._tree.root
        return root.move if isinstance(root, HeroNode) else None

    def run(self, nodes: int) -> Outcome:
        tree, limits = self._tree, self._limits
        last_node = limits.nodes + self._credit + nodes
        effort = JobLimits(nodes=max(TURNS_PER_SEARCH * nodes, LEAST_SEARCH_NODES))

        def next_job() -> Job | None:
            return tree.next_job(effort) if limits.nodes < last_node else None

        with contextlib.closing(self._crew.reports(next_job, limits)) as reports:
            for job, report in reports:
                if limits.is_cut_off:
                    break  # The tree ends with the call, and a long report is slow to take in.
                tree.release(job)
                tree.take(job.path, report, 0)
                if tree.root.proven is not None:
                    break
        self._credit = min(last_node - limits.nodes, 0)
        if tree.root.proven is not None:
            return Outcome.PROVEN
        return Outcome.INCONCLUSIVE if tree.root.cost == math.inf else Outcome.PAUSED
