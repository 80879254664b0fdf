from typing import final

from ..base.limits import Limits
from ..game.snapshot import Snapshot

@final
class Perft:
    def __new__(cls, game: Snapshot, depth: int | None) -> Perft: ...
    @property
    def total(self) -> int: ...
    def run(self, limits: Limits, thread: int = 0) -> None: ...
