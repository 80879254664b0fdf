from typing import final

from ..base.limits import Limits
from ..base.outcome import Outcome
from ..game.snapshot import Snapshot
from ..tactics.priors import Priors

NEEDS: int

@final
class ShortWinSearch:
    def __new__(cls, game: Snapshot, priors: Priors) -> ShortWinSearch: ...
    def run(self, limits: Limits, plies: int) -> Outcome: ...
    @property
    def move(self) -> int | None: ...
