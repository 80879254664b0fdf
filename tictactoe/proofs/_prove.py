"""One call of `prove`: the first try, the jobs, the journal and the certificate, in that order."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Generator, Iterable
from time import monotonic
from typing import TYPE_CHECKING

from .. import _checks as checks
from .._checks import StopEvent
from .._files import writing
from .._kernel.base.table import TableMemory
from .._search.jobs import Goal, Job, JobLimits, JobResult
from .._search.resources import Resources
from ..board import Board
from ..errors import LimitReached
from ..results import Progress, Solution, winner_of
from . import _writer
from ._first_try import first_try, general_draw
from ._forest import Forest
from ._journal import ProofJournal
from ._memory import Shares

if TYPE_CHECKING:
    from concurrent.futures import Executor

# A job makes two searches and a bit, so an interruption loses less than a minute.
SEARCH_SECONDS = 20.0
SEARCH_NODES = 1 << 24
# The first try makes one search, and derives its lemmas in less than half as long again. To split a
# proof that it would soon have finished costs several times as much.
FIRST_TRY_SEARCHES = 2
SEARCHES_PER_CALL = 4  # Under tight limits they shrink, so that each call still finishes a job.
SECONDS_BEFORE_EXECUTOR = 1.0  # Its workers are idle during the first try.
THOROUGH = JobLimits(2.0, 1 << 20)  # With less, the engine may be cut short as it chooses a move.
MOST_GRACE_SECONDS = 0.1  # For work after a `stop` that came while the journal was read.
# To estimate what is closed walks the whole tree, so it waits until the reports have grown so much.
ESTIMATE_GROWTH = 1.002


class ProofProgress(Progress):
    """A `Progress` that also has `closed`, a guess at the share of the proof that is done.

    The share can fall, when the prover gives up a move.

    >>> def report(so_far: ProofProgress) -> None:
    ...     print(f"{so_far.closed:.0%} after {so_far.nodes} nodes")
    >>> report(ProofProgress(nodes=100, seconds=0.1))
    0% after 100 nodes
    """

    closed: float = 0.0


class _Postponed:
    """A stop event that does not count as set during its first so many seconds."""

    def __init__(self, stop: StopEvent, seconds: float) -> None:
        self._stop, self._start = stop, monotonic() + seconds

    def is_set(self) -> bool:
        return monotonic() >= self._start and self._stop.is_set()


def _is_hasty(effort: JobLimits) -> bool:
    return effort.seconds < THOROUGH.seconds or effort.nodes < THOROUGH.nodes


class Proving:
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
        self._board, self._path, self._executor = board, path, executor
        self._shares = Shares(resources.memory_mb, resources.threads)
        self._progress, self._stop = progress, stop
        on_progress = None if progress is None else self._report_progress
        self._limits_with = functools.partial(checks.limits, time, nodes, progress=on_progress)
        self._limits = self._limits_with(stop)
        self._is_stopped_already = stop is not None and stop.is_set()
        self._most = JobLimits(self._limits.seconds_left, self._limits.nodes_left)
        self._forest = Forest(board)
        self._journal = ProofJournal(f"{path}.journal", board)
        self._closed = 0, 0.0  # After so many reports, this share.

    def run(self) -> Solution:
        journal = self._journal
        with journal:
            self._work_and_keep(is_resumed=self._resume())
            value, move, conclusions = self._forest.conclusion()
            most_steps = self._shares.merged_steps
            with writing.replacing(self._path) as file:
                _writer.write(
                    file, self._board, value, conclusions, journal, most_steps, self._poll
                )
        journal.remove()
        winner = winner_of(value, self._board.turn)
        return Solution(value, winner, move, None, self._limits.nodes, self._limits.seconds)

    def _resume(self) -> bool:
        """Take in the work of earlier calls. Returns whether there were any."""
        forest, stop = self._forest, self._stop
        if not self._journal.resume(forest.take, is_thorough=not _is_hasty(self._effort(1))):
            return False
        for hero_moves in True, False:
            if not forest.is_done and not forest.holds(hero_moves):
                self._take_at_root(general_draw(self._board, hero_moves))
        # Start the clock again, or a long journal would leave no time to work, call after call.
        if stop is not None and not self._is_stopped_already:
            stop = _Postponed(stop, min(self._limits.seconds, MOST_GRACE_SECONDS))
        self._limits = self._limits_with(stop)
        return True

    def _work_and_keep(self, is_resumed: bool) -> None:
        journal, reports_before = self._journal, self._journal.count
        try:
            self._work(is_resumed)
        except (LimitReached, KeyboardInterrupt):
            journal.keep()
            # Unlike `time` and `nodes`, `stop` comes unannounced. The next call must not set
            # itself a first job that it has no time for either.
            is_stopped = self._stop is not None and self._stop.is_set()
            if is_stopped and not self._is_stopped_already and journal.count == reports_before:
                journal.note_fruitless(self._limits.seconds)
            raise

    def _work(self, is_resumed: bool) -> None:
        forest, journal, limits = self._forest, self._journal, self._limits
        table = self._shares.new_table()
        if not is_resumed or self._board.winner is not None:
            effort = self._effort(workers=1, searches=FIRST_TRY_SEARCHES)
            if self._executor is not None:
                effort = JobLimits(min(effort.seconds, SECONDS_BEFORE_EXECUTOR), effort.nodes)
            self._take_at_root(first_try(self._board, table, self._shares, effort, limits))
        if not forest.is_done:
            journal.keep()
            reports = self._reports(table)
            del table  # An executor's workers have their own.
            with contextlib.closing(reports):
                for job, report in reports:
                    forest.release(job)
                    if report.lemmas or report.hard:  # Or else a limit came first.
                        number = journal.add(job.goal, job.path, report, _is_hasty(job.effort))
                        forest.take(job.goal, job.path, report, number)
                    if forest.is_done:
                        break
                    limits.add_nodes(0)  # A short job never looks at `stop` or `progress`.
        if not forest.is_done:
            raise LimitReached(limits.nodes, limits.seconds)

    def _take_at_root(self, reports: Iterable[tuple[Goal, JobResult]]) -> None:
        for goal, report in reports:
            self._forest.take(goal, (), report, self._journal.add(goal, (), report))

    def _reports(self, table: TableMemory) -> Generator[tuple[Job, JobResult], None, None]:
        from .._jobs.executors import worker_count  # A short proof never loads these three.
        from .._search.dispatch import Crew
        from ._remote import remote_reports

        executor, shares = self._executor, self._shares
        workers = shares.threads if executor is None else worker_count(executor)

        def next_job() -> Job | None:
            return self._forest.next_job(self._effort(workers))

        if executor is not None:
            return remote_reports(executor, workers, next_job, shares.memory_mb, self._limits)
        crew = Crew(workers, lambda: shares.new_worker(self._board, table))
        return crew.reports(next_job, self._limits)

    def _effort(self, workers: int, searches: int = 1) -> JobLimits:
        """For one search, which may be as long as so many of a job's."""
        seconds, fruitless = self._most.seconds, self._journal.fruitless_seconds
        if fruitless is not None and self._stop is not None:
            seconds = min(seconds, max(fruitless, self._limits.seconds))
        return JobLimits(
            min(seconds / SEARCHES_PER_CALL, searches * SEARCH_SECONDS),
            min(max(self._most.nodes // workers // SEARCHES_PER_CALL, 1), searches * SEARCH_NODES),
        )

    def _poll(self) -> None:
        """Once the proof is found, no limit ends the call, but Ctrl-C still does."""
        self._limits.add_nodes(0)

    def _report_progress(self, so_far: Progress) -> None:
        assert self._progress is not None
        if self._journal.count > self._closed[0] * ESTIMATE_GROWTH:
            self._closed = self._journal.count, self._forest.closed
        progress = ProofProgress(*so_far)
        progress.closed = 1.0 if self._forest.is_done else float(self._closed[1])
        self._progress(progress)
