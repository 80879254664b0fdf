# A small graph network that rates a node's moves by how cheap their proofs will be. It also guesses
# what the node will cost, and who will succeed there.
#
# It sees only the live lines and their gaps, so it serves every size and k. Each cell has a vector,
# which starts as the mover's bias plus the sum of its lines' kinds. Then, in each round,
#
#     line  = relu(kind + sum of (cell @ to_line) over its gaps)
#     cell += relu(sum of its lines @ from_lines + cell @ own + mean of all cells @ whole + bias)
#
# At last a cell's rating is cell . rating, and each guess is a vector's dot product with
# relu(mean of all cells @ pool + pool_bias). `training/move_order/` fits it.
cimport cython
from libc.stdint cimport int16_t, uint8_t

cdef enum:
    CHANNELS = 32
    ROUNDS = 2
    MOST_GAPS = 7    # A line with more counts as this.
    MOST_SHARED = 5  # The same for the gaps that it shares with a neighbour on its track.
    KINDS = 2 * (MOST_GAPS + 1) * (MOST_SHARED + 1) * (MOST_SHARED + 1)
    MAX_RATED_CELLS = 256
    MAX_RATED_LINES = 1024
    MAX_RATED_GAPS = 8192
    RATING_BITS = 16

# A number is in 1/256, and a weight of a matrix in 1/32768. A sum that does not fit wraps.
ctypedef int16_t Vector[CHANNELS]
ctypedef int16_t Matrix[CHANNELS][CHANNELS]  # By input, then output.

cdef struct Round:
    Vector kinds[KINDS]
    Matrix to_line, from_lines, own, whole
    Vector bias

cdef struct OrderWeights:
    Vector kinds[KINDS]
    Vector biases[2]   # By the mover's role.
    Round rounds[ROUNDS]
    Vector ratings[2]  # Likewise.
    Matrix pool
    Vector pool_bias, log_cost, win_odds

cdef struct Rating:
    # A question, with the live cells numbered from 0, and its answer.
    const OrderWeights* weights
    int mover, cells, lines
    short kinds[MAX_RATED_LINES]
    uint8_t sizes[MAX_RATED_LINES]
    uint8_t gaps[MAX_RATED_GAPS]  # Those of all the lines, end to end.
    # These have RATING_BITS bits after the point.
    int ratings[MAX_RATED_CELLS]  # Log-odds of being the cheapest move.
    int log_cost                  # Of the node's search, in nodes, to base 2.
    int win_odds                  # Log-odds of the attacker's win.


@cython.final
cdef class MoveOrder:
    cdef OrderWeights weights
    cdef int widest


cdef void rate_cells(Rating* rating, int widest) noexcept nogil


cdef inline int kind_of_line(int role, int gaps, int shared, int also_shared) noexcept nogil:
    """One pair can serve two lines if they share two gaps or more, so fewer count as none."""
    shared = min(shared, MOST_SHARED) * (shared > 1)
    also_shared = min(also_shared, MOST_SHARED) * (also_shared > 1)
    cdef int kind = role * (MOST_GAPS + 1) + min(gaps, MOST_GAPS)
    kind = kind * (MOST_SHARED + 1) + max(shared, also_shared)
    return kind * (MOST_SHARED + 1) + min(shared, also_shared)
