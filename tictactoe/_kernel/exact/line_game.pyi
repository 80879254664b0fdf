from typing import final

from ..game.snapshot import Snapshot

NEEDS: int

@final
class LineGame:
    def __new__(
        cls,
        game: Snapshot,
        by_mover: bool,
        deadline: int | None = None,
        shared: bool = False,
        relaxed: bool = False,
    ) -> LineGame: ...
    @property
    def width(self) -> int: ...
    @property
    def lines(self) -> int: ...
