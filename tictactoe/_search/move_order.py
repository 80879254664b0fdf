"""The network that orders the moves of the exact search."""

from __future__ import annotations

import functools

from .._kernel.exact.move_order import MoveOrder
from . import weights

FILE = "move-order.bin"


@functools.cache
def move_order() -> MoveOrder:
    return MoveOrder(weights.read(FILE))
