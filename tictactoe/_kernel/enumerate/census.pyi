from typing import final

import numpy as np
from numpy.typing import NDArray

from ..game.snapshot import Snapshot

NEEDS: int

@final
class Census:
    def __new__(cls, game: Snapshot, symmetric: bool) -> Census: ...
    @property
    def count(self) -> int: ...
    def write(
        self, grids: NDArray[np.int8], facts: NDArray[np.int8], best_moves: NDArray[np.uint8]
    ) -> None: ...
