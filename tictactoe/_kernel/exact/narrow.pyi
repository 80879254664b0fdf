from typing import final

from ..base.limits import Limits
from ..base.outcome import Outcome
from ..base.table import TableMemory
from ..lemmas.steps import StepLog
from .line_game import LineGame
from .move_order import MoveOrder

MAX_WIDTH: int

@final
class ExactSearch:
    def __new__(
        cls,
        game: LineGame,
        memory: TableMemory,
        pruning: int = ...,
        log: StepLog | None = None,
        order: MoveOrder | None = None,
        unrated_nodes: int = 0,
    ) -> ExactSearch: ...
    def run(self, limits: Limits, thread: int = 0) -> Outcome: ...
    @property
    def move(self) -> int | None: ...
    def conclusion(self) -> tuple[int, list[int]]: ...
    @property
    def promising_moves(self) -> list[int]: ...
    @property
    def expected_nodes(self) -> int | None: ...
    @property
    def moves_in_hand(self) -> list[int]: ...
    def network_inputs(self) -> tuple[list[int], list[tuple[int, bytes]]] | None: ...
    @property
    def fired(self) -> list[int]: ...
