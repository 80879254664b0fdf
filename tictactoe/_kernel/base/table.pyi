from typing import final

@final
class TableMemory:
    def __new__(cls, size: int, shared: bool = False) -> TableMemory: ...
    @property
    def unused_bytes(self) -> int: ...
