"""A position as Python hands it to the kernel."""

cimport cython

from ..base.bitboard cimport NO_BIT
from .geometry cimport geometry_for
from .position cimport start_position


@cython.final
cdef class Snapshot:
    def __cinit__(self):
        start_position(&self.pos, geometry_for(1, 1, 1), 0)
        self.recent[0] = self.recent[1] = NO_BIT
