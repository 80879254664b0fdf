"""Threads that search one position together, and the memory that they share."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol

from .._kernel.base.limits import Limits
from .._kernel.base.outcome import Outcome
from .._kernel.base.table import TableMemory
from . import checks

FREE_THREADS = 8  # So many fit in the 50 MB that a search may use beside its table.
MB_PER_THREAD = 4


class Runner(Protocol):
    def run(self, limits: Limits, thread: int = 0) -> Outcome: ...


class Resources:
    """The settings of a `Solver` or an `Engine`, which serves one call at a time."""

    def __init__(self, memory_mb: object, threads: object) -> None:
        self.memory_mb = checks.bounded(memory_mb, "memory_mb", 1, checks.MAX_MEMORY_MB)
        self.asked_threads = checks.bounded(threads, "threads", 1, checks.MAX_THREADS)
        self.threads = min(self.asked_threads, FREE_THREADS + self.memory_mb // (2 * MB_PER_THREAD))
        self._busy = threading.Lock()

    def new_table(self, parts: int = 1) -> TableMemory:
        """One of `parts` tables that share the memory."""
        megabytes = self.memory_mb - MB_PER_THREAD * max(0, self.threads - FREE_THREADS)
        return TableMemory((megabytes << 20) // parts, self.threads > 1)

    @contextmanager
    def alone(self, name: str) -> Iterator[None]:
        if not self._busy.acquire(blocking=False):
            raise RuntimeError(f"this {name} is busy: give each thread its own")
        try:
            yield
        finally:
            self._busy.release()


def run_together(runners: Sequence[Runner], limits: Limits) -> int | None:
    """Run each on a thread until the slice ends, or one has an answer; return its index."""
    if len(runners) == 1:
        return None if runners[0].run(limits) is Outcome.PAUSED else 0
    finished: list[int] = []

    def work(thread: int) -> None:
        if runners[thread].run(limits, thread) is not Outcome.PAUSED:
            finished.append(thread)
            limits.end_slice()

    helpers = []
    try:
        for thread in range(1, len(runners)):
            helper = threading.Thread(target=work, args=(thread,), daemon=True)
            helper.start()
            helpers.append(helper)
        work(0)
    finally:
        limits.end_slice()
        _despite_interrupts(helper.join for helper in helpers)
    return min(finished, default=None)


def _despite_interrupts(steps: Iterator[Callable[[], None]]) -> None:
    """No helper may outlive its call, so Ctrl-C waits until they are all back."""
    interrupt = None
    for step in steps:
        try:
            step()
        except KeyboardInterrupt as error:
            interrupt = error
            step()
    if interrupt is not None:
        raise interrupt
