"""Keeps workers busy with the jobs of a long proof, on the caller's thread or on several."""

from __future__ import annotations

import threading
from collections.abc import Callable, Generator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass

from .._jobs.executors import POLL_SECONDS
from .._kernel.base.limits import Limits
from .jobs import Job, JobResult
from .worker import Worker


@dataclass
class _Shift:
    """A job that is running on a thread, with limits of its own that allow it so many `nodes`."""

    job: Job
    worker: Worker
    limits: Limits
    nodes: int
    counted: int = 0

    def new_nodes(self) -> int:
        before, self.counted = self.counted, min(self.limits.nodes, self.nodes)
        return self.counted - before


class Crew:
    """A worker for each thread. They live as long as the crew, and so does what they learn."""

    def __init__(self, count: int, new_worker: Callable[[], Worker]) -> None:
        self._workers = [new_worker() for _ in range(count)]

    def reports(
        self, next_job: Callable[[], Job | None], limits: Limits
    ) -> Generator[tuple[Job, JobResult], None, None]:
        """Each job with its report, until no job is left or running, or the limits are reached.

        `next_job` is asked again after each report, since that may have made new ones.
        """
        if len(self._workers) == 1:
            while not limits.reached and (job := next_job()) is not None:
                yield job, self._workers[0].work(job, limits)
            return
        idle, stop = self._workers[:], threading.Event()
        running: dict[Future[JobResult], _Shift] = {}
        with ThreadPoolExecutor(len(idle)) as pool:
            try:
                while True:
                    while idle and not limits.reached:
                        promised = sum(shift.nodes - shift.counted for shift in running.values())
                        nodes = (limits.nodes_left - promised) // len(idle)
                        if nodes < 1 or (job := next_job()) is None:
                            break
                        worker, own = idle.pop(), Limits(limits.seconds_left, nodes, stop)
                        running[pool.submit(worker.work, job, own)] = _Shift(
                            job, worker, own, nodes
                        )
                    if not running:
                        return
                    ended = wait(running, POLL_SECONDS, FIRST_COMPLETED).done
                    limits.add_nodes(sum(shift.new_nodes() for shift in running.values()))
                    # The count includes nodes that a search may yet hand back, and each job keeps
                    # to its own share anyway. So it is not for the nodes that the jobs are stopped.
                    if limits.is_cut_off:
                        stop.set()
                    for future in ended:
                        shift = running.pop(future)
                        idle.append(shift.worker)
                        yield shift.job, future.result()
            finally:
                stop.set()
