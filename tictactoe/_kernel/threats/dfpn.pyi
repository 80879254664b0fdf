from typing import final

from ..base.limits import Limits
from ..base.outcome import Outcome
from ..base.table import TableMemory
from ..game.snapshot import Snapshot
from ..lemmas.lemma import Lemma, LemmaCache
from ..network.inference import Weights

NEEDS: int
LEMMA_NEEDS: int

@final
class ThreatSearch:
    def __new__(
        cls,
        game: Snapshot,
        by_mover: bool,
        memory: TableMemory,
        weights: Weights | None,
        cache: LemmaCache,
        hints: TableMemory | None = None,
        lemmas: bool = True,
    ) -> ThreatSearch: ...
    def use_model(self, is_wide: bool) -> None: ...
    def run(self, limits: Limits, thread: int = 0) -> Outcome: ...
    def suggest(self, cell: int) -> None: ...
    def derive(self, limits: Limits) -> Lemma | None: ...
    @property
    def move(self) -> int | None: ...
    @property
    def open_replies(self) -> list[int] | None: ...
    @property
    def spared(self) -> int: ...
