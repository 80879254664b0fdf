# What the root needs of the search below it. Depths are in sixteenths of a ply.
from ..base.bitboard cimport Bit
from .state cimport Searcher
from .tuning cimport Selectivity


# A move's score for its mover, with `depth` left after it. All but the first move of a node are
# searched reduced and in a null window at first, and fully only if they then beat `alpha`.
cdef int search_move(
    Searcher* searcher, Bit bit, int alpha, int beta, int depth, int reduction, bint is_first
) noexcept nogil

# For a move whose prior is `prior_gap` below the best, and which is tried `rank`-th, from 1.
cdef int late_move_reduction(
    const Selectivity* tuned, int prior_gap, int rank, int plies
) noexcept nogil

# Whether another thread is searching the move, and deeply enough that it is worth putting off.
cdef bint is_busy(Searcher* searcher, Bit bit, int depth) noexcept nogil
