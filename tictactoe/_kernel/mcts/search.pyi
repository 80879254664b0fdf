from typing import Any, TypeAlias, final

from numpy.typing import NDArray

from ..base.limits import Limits
from ..game.snapshot import Snapshot

_Array: TypeAlias = NDArray[Any]

@final
class Forest:
    def __new__(
        cls,
        snapshots: list[Snapshot],
        simulations: int,
        exploration: float,
        noise: float,
        noise_alpha: float,
        prove: bool,
        plays_out: bool,
        seed: int,
        memory: int,
        first: int = 0,
    ) -> Forest: ...
    @property
    def growing(self) -> bool: ...
    def grow(
        self,
        limits: Limits,
        thread: int,
        plane_array: _Array | None = None,
        mask_array: _Array | None = None,
    ) -> int: ...
    def feed(self, prior_array: _Array, mask_array: _Array, value_array: _Array) -> None: ...
    def report(
        self,
        visit_array: _Array,
        move_value_array: _Array,
        value_array: _Array,
        move_array: _Array,
        proven_array: _Array,
    ) -> None: ...
