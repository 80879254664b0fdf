"""The exact search on any number of cells."""

from ..base.bitboard cimport Bitboard

ctypedef Bitboard Cells

cdef enum:
    WIDTH = 400
    MAX_DEMANDS = 201

include "negamax.pxi"
