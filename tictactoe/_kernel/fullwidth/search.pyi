from typing import final

from ..base.limits import Limits
from ..base.outcome import Outcome
from ..base.table import TableMemory
from ..game.snapshot import Snapshot

NEEDS: int
CUTS: tuple[str, ...]

@final
class FullWidthSearch:
    def __new__(
        cls, game: Snapshot, by_mover: bool, memory: TableMemory, deadline: int | None = None
    ) -> FullWidthSearch: ...
    def run(self, limits: Limits, thread: int = 0) -> Outcome: ...
    @property
    def move(self) -> int | None: ...
    @property
    def width(self) -> int: ...
    @property
    def fired(self) -> dict[str, int]: ...
