from typing import final

from ..base.limits import Limits
from ..base.outcome import Outcome
from ..game.snapshot import Snapshot

@final
class ShortWinSearch:
    def __new__(cls, game: Snapshot) -> ShortWinSearch: ...
    def run(self, limits: Limits, plies: int) -> Outcome: ...
    @property
    def move(self) -> int | None: ...
