from typing import final

from ..base.limits import Limits
from ..base.outcome import Outcome
from ..base.table import TableMemory
from ..game.snapshot import Snapshot

NEEDS: int

@final
class FourSearch:
    def __new__(cls, game: Snapshot, memory: TableMemory) -> FourSearch: ...
    def run(self, limits: Limits, thread: int = 0) -> Outcome: ...
    @property
    def plies(self) -> int: ...
    @property
    def line(self) -> tuple[int, ...]: ...
