from typing import final

from ..base.limits import Limits
from ..game.snapshot import Snapshot

@final
class Playouts:
    def __new__(cls, game: Snapshot, games: int, seed: int, widest: int = ...) -> Playouts: ...
    @property
    def tally(self) -> tuple[int, int, int, int]: ...
    def run(self, limits: Limits, thread: int = 0) -> None: ...
