from typing import final

from ..base.limits import Limits
from ..base.table import TableMemory
from .line_game import LineGame

@final
class ExactSearch:
    def __new__(cls, line_game: LineGame, memory: TableMemory, rules: int = ...) -> ExactSearch: ...
    def run(self, limits: Limits, thread: int = 0) -> bool | None: ...
    @property
    def move(self) -> int | None: ...
    @property
    def fired(self) -> list[int]: ...
