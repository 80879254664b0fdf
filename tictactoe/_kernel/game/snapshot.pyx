"""A position as Python hands it to the kernel."""

cimport cython

from ..base.bitboard cimport NO_BIT
from .position cimport start_position
from .rules cimport freestyle_rules


@cython.final
cdef class Snapshot:
    """A copy of a position for the kernel, made by `Game._snapshot`.

    A bare `Snapshot()` holds an empty 1×1 board, so that the kernel never reads an unset position.
    """

    def __cinit__(self):
        start_position(&self.pos, freestyle_rules(1, 1, 1), 0)
        self.recent[0] = self.recent[1] = NO_BIT
