from typing import final

from ..base.weights_file import WeightsFormat

FORMAT: WeightsFormat
INSTRUCTIONS: tuple[str, ...]

@final
class Network:
    def __new__(cls, data: bytes, instructions: str | None = None) -> Network: ...

@final
class Weights:
    def __new__(cls, for_x: Network, for_o: Network) -> Weights: ...
