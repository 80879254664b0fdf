# A position as Python hands it to the kernel: a copy, which nobody can change during a search.
cimport cython

from ..base.bitboard cimport Bit
from .position cimport Position


@cython.final
cdef class Snapshot:
    cdef Position pos
    cdef Bit recent[2]   # The cells of the last move and of the one before, or NO_BIT.
    cdef bytes visits    # Where stones slide: by code, how often each position has appeared.
    cdef bint has_repeats  # Whether any count in `visits` is above 1.
