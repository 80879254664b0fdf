"""The exact search on any number of cells."""

from ..base.bitboard cimport Bitboard

ctypedef Bitboard Cells

cdef enum:
    WIDTH = 400  # The most cells that it takes.
    MAX_DEMANDS = 201  # A pairing has a pair for every two cells, and tries one more.
    NODES_PER_BATCH = 2  # Between looks at the clock.

include "node.pxi"
include "certify.pxi"
include "keys.pxi"
include "theorems.pxi"
include "pairing.pxi"
include "ordering.pxi"
include "negamax.pxi"
