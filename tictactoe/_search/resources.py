"""The memory and the threads that a `Solver` or an `Engine` may use."""

from __future__ import annotations

import threading

from .. import _checks as checks
from .._kernel.base.table import TableMemory

FREE_THREADS = 8  # So many fit in the 50 MB that a search may use beside its table.
MB_PER_THREAD = 4  # Each further one is paid for out of the table, but with at most half of it.


class Resources:
    """They serve one call at a time, which holds them with `with`."""

    def __init__(self, owner: str, memory_mb: object, threads: object) -> None:
        self.memory_mb = checks.bounded(memory_mb, "memory_mb", 1, checks.MAX_MEMORY_MB)
        self.asked_threads = checks.bounded(threads, "threads", 1, checks.MAX_THREADS)
        self.threads = min(self.asked_threads, FREE_THREADS + self.memory_mb // (2 * MB_PER_THREAD))
        self._owner, self._busy = owner, threading.Lock()

    def __enter__(self) -> None:
        if not self._busy.acquire(blocking=False):
            raise RuntimeError(f"this {self._owner} is busy: give each thread its own")

    def __exit__(self, *_: object) -> None:
        self._busy.release()

    def new_table(self, parts: int = 1) -> TableMemory:
        """One of `parts` tables that share the memory."""
        megabytes = self.memory_mb - MB_PER_THREAD * max(0, self.threads - FREE_THREADS)
        return TableMemory((megabytes << 20) // parts, self.threads > 1)
