"""The network that orders the defender's moves in the exact search. `training/` makes it."""

from __future__ import annotations

import functools
import os

from .._kernel.exact.move_order import MoveOrder

PATH = os.path.join(os.path.dirname(__file__), "weights", "move-order.bin")


@functools.cache
def move_order() -> MoveOrder:
    with open(PATH, "rb") as file:
        return MoveOrder(file.read())
