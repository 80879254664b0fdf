from typing import final

@final
class Weights:
    def __new__(cls, data: bytes | None = None) -> Weights: ...
