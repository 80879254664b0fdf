from typing import final

from ..base.weights_file import WeightsFormat

FORMAT: WeightsFormat
INSTRUCTIONS: tuple[str, ...]

@final
class Nnue:
    def __new__(cls, data: bytes, instructions: str | None = None) -> Nnue: ...

@final
class Weights:
    def __new__(cls, for_x: Nnue, for_o: Nnue) -> Weights: ...
