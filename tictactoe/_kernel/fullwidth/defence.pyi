from typing import TypeAlias, final

from ..base.limits import Limits
from ..base.outcome import Outcome
from ..base.table import TableMemory
from ..game.snapshot import Snapshot

_Cells: TypeAlias = frozenset[int]

MAX_WIDTH: int

@final
class DefenceSearch:
    def __new__(cls, game: Snapshot, memory: TableMemory, log_size: int = 0) -> DefenceSearch: ...
    def run(self, limits: Limits, thread: int = 0) -> Outcome: ...
    @property
    def move(self) -> int | None: ...
    @property
    def width(self) -> int: ...
    @property
    def lines(self) -> int: ...
    def claims(self) -> list[tuple[_Cells, _Cells, _Cells, list[_Cells]]]: ...
