"""The exact search on at most 64 cells."""

from ..base.bitboard cimport OneWord

ctypedef OneWord Cells

cdef enum:
    WIDTH = 64
    MAX_DEMANDS = 33

include "negamax.pxi"
