"""Sends the jobs of a proof to the caller's executor."""

from __future__ import annotations

import contextlib
import os
import threading
from collections.abc import Callable, Generator
from concurrent.futures import Executor

from .._jobs.executors import Arguments, as_offered
from .._kernel.base.limits import Limits
from .._search.jobs import Job, JobResult
from .._search.worker import Worker
from ._memory import Shares

# Nobody tells a worker that the proof is over, so it gives its memory back after so long a rest.
IDLE_SECONDS = 10.0

_lock = threading.Lock()
_idle: dict[Worker, tuple[str, threading.Timer]] = {}  # With the name of the call that each serves.


def remote_reports(
    executor: Executor,
    slots: int,
    next_job: Callable[[], Job | None],
    memory_mb: int,
    limits: Limits,
) -> Generator[tuple[Job, JobResult], None, None]:
    """As `Crew.reports`, with at most `slots` jobs at a time."""
    call = os.urandom(8).hex()
    running: dict[int, tuple[Job, int]] = {}

    def offer(index: int) -> Arguments | None:
        promised = sum(nodes for _, nodes in running.values())
        nodes = (limits.nodes_left - promised) // (slots - len(running))
        if nodes < 1 or limits.reached or (job := next_job()) is None:
            return None
        running[index] = job, nodes
        return call, memory_mb, job, limits.seconds_left, nodes

    with contextlib.closing(as_offered(executor, _work, offer, slots, limits)) as results:
        for index, report in results:
            limits.add_nodes(report.nodes)
            yield running.pop(index)[0], report


def _work(call: str, memory_mb: int, job: Job, seconds: float, nodes: int) -> JobResult:
    """What a worker runs. It goes on with the tables and lemmas of its last job for this call."""
    worker = _wake(call)
    if worker is None:
        shares = Shares(memory_mb)
        worker = shares.new_worker(job.root, shares.new_table())
    report = worker.work(job, Limits(seconds, nodes))
    timer = threading.Timer(IDLE_SECONDS, _dismiss, [worker])
    timer.daemon = True
    with _lock:
        timer.start()
        _idle[worker] = call, timer
    return report


def _wake(call: str) -> Worker | None:
    """An idle worker of this call. Failing that, one of another call makes room for a new one."""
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
