from typing import final

from ..base.weights_file import WeightsFormat
from ..game.snapshot import Snapshot

FORMAT: WeightsFormat

@final
class Priors:
    def __new__(cls, data: bytes | None = None) -> Priors: ...
    def glance(self, game: Snapshot, defence_weight: float) -> dict[int, float]: ...
