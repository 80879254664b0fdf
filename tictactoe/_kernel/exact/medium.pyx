"""The exact search on at most 128 cells, so that a set of them is two words."""

from ..base.bitboard cimport TwoWords

ctypedef TwoWords Cells

cdef enum:
    WIDTH = 128  # The most cells that it takes.
    MAX_DEMANDS = 65  # A pairing has a pair for every two cells, and tries one more.
    NODES_PER_BATCH = 8  # Between looks at the clock.

include "node.pxi"
include "certify.pxi"
include "keys.pxi"
include "theorems.pxi"
include "pairing.pxi"
include "ordering.pxi"
include "negamax.pxi"
