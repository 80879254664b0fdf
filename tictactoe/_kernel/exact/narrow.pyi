from typing import final

from ..base.limits import Limits
from ..base.table import TableMemory
from .line_game import Question

@final
class Prover:
    def __new__(cls, question: Question, memory: TableMemory, rules: int = ...) -> Prover: ...
    def run(self, limits: Limits, thread: int = 0) -> bool | None: ...
    @property
    def move(self) -> int | None: ...
    @property
    def fired(self) -> list[int]: ...
