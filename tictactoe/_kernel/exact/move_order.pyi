from typing import final

from ..base.weights_file import WeightsFormat

FORMAT: WeightsFormat

@final
class MoveOrder:
    def __new__(cls, data: bytes, widest: int = ...) -> MoveOrder: ...
