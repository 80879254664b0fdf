# A position as Python hands it to the kernel: a copy that nobody else can change.
cimport cython

from ..base.bitboard cimport Bit
from .pente cimport Captures
from .position cimport Position


@cython.final
cdef class Snapshot:
    cdef Position pos
    cdef Bit recent[2]      # The last move and the one before, or NO_BIT.
    cdef bint pente
    cdef Captures captures  # Only if `pente`.
