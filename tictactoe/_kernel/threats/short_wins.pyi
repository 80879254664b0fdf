from typing import final

from ..base.limits import Limits
from ..base.outcome import Outcome
from ..base.table import TableMemory
from ..game.snapshot import Snapshot

NEEDS: int
MAX_PLIES: int

@final
class ShortWinSearch:
    def __new__(
        cls, game: Snapshot, by_mover: bool, memory: TableMemory, prunes: bool = True
    ) -> ShortWinSearch: ...
    def run(self, limits: Limits, plies: int) -> Outcome: ...
    @property
    def move(self) -> int | None: ...
