from typing import final

from ..base.weights_file import WeightsFormat

FORMAT: WeightsFormat
INSTRUCTIONS: tuple[str, ...]

@final
class LineNetwork:
    def __new__(cls, data: bytes, instructions: str | None = None) -> LineNetwork: ...

@final
class Weights:
    def __new__(cls, for_x: LineNetwork, for_o: LineNetwork) -> Weights: ...
