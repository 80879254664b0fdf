# A list of moves, each with a prior: the logarithm of its odds of being the best, in PRIOR_UNITs.
#
# A move and its prior are one integer, so that the largest is found by a loop with no branch:
#
#     | prior, signed: 23 | bit: 9 |
#
# Most nodes try only a few of their moves, so the list is never sorted.
from ..base.bitboard cimport Bit
from ..game.geometry cimport MAX_CELLS

ctypedef int RankedMove

cdef enum:
    PRIOR_UNIT = 256
    MOVE_BITS = 9

cdef struct Ranking:
    int count
    RankedMove moves[MAX_CELLS]


cdef inline RankedMove ranked(Bit bit, int prior) noexcept nogil:
    return prior * (1 << MOVE_BITS) + bit


cdef inline Bit bit_of(RankedMove move) noexcept nogil:
    return move & ((1 << MOVE_BITS) - 1)


cdef inline int prior_of(RankedMove move) noexcept nogil:
    return move >> MOVE_BITS


cdef inline void raise_prior(RankedMove* move, int bonus) noexcept nogil:
    move[0] += ranked(0, bonus)


cdef inline RankedMove take_best(Ranking* ranking) noexcept nogil:
    """Remove and return the move with the highest prior. There must be one."""
    cdef RankedMove best = ranking.moves[0]
    cdef int i
    for i in range(1, ranking.count):
        best = max(best, ranking.moves[i])
    i = 0
    while ranking.moves[i] != best:
        i += 1
    ranking.count -= 1
    ranking.moves[i] = ranking.moves[ranking.count]
    return best


cdef inline RankedMove take_last(Ranking* ranking) noexcept nogil:
    ranking.count -= 1
    return ranking.moves[ranking.count]
