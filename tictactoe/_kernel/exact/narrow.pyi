from typing import final

from ..base.limits import Limits
from ..base.outcome import Outcome
from ..base.table import TableMemory
from .line_game import LineGame

MAX_WIDTH: int

@final
class ExactSearch:
    def __new__(cls, game: LineGame, memory: TableMemory, pruning: int = ...) -> ExactSearch: ...
    def run(self, limits: Limits, thread: int = 0) -> Outcome: ...
    @property
    def move(self) -> int | None: ...
    @property
    def fired(self) -> list[int]: ...
