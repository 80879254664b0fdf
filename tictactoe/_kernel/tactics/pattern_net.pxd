# A small network over the patterns, which scores a position in the manner of NNUE.
#
# Its inputs are the combinations of the empty cells. Each combination has a vector, and each side
# has an accumulator with the sum of its cells' vectors. A move changes few cells, so the sums are
# not added up afresh, but corrected from the patterns' log. That is put off until a score is asked
# for, which at many nodes never happens.
#
#     first half of the mover's sum      \                  +-> 16 rectified -+
#                                         + -> 16 rectified-+                 +-> logarithm of odds
#     second half of the opponent's sum  /                  +---- shortcut ---+
#
# priors.pxd says who uses it.
from libc.stdint cimport int16_t, uint16_t
from libc.string cimport memcmp, memset

from ..base.platform cimport DEBUG_BUILD, invariant
from ..base.scores cimport MAX_ORDINARY, SCORE_UNIT
from ..game.position cimport Side
from .patterns cimport MAX_PLY, Change, Patterns, move_to
from .policy cimport Policy
from .shapes cimport COMBINATIONS, combination_of

cdef enum:
    HIDDEN = 16        # The width of both layers.
    VECTOR_UNIT = 256  # A vector's integers are in 1/256.

cdef struct PatternNet:
    # A weights file has these fields in this order, after its header.
    float first_bias[HIDDEN]
    float second[HIDDEN][HIDDEN]  # By input, then output.
    float second_bias[HIDDEN]
    float last[HIDDEN]
    float shortcut[HIDDEN]
    float last_bias
    int16_t vectors[COMBINATIONS][2 * HIDDEN]
    Policy policy

cdef struct Accumulator:
    uint16_t sides[2][2 * HIDDEN]  # They are unsigned so that they may wrap on the way.

cdef struct LazySums:
    const PatternNet* net
    bint is_current[MAX_PLY + 1]  # By ply: whether the accumulator is that of the present path.
    Accumulator accumulators[MAX_PLY + 1]


# These need the GIL. The first takes a file's numbers, or None for a rule of thumb.
cdef int load_net(PatternNet* net, bytes numbers) except -1
cdef object file_format(bytes magic)


cdef inline void start_sums(
    LazySums* sums, const PatternNet* net, const Patterns* board
) noexcept nogil:
    sums.net = net
    sum_afresh(&sums.accumulators[board.ply], net, board)
    sums.is_current[board.ply] = True


cdef inline void mark_stale(LazySums* sums, const Patterns* board) noexcept nogil:
    """Call this after each move on the way to a score. Taking one back needs no call."""
    sums.is_current[board.ply] = False


cdef inline int net_score(LazySums* sums, const Patterns* board) noexcept nogil:
    catch_up_sums(sums, board)
    return forward(&sums.accumulators[board.ply], sums.net, board.pos.side)


cdef inline void sum_afresh(
    Accumulator* accumulator, const PatternNet* net, const Patterns* board
) noexcept nogil:
    cdef int cell, i, combination
    cdef Side side
    memset(accumulator, 0, sizeof(Accumulator))
    for cell in range(board.pos.geometry.cells):
        for side in range(2):
            combination = combination_of(board.profiles[board.pos.geometry.bit_of[cell]][side])
            for i in range(2 * HIDDEN):
                accumulator.sides[side][i] += net.vectors[combination][i]


cdef inline void catch_up_sums(LazySums* sums, const Patterns* board) noexcept nogil:
    """Bring the accumulators up to date, from the nearest ply above that has a current one."""
    cdef Accumulator fresh
    cdef int end, ply = board.ply
    while not sums.is_current[ply]:
        ply -= 1
    while ply < board.ply:
        ply += 1
        end = board.log_length if ply == board.ply else move_to(board, ply + 1).log_start
        sums.accumulators[ply] = with_changes(
            sums.accumulators[ply - 1], sums.net,
            &board.log[move_to(board, ply).log_start], &board.log[end],
        )
        sums.is_current[ply] = True
    if DEBUG_BUILD:
        sum_afresh(&fresh, sums.net, board)
        invariant(
            memcmp(&fresh, &sums.accumulators[ply], sizeof(fresh)) == 0,
            "the accumulator equals a fresh sum",
        )


cdef inline Accumulator with_changes(
    Accumulator total, const PatternNet* net, const Change* change, const Change* end
) noexcept nogil:
    """`total` is a copy, which cannot alias the weights, so the compiler can vectorise the loop."""
    cdef const int16_t* old
    cdef const int16_t* new
    cdef int i, side
    while change != end:
        for side in range(2):
            old = &net.vectors[combination_of(change.old[side])][0]
            new = &net.vectors[combination_of(change.new[side])][0]
            for i in range(2 * HIDDEN):
                total.sides[side][i] += new[i] - old[i]
        change += 1
    return total


cdef inline int forward(
    const Accumulator* accumulator, const PatternNet* net, Side mover
) noexcept nogil:
    cdef float first[HIDDEN]
    cdef float second[HIDDEN]
    cdef float zero = 0, unit = 1.0 / <double>VECTOR_UNIT, total = net.last_bias
    cdef int i, j
    for i in range(HIDDEN):
        first[i] = unit * <int16_t>(
            accumulator.sides[mover][i] + accumulator.sides[mover ^ 1][HIDDEN + i]
        )
        first[i] = max(first[i] + net.first_bias[i], zero)
    for j in range(HIDDEN):
        second[j] = net.second_bias[j]
    for i in range(HIDDEN):
        for j in range(HIDDEN):
            second[j] += first[i] * net.second[i][j]
    for j in range(HIDDEN):
        second[j] = max(second[j], zero) * net.last[j] + first[j] * net.shortcut[j]
    for j in range(HIDDEN):
        total += second[j]
    return <int>max(-<double>MAX_ORDINARY, min(total * <double>SCORE_UNIT, <double>MAX_ORDINARY))
