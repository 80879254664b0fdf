"""The prover for open boards: a tree of jobs in which the engine chooses the winner's moves."""

from __future__ import annotations

import contextlib
import math

from .._kernel.base.limits import Limits
from .._kernel.base.outcome import Outcome
from ..board import Board
from .dispatch import LocalWorkers
from .jobs import Goal, Job, JobLimits
from .nodes import HeroNode
from .provers import Workspace
from .tree import ProofTree, TreeMemory
from .worker import Worker

# These come out of the 50 MB that a search may take on top of `memory_mb`.
CACHE_BYTES = 14 << 20  # For the cached lemmas of all the workers.
TREE_BYTES = 16 << 20  # The trees also get what the table leaves of `memory_mb`.
# One search of a job may take this many turns' nodes. More would hold up the other provers.
TURNS_PER_SEARCH = 4
MIN_SEARCH_NODES = 150_000


class TreeResources:
    """The workers and the memory that the trees for both sides' wins share."""

    def __init__(self, board: Board, space: Workspace) -> None:
        count = space.threads.count
        self.workers = LocalWorkers(count, lambda: Worker(board, space.table, CACHE_BYTES // count))
        self.memory = TreeMemory(TREE_BYTES + space.table.unused_bytes)


class GuidedProver:
    """Tries to prove a win for the side to move, or if not `by_mover`, for the other side."""

    def __init__(self, board: Board, by_mover: bool, limits: Limits, shared: TreeResources) -> None:
        self._tree = ProofTree(board, Goal(by_mover, wins=True, is_guided=True), shared.memory)
        self._limits, self._workers = limits, shared.workers
        self._credit = 0  # In nodes. It is negative if the last turn's last job overran the turn.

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
        most = JobLimits(nodes=max(TURNS_PER_SEARCH * nodes, MIN_SEARCH_NODES))

        def next_job() -> Job | None:
            return tree.next_job(most) if limits.nodes < last_node else None

        with contextlib.closing(self._workers.run(next_job, limits)) as results:
            for job, result in results:
                if limits.is_cut_off:
                    break  # The tree ends with the call, and a long result is slow to take in.
                tree.release(job)
                tree.take(job.path, result, 0)
                if tree.root.proven is not None:
                    break
        self._credit = min(last_node - limits.nodes, 0)
        if tree.root.proven is not None:
            return Outcome.PROVEN
        return Outcome.INCONCLUSIVE if tree.root.cost == math.inf else Outcome.PAUSED
