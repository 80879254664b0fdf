# The evaluator. A search knows it only by four calls: `refresh`, `update`, `value` and `priors`.
#
# The network works as NNUE does. Its inputs are the combinations of the empty cells. Each
# combination has a vector, and each side has an accumulator with the sum of its cells' vectors. A
# move changes few cells, so the sums are not added up afresh, but corrected from the patterns' log.
# That is put off until a value is asked for, which at many nodes never happens.
#
#     the mover's sum, first half    \
#                                      +  -> 16 rectified -> 16 rectified -> logarithm of the odds
#     the opponent's sum, second half /          \_________________________/^
from libc.stdint cimport int16_t, uint16_t
from libc.string cimport memcmp, memset

from ..base.bitboard cimport Bitboard, size_of
from ..base.platform cimport DEBUG_BUILD, invariant
from ..base.scores cimport MAX_ORDINARY, SCORE_UNIT
from ..game.moves cimport has_captures
from ..game.pente cimport PAIRS_TO_WIN, capturing_bits
from ..game.position cimport Position, Side
from ..tactics.patterns cimport MAX_PLY, Change, Patterns, step_to
from ..tactics.priors cimport rank_moves
from ..tactics.ranking cimport Ranking
from ..tactics.shapes cimport combination_of
from .weights cimport HIDDEN, VECTOR_UNIT, Network

cdef struct Accumulator:
    uint16_t sums[2][2 * HIDDEN]  # By side. They are unsigned so that they may wrap on the way.

cdef struct Evaluator:
    const Network* network
    bint is_current[MAX_PLY + 1]  # By ply: whether the accumulator is that of the present path.
    Accumulator accumulators[MAX_PLY + 1]


cdef inline void refresh(
    Evaluator* evaluator, const Network* network, const Patterns* board
) noexcept nogil:
    """Start from a position. The evaluator then serves it and all that is played from it."""
    evaluator.network = network
    sum_afresh(&evaluator.accumulators[board.ply], network, board)
    evaluator.is_current[board.ply] = True


cdef inline void update(Evaluator* evaluator, const Patterns* board) noexcept nogil:
    """Call this after each move on the way to a `value`. Taking one back needs no call."""
    evaluator.is_current[board.ply] = False


cdef inline int value(Evaluator* evaluator, const Patterns* board) noexcept nogil:
    """The position's score for the side to move."""
    catch_up_sums(evaluator, board)
    cdef int score = forward(&evaluator.accumulators[board.ply], evaluator.network, board.pos.side)
    return score + capture_score(&board.pos) if has_captures(board.pos.rules) else score


cdef inline void priors(
    const Evaluator* evaluator, const Patterns* board, const Bitboard* moves, Ranking* ranking
) noexcept nogil:
    """List the moves, each with its prior."""
    rank_moves(&evaluator.network.policy, board, moves, ranking)


# The rest serves the four calls above.


cdef inline void sum_afresh(
    Accumulator* accumulator, const Network* network, const Patterns* board
) noexcept nogil:
    cdef int cell, i, combination
    cdef Side side
    memset(accumulator, 0, sizeof(Accumulator))
    for cell in range(board.pos.geometry.cells):
        for side in range(2):
            combination = combination_of(board.profiles[board.pos.geometry.bit_of[cell]][side])
            for i in range(2 * HIDDEN):
                accumulator.sums[side][i] += network.vectors[combination][i]


cdef inline void catch_up_sums(Evaluator* evaluator, const Patterns* board) noexcept nogil:
    """Bring the accumulators up to date, from the nearest ply above that has a current one."""
    cdef Accumulator fresh
    cdef int end, ply = board.ply
    while not evaluator.is_current[ply]:
        ply -= 1
    while ply < board.ply:
        ply += 1
        end = board.log_length if ply == board.ply else step_to(board, ply + 1).log_start
        evaluator.accumulators[ply] = with_changes(
            evaluator.accumulators[ply - 1], evaluator.network,
            &board.log[step_to(board, ply).log_start], &board.log[end],
        )
        evaluator.is_current[ply] = True
    if DEBUG_BUILD:
        sum_afresh(&fresh, evaluator.network, board)
        invariant(
            memcmp(&fresh, &evaluator.accumulators[ply], sizeof(fresh)) == 0,
            "the accumulator equals a fresh sum",
        )


cdef inline Accumulator with_changes(
    Accumulator total, const Network* network, const Change* change, const Change* end
) noexcept nogil:
    """`total` is a copy, which cannot alias the weights, so the compiler can vectorise the loop."""
    cdef const int16_t* old
    cdef const int16_t* new
    cdef int i, side
    while change != end:
        for side in range(2):
            old = &network.vectors[combination_of(change.old[side])][0]
            new = &network.vectors[combination_of(change.new[side])][0]
            for i in range(2 * HIDDEN):
                total.sums[side][i] += new[i] - old[i]
        change += 1
    return total


cdef inline int forward(
    const Accumulator* accumulator, const Network* network, Side mover
) noexcept nogil:
    cdef float first[HIDDEN]
    cdef float second[HIDDEN]
    cdef float zero = 0, unit = 1.0 / <double>VECTOR_UNIT, total = network.last_bias
    cdef int i, j
    for i in range(HIDDEN):
        first[i] = unit * <int16_t>(
            accumulator.sums[mover][i] + accumulator.sums[mover ^ 1][HIDDEN + i]
        )
        first[i] = max(first[i] + network.first_bias[i], zero)
    for j in range(HIDDEN):
        second[j] = network.second_bias[j]
    for i in range(HIDDEN):
        for j in range(HIDDEN):
            second[j] += first[i] * network.second[i][j]
    for j in range(HIDDEN):
        second[j] = max(second[j], zero) * network.last[j] + first[j] * network.shortcut[j]
    for j in range(HIDDEN):
        total += second[j]
    return <int>max(-<double>MAX_ORDINARY, min(total * <double>SCORE_UNIT, <double>MAX_ORDINARY))


cdef inline int capture_score(const Position* pos) noexcept nogil:
    """A rule of thumb for Pente, on which the network was not trained."""
    # By the pairs that a side has taken: what those are worth, and what a chance of another is.
    cdef int[PAIRS_TO_WIN] taken_worth = [0, 170, 370, 620, 1000]
    cdef int[PAIRS_TO_WIN] chance_worth = [110, 130, 170, 260, 400]
    cdef int own = pos.pairs[pos.side], other = pos.pairs[pos.side ^ 1]
    cdef Bitboard chances = capturing_bits(pos, pos.side), dangers = capturing_bits(pos, pos.side ^ 1)
    invariant(max(own, other) < PAIRS_TO_WIN, "no finished game is evaluated")
    # Two chances count at most, and the opponent's only by half, since the mover can answer one.
    return (
        taken_worth[own] - taken_worth[other]
        + chance_worth[own] * min(size_of(&chances), 2)
        - chance_worth[other] * min(size_of(&dangers), 2) // 2
    )
