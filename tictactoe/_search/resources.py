"""The memory and threads that a search may use, and limits for a part of a call."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Iterator

from .. import _checks as checks
from .._kernel.base.limits import Limits
from .._kernel.base.table import TableMemory

FREE_THREADS = 8  # This many fit in the 50 MB that a search may use beside its table.
MB_PER_THREAD = 4  # Each further one is paid for out of the table, but with at most half of it.


class Resources:
    """Those of a `Solver` or an `Engine`. One call at a time holds them, in a `with`."""

    def __init__(self, owner: str, memory_mb: object, threads: object) -> None:
        self.memory_mb = checks.bounded(memory_mb, "memory_mb", 1, checks.MAX_MEMORY_MB)
        self.asked_threads = checks.threads(threads)
        self.threads = min(self.asked_threads, FREE_THREADS + self.memory_mb // (2 * MB_PER_THREAD))
        self._owner, self._busy = owner, threading.Lock()

    def __enter__(self) -> None:
        if not self._busy.acquire(blocking=False):
            raise RuntimeError(f"this {self._owner} is busy: give each thread its own")

    def __exit__(self, *_: object) -> None:
        self._busy.release()

    def new_table(self, parts: int = 1) -> TableMemory:
        """Return one of `parts` tables that share the memory."""
        megabytes = self.memory_mb - MB_PER_THREAD * max(0, self.threads - FREE_THREADS)
        return TableMemory((megabytes << 20) // parts, self.threads > 1)


class keeping_back:
    """Within this `with`, the limits are reached while a share of what was left still remains."""

    def __init__(self, limits: Limits, share: float) -> None:
        self._limits, self._before = limits, limits.keep_back(share)

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        self._limits.release(self._before)


class _Link:
    """The stop event of inner limits. When polled, it adds their new nodes to the outer limits."""

    def __init__(self, outer: Limits, seconds: float, nodes: int) -> None:
        self._outer, self._counted = outer, 0
        self.inner: Limits | None = None
        self.inner = Limits(min(seconds, outer.seconds_left), min(nodes, outer.nodes_left), self)

    def is_set(self) -> bool:
        if self.inner is not None:
            new_nodes, self._counted = self.inner.nodes - self._counted, self.inner.nodes
            self._outer.add_nodes(new_nodes)
        return self._outer.reached


@contextlib.contextmanager
def nested(outer: Limits, seconds: float, nodes: int) -> Iterator[Limits]:
    """Give limits that end with `outer` at the latest. Their nodes count there too."""
    outer.add_nodes(0)  # Poll `stop` now, since new limits wait a while before their first poll.
    link = _Link(outer, seconds, nodes)
    assert link.inner is not None
    try:
        yield link.inner
        link.is_set()
    finally:
        link.inner = None  # The two refer to each other.
