"""A position as Python hands it to the kernel."""

cimport cython

from ..base.bitboard cimport NO_BIT
from .position cimport start_position
from .rules cimport freestyle_rules


@cython.final
cdef class Snapshot:
    """Boards fill one in. One made in any other way holds an empty 1×1 board, and so is safe."""

    def __cinit__(self):
        start_position(&self.pos, freestyle_rules(1, 1, 1), 0)
        self.recent[0] = self.recent[1] = NO_BIT
