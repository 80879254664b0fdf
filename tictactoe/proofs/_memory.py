"""How a proof's `memory_mb` is shared out."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from .._kernel.base.table import TableMemory
from ..board import Board

if TYPE_CHECKING:
    from .._search.worker import Worker

# Out of the 50 MB that a search may take on top of `memory_mb`.
EXTRA_LOG_BYTES = 16 << 20
EXTRA_SPARE_BYTES = 4 << 20

BYTES_PER_MERGED_STEP = 300


@dataclass(frozen=True)
class Shares:
    """Half is for the table, which threads share. They divide the rest between them."""

    memory_mb: int
    threads: int = 1

    @property
    def log_bytes(self) -> int:
        return (self.memory_mb << 20) // 4 + EXTRA_LOG_BYTES

    @property
    def spare_bytes(self) -> int:
        """For lemmas, and for the tables of the engine and of a search for a certificate."""
        return (self.memory_mb << 20) // 4 + EXTRA_SPARE_BYTES

    @property
    def merged_steps(self) -> int:
        """How many steps the writer may hold. The searches have given their memory back by then."""
        return ((self.memory_mb << 20) + EXTRA_LOG_BYTES) // BYTES_PER_MERGED_STEP

    def new_table(self) -> TableMemory:
        return TableMemory((self.memory_mb << 20) // 2, self.threads > 1)

    def new_worker(self, root: Board, table: TableMemory) -> Worker:
        from .._search.worker import Worker  # A short proof never loads it, or the engine.

        return Worker(root, table, self.spare_bytes // self.threads, self.log_bytes // self.threads)
