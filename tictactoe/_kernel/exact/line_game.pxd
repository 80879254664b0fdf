# "Can the attacker force a win?", put in terms of live lines alone.
#
# A board of at most 64 cells keeps its cell numbers. On a larger one the empty cells on live lines
# are numbered afresh, so that a crowded 20×20 board still runs on one word.
cimport cython
from libc.stdint cimport int64_t

from ..base.bitboard cimport Bitboard
from ..game.geometry cimport MAX_CELLS
from ..base.hashing cimport Key

cdef enum:
    ATTACKER = 0
    DEFENDER = 1
    NO_DEADLINE = 255
    EXACT_WIDTH = 36   # Up to so many cells, a table key is the position itself.
    BUSY_SLOTS = 4096

cdef struct Hypergraph:
    int width                  # Cells are numbered from 0 to width - 1.
    int mover                  # ATTACKER or DEFENDER.
    int deadline               # How many moves the attacker has, or NO_DEADLINE.
    int counts[2]              # Of the attacker's lines and of the defender's.
    Bitboard* windows          # Their cells: the attacker's first, and in order along each track.
    Bitboard empty
    int shape                  # Numbers rows, cols and k, in 13 bits.
    bint exact
    Key key                    # Of all the above, for keys that are not exact.
    int symmetries             # Those of the position, without the identity.
    short images[7][MAX_CELLS]
    short cells[MAX_CELLS]     # The board's cell for each number.
    short centrality[MAX_CELLS]  # From 1 to 39; it breaks ties between moves.
    int64_t* busy              # By move: how many threads are below it. NULL for one thread.


@cython.final
cdef class LineGame:
    cdef Hypergraph graph
