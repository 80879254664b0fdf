from typing import final

from ..base.limits import Limits
from ..base.outcome import Outcome
from ..base.table import TableMemory
from ..game.snapshot import Snapshot
from ..network.inference import Weights

NEEDS: int
DEEPEST: int
DECISIVE_SCORE: int
WIN_SCORE: int

@final
class AlphaBetaSearch:
    target: int
    def __new__(
        cls,
        game: Snapshot,
        memory: TableMemory,
        weights: Weights | None,
        seed: int = 0,
        noise: int = 0,
        any_win: bool = False,
        count: int | None = None,
    ) -> AlphaBetaSearch: ...
    def run(self, limits: Limits, thread: int = 0) -> Outcome: ...
    def follow(self, leader: AlphaBetaSearch) -> None: ...
    def pin(self, cell: int) -> None: ...
    def rule_out(self, cell: int) -> None: ...
    def fix(self, cell: int, score: int) -> None: ...
    @property
    def lines(self) -> list[tuple[int, tuple[int, ...]]]: ...
    @property
    def line(self) -> tuple[int, ...]: ...
    @property
    def score(self) -> int: ...
    @property
    def depth(self) -> int: ...
    @property
    def choices(self) -> list[int]: ...
