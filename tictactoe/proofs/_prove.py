"""One call of `prove`.

1. If there is a journal, its results go back into the forest of trees.
2. Otherwise the search of `solve` has a first try, which is enough for most positions.
3. Workers do jobs from the forest until it has a conclusion. Each result goes to the journal.
4. The writer puts the certificate together from the journal's steps and the trees' own.
"""

from __future__ import annotations

import contextlib
import functools
import warnings
from collections.abc import Callable, Generator, Iterable
from typing import TYPE_CHECKING, Any

from .. import _checks as checks
from .._checks import StopEvent
from .._files import writing
from .._kernel.base.table import TableMemory
from .._search.jobs import Goal, Job, JobLimits, JobResult
from .._search.resources import Resources
from ..board import Board
from ..errors import LimitReached
from ..results import Progress, Solution, as_dict, winner_of
from . import _writer
from ._first_try import first_try, general_draw
from ._forest import Forest
from ._journal import Entry, Journal
from ._memory import MemoryShares

if TYPE_CHECKING:
    from concurrent.futures import Executor

# The most for one search of a job. A job makes a little over two, so an interruption loses less
# than a minute.
SEARCH_SECONDS = 20.0
SEARCH_NODES = 1 << 24
# The first try gets this many times as much. Splitting a proof that it would soon have finished
# costs several times more.
FIRST_TRY_FACTOR = 2
SEARCHES_PER_CALL = 4  # Searches shrink to fit tight limits, so that each call finishes a job.
SECONDS_BEFORE_SHARING = 1.0  # The first try is short if other workers are idle meanwhile.
# Estimating progress walks the whole tree, so it waits until the results grow by this factor.
ESTIMATE_GROWTH = 1.002
# If a larger certificate of another position is replaced, and is above this size, a copy is kept.
WORTH_KEEPING_BYTES = 1 << 18


class ProofProgress(Progress):
    """A `Progress` that also has `closed`, a guess at the share of the proof that is done.

    The share can fall, when the prover gives up a move.

    >>> so_far = ProofProgress(nodes=100, seconds=0.1, closed=0.25)
    >>> print(f"{so_far.closed:.0%} after {so_far.nodes} nodes")
    25% after 100 nodes
    """

    closed: float = 0.0

    def __new__(cls, nodes: int, seconds: float, closed: float = 0.0) -> ProofProgress:
        # `closed` is no item of the tuple, which unpacks as any `Progress` does.
        progress = super().__new__(cls, nodes, seconds)
        progress.closed = closed
        return progress

    def __repr__(self) -> str:
        return f"ProofProgress(nodes={self.nodes}, seconds={self.seconds}, closed={self.closed})"

    def __eq__(self, other: object) -> bool:
        return super().__eq__(other) is True and self.closed == getattr(
            other, "closed", self.closed
        )

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = Progress.__hash__

    def _replace(self, **changes: float) -> ProofProgress:
        return ProofProgress(**{**self._asdict(), "closed": self.closed, **changes})

    def to_dict(self) -> dict[str, Any]:
        """Return the fields in plain JSON types."""
        return as_dict(self, "closed")


