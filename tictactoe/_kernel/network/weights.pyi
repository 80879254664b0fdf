from typing import final

from ..base.weights_file import WeightsFormat
from ..game.snapshot import Snapshot

FORMAT: WeightsFormat

@final
class Weights:
    def __new__(cls, data: bytes | None = None) -> Weights: ...

def inputs(game: Snapshot) -> bytes: ...
