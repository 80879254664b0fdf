"""The exact search on at most 64 cells, so that a set of them is one word."""

from ..base.bitboard cimport OneWord

ctypedef OneWord Cells

cdef enum:
    WIDTH = 64  # The most cells that it takes.
    MAX_DEMANDS = 33  # A pairing has a pair for every two cells, and tries one more.
    NODES_PER_BATCH = 16  # Between looks at the clock.

include "node.pxi"
include "certify.pxi"
include "keys.pxi"
include "theorems.pxi"
include "pairing.pxi"
include "ordering.pxi"
include "negamax.pxi"
