"""Keeps workers busy with the jobs of a long proof: on this call's threads, or on an executor."""

from __future__ import annotations

import functools
import os
import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor

from .._jobs.run import Run
from .._kernel.base.limits import Limits
from .jobs import Job, JobResult
from .worker import Worker

NextJob = Callable[[], Job | None]
Results = Generator[tuple[Job, JobResult], None, None]

# Nobody tells an executor's worker that the proof is over, so it frees its memory after this long.
IDLE_SECONDS = 10.0

_lock = threading.Lock()
_idle: dict[Worker, tuple[str, threading.Timer]] = {}  # With the name of the call that each serves.


class LocalWorkers:
    """A worker for each thread. They live as long as this does, and keep what they have learnt."""

    def __init__(self, count: int, new_worker: Callable[[], Worker]) -> None:
        self._idle = [new_worker() for _ in range(count)]

    def run(self, next_job: NextJob, limits: Limits) -> Results:
        """Yield each job with its result, until none is left or running, or a limit is reached.

        `next_job` is called again after each result, since that may have made new jobs.
        """
        if (count := len(self._idle)) == 1:
            while not limits.reached and (job := next_job()) is not None:
                yield job, self._idle[0].work(job, limits)
            return
        with ThreadPoolExecutor(count) as pool:
            yield from _dispatch(pool, count, self._work, next_job, limits)

    def _work(self, running: _RunningJob) -> JobResult:
        worker = self._idle.pop()
        try:
            return worker.work(running.job, running.start())
        finally:
            self._idle.append(worker)


def run_on_executor(
    executor: Executor,
    slots: int,
    new_worker: Callable[[], Worker],
    next_job: NextJob,
    limits: Limits,
) -> Results:
    """As `LocalWorkers.run`, with at most `slots` jobs at a time. `new_worker` must pickle."""
    work = functools.partial(_work_remotely, os.urandom(8).hex(), new_worker)
    return _dispatch(executor, slots, work, next_job, limits)


class _RunningJob:
    """A job with its share of the call's limits.

    If it runs in this process, the caller can count its nodes as it goes, and cancel it. In another
    process it is a copy, so its nodes count only once it has ended.
    """

    def __init__(self, job: Job, seconds: float, nodes: int) -> None:
        self.job, self.seconds, self.nodes = job, seconds, nodes
        self.limits: Limits | None = None  # Once it has started in this process.
        self.counted = 0  # Of its nodes, those that the call's limits know of.
        self.is_cancelled = False

    def start(self) -> Limits:
        self.limits = Limits(self.seconds, self.nodes, self)
        return self.limits

    def is_set(self) -> bool:
        """This makes it the stop event of its own limits."""
        return self.is_cancelled

    def count(self, spent: int) -> int:
        """Take the nodes that it has spent so far, and return how many of them are new."""
        before, self.counted = self.counted, min(spent, self.nodes)
        return self.counted - before


def _dispatch(
    executor: Executor,
    slots: int,
    work: Callable[[_RunningJob], JobResult],
    next_job: NextJob,
    limits: Limits,
) -> Results:
    running: list[_RunningJob] = []

    def tasks() -> Iterator[tuple[_RunningJob, tuple[_RunningJob]] | None]:
        while True:
            promised = sum(each.nodes - each.counted for each in running)
            nodes = (limits.nodes_left - promised) // (slots - len(running))
            if nodes < 1 or limits.reached or (job := next_job()) is None:
                yield None
            else:
                running.append(_RunningJob(job, limits.seconds_left, nodes))
                yield running[-1], (running[-1],)

    def cancel_all() -> None:
        for each in running:
            each.is_cancelled = True

    def poll() -> bool:
        """Return whether to end without waiting. A cancelled job here soon gives what it has."""
        limits.add_nodes(sum(each.count(each.limits.nodes) for each in running if each.limits))
        # Each job keeps to its own share of the nodes, so only the clock and `stop` cancel them.
        if limits.is_cut_off:
            cancel_all()
        return limits.is_cut_off and any(each.limits is None for each in running)

    def finish(ended: _RunningJob, result: JobResult) -> tuple[Job, JobResult]:
        running.remove(ended)
        limits.add_nodes(ended.count(result.nodes))
        return ended.job, result

    run = Run(work, tasks(), executor=executor, in_order=False, max_pending=slots, stop=poll)
    try:
        for ended, result, _ in run:
            yield finish(ended, result)
    except Exception:  # Such as a broken pool, whose other jobs may have finished.
        yield from (finish(*leftover) for leftover in run.leftovers())
        raise
    finally:
        cancel_all()


def _work_remotely(call: str, new_worker: Callable[[], Worker], running: _RunningJob) -> JobResult:
    """Run a job on an executor, with the table and lemmas of the last one of the same call."""
    worker = _wake(call) or new_worker()
    result = worker.work(running.job, running.start())
    timer = threading.Timer(IDLE_SECONDS, _dismiss, [worker])
    timer.daemon = True
    with _lock:
        timer.start()
        _idle[worker] = call, timer
    return result


def _wake(call: str) -> Worker | None:
    """Return an idle worker of this call. Failing that, drop one of another call, to make room."""
    with _lock:
        if not _idle:
            return None
        worker = max(_idle, key=lambda each: _idle[each][0] == call)
        its_call, timer = _idle.pop(worker)
    timer.cancel()
    timer.join()  # Until it ends, it holds on to the worker.
    return worker if its_call == call else None


def _dismiss(worker: Worker) -> None:
    with _lock:
        _idle.pop(worker, None)
