"""How a proof's `memory_mb` is shared out."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from .._kernel.base.table import TableMemory
from ..board import Board

if TYPE_CHECKING:
    from .._search.worker import Worker

# These come out of the 50 MB that a search may take on top of `memory_mb`.
EXTRA_LOG_BYTES = 16 << 20
EXTRA_CACHE_BYTES = 4 << 20
EXTRA_TREE_BYTES = 8 << 20

BYTES_PER_MERGED_STEP = 300


@dataclass(frozen=True)
class MemoryShares:
    """Half is for the table, a quarter for caches, and a quarter for logs of steps and the trees.

    The threads share the table, and each has its own cache and log.
    """

    memory_mb: int
    threads: int = 1

    @property
    def first_log_bytes(self) -> int:
        """For the first try, which grows no tree."""
        return (self.memory_mb << 20) // 4 + EXTRA_LOG_BYTES

    @property
    def tree_bytes(self) -> int:
        return (self.memory_mb << 20) // 8 + EXTRA_TREE_BYTES

    @property
    def cache_bytes(self) -> int:
        """For the cache of lemmas, and as much for the table of the exact search, if it logs."""
        return (self.memory_mb << 20) // 4 + EXTRA_CACHE_BYTES

    @property
    def merged_steps(self) -> int:
        """How many steps the writer may hold. The searches have given their memory back by then."""
        return ((self.memory_mb << 20) + EXTRA_LOG_BYTES) // BYTES_PER_MERGED_STEP

    def new_table(self) -> TableMemory:
        return TableMemory((self.memory_mb << 20) // 2, self.threads > 1)

    def new_worker(self, root: Board, table: TableMemory | None = None) -> Worker:
        from .._search.worker import Worker  # A short proof never loads it, or the engine.

        log_bytes = (self.memory_mb << 20) // 8 + EXTRA_LOG_BYTES
        own_shares = self.cache_bytes // self.threads, log_bytes // self.threads
        return Worker(root, table or self.new_table(), *own_shares)
