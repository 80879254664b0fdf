# What the network is told of one line through an empty cell: its four neighbours on either side.
#
# For one side, a *line* is the exact pattern of its stones and of empty cells, as far as the first
# enemy stone or wall each way. Either half is one of 31 patterns, and their order does not matter.
#
# Two empty cells on a line are linked if a window of five through both is still open to a side. For
# each side, the link has a *tie*: 0 if there is no such window, or else 1 + the most stones in one.
#
#     . X a X . b O .      X's tie between a and b is 3, by the window X a X . b, and O's is 0
from libc.stdint cimport uint16_t, uint8_t

from ..tactics.shapes cimport REACH

cdef enum:
    TIES = 5

cdef struct LineView:
    uint16_t lines[2]     # The mover's, and the opponent's.
    uint8_t ties[REACH]   # TIES * the mover's + the opponent's, for each cell before, far to near.
    uint8_t linked        # A bit for each of those cells that is linked.

# By `table_index`, with X as the mover. It needs the GIL, and builds the table on first use.
cdef const LineView* line_table() noexcept