class ProofRun:
    """One call of `prove`.

    The journal keeps the jobs' results with their steps. `_log` keeps the steps by which the trees
    join those results. The certificate is written from the two.
    """

    def __init__(
        self,
        board: Board,
        path: str,
        resources: Resources,
        executor: Executor | None,
        time: float | None,
        nodes: int | None,
        stop: StopEvent | None,
        progress: Callable[[ProofProgress], object] | None,
    ) -> None:
        checks.callback(progress)
        self._board, self._path, self._executor, self._progress = board, path, executor, progress
        self._shares = MemoryShares(resources.memory_mb, resources.threads)
        on_progress = None if progress is None else self._report_progress
        self._new_limits = functools.partial(checks.limits, time, nodes, stop, on_progress)
        self._limits = self._new_limits()
        self._whole_call = JobLimits(self._limits.seconds_left, self._limits.nodes_left)
        self._log = _writer.StepFile()
        self._forest = Forest(board, self._shares.tree_bytes, self._log.add)
        self._journal = Journal(f"{path}.journal", board)
        self._estimated_at, self._closed = 0, 0.0  # A count of results, and the estimate then.

    def run(self) -> Solution:
        with writing.guard(self._path) as output, self._journal, contextlib.closing(self._log):
            if self._journal.is_resumed:
                self._resume()
            try:
                self._search()
            except (LimitReached, KeyboardInterrupt):
                self._journal.start_writing()
                raise
            value, move = self._write_certificate(output)
            self._journal.remove()
        winner = winner_of(value, self._board.turn)
        return Solution(value, winner, move, None, self._limits.nodes, self._limits.seconds)

    def _resume(self) -> None:
        forest, is_thorough = self._forest, self._job_limits(workers=1).is_thorough
        for number, (goal, path, result, was_hasty) in self._journal.earlier_entries():
            if is_thorough and was_hasty:
                result.unsolved = []  # Keep its lemmas, but choose its moves again.
            if result.lemmas or result.unsolved:
                forest.take(goal, path, result, number)
        forest.catch_up()
        for hero_to_move in True, False:  # The first try would find these, but is not repeated.
            if not forest.is_done and not forest.holds(hero_to_move):
                self._take_at_root(general_draw(self._board, hero_to_move))
        # Start the clock again, or a long journal would leave no time to work, call after call.
        self._limits = self._new_limits()

    def _search(self) -> None:
        forest, journal, limits = self._forest, self._journal, self._limits
        table = self._shares.new_table()
        if not journal.is_resumed or self._board.winner is not None:  # No job takes a won game.
            most = self._job_limits(workers=1, factor=FIRST_TRY_FACTOR)
            if self._executor is not None or self._shares.threads > 1:
                most = JobLimits(min(most.seconds, SECONDS_BEFORE_SHARING), most.nodes)
            self._take_at_root(first_try(self._board, table, self._shares, most, limits))
        if forest.is_done:
            return
        journal.start_writing()
        results = self._run_jobs(table)
        del table  # An executor's workers have their own.
        with contextlib.closing(results):
            for job, result in results:
                forest.release(job)
                if result.lemmas or result.unsolved:  # It has neither if a limit came first.
                    is_hasty = not job.limits.is_thorough
                    number = journal.add(Entry(job.goal, job.path, result, is_hasty))
                    forest.take(job.goal, job.path, result, number)
                if forest.is_done:
                    break
                self._poll()  # A short job never gets as far as polling.
        if not forest.is_done:
            raise LimitReached(limits.nodes, limits.seconds)

    def _take_at_root(self, results: Iterable[tuple[Goal, JobResult]]) -> None:
        for goal, result in results:
            self._forest.take(goal, (), result, self._journal.add(Entry(goal, (), result)))

    def _run_jobs(self, table: TableMemory) -> Generator[tuple[Job, JobResult], None, None]:
        from .._jobs.run import worker_count  # A short proof never loads these two.
        from .._search.dispatch import LocalWorkers, run_on_executor

        executor, shares = self._executor, self._shares
        workers = shares.threads if executor is None else worker_count(executor)

        def next_job() -> Job | None:
            return self._forest.next_job(self._job_limits(workers))

        if executor is None:
            new_worker = functools.partial(shares.new_worker, self._board, table)
            return LocalWorkers(workers, new_worker).run(next_job, self._limits)
        new_worker = functools.partial(MemoryShares(shares.memory_mb).new_worker, self._board)
        return run_on_executor(executor, workers, new_worker, next_job, self._limits)

    def _job_limits(self, workers: int, factor: int = 1) -> JobLimits:
        nodes = max(self._whole_call.nodes // workers // SEARCHES_PER_CALL, 1)
        return JobLimits(
            min(self._whole_call.seconds / SEARCHES_PER_CALL, factor * SEARCH_SECONDS),
            min(nodes, factor * SEARCH_NODES),
        )

    def _write_certificate(self, output: writing.Output) -> tuple[int, int | None]:
        """Return the value and a move that keeps it. No limit ends this, but Ctrl-C does."""
        value, move, conclusions = self._forest.conclusion()

        def result(number: int) -> JobResult:
            self._poll()
            return self._journal.result(number)

        other_size = _writer.size_if_of_other_position(self._path, self._board)
        with output.replacing() as file:
            writer = _writer.Writer(file, self._board, self._log, self._shares.merged_steps)
            writer.write(value, conclusions, result)
            if other_size > max(file.tell(), WORTH_KEEPING_BYTES):
                output.keep_old()
        if output.copy is not None:
            warnings.warn(f"the certificate that was there is kept as {output.copy}", stacklevel=4)
        return value, move

    def _poll(self) -> None:
        """Look at Ctrl-C, `stop` and `progress`."""
        self._limits.add_nodes(0)

    def _report_progress(self, so_far: Progress) -> None:
        assert self._progress is not None
        if self._journal.count > self._estimated_at * ESTIMATE_GROWTH:
            self._estimated_at, self._closed = self._journal.count, float(self._forest.closed_share)
        self._progress(ProofProgress(*so_far, 1.0 if self._forest.is_done else self._closed))
