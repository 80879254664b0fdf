# Opinions from weights: how good a position looks, and how likely a move is to be best.
#
# Each empty cell's combination adds a vector to its side's sum. The mover's first half and the
# opponent's second half are added, and pass through two small rectified layers.
cimport cython
from libc.stdint cimport int16_t, uint16_t
from libc.stdlib cimport abs
from libc.string cimport memset

from ..base.bitboard cimport Bit, Bitboard, list_bits
from ..game.geometry cimport MAX_CELLS, Crossing
from ..tactics.patterns cimport Change, Patterns, count_of
from ..game.position cimport Side
from ..tactics.shapes cimport COMBINATIONS, MAKES_TWO_FOURS

cdef enum:
    WIDTH = 16
    SUM_UNIT = 256     # A vector's integers are in 1/256.
    PRIOR_UNIT = 256   # So are priors, which are logarithms of odds.
    SCORE_UNIT = 200   # A score is 200 times the logarithm of the odds of winning.
    MAX_OPINION = 5000
    OFFSETS = 6        # Distances from a recent move are told apart up to 5.

cdef struct Network:
    # The file weights.bin holds these fields in order, little-endian.
    float first_bias[WIDTH]
    float second[WIDTH][WIDTH]  # By input, then output.
    float second_bias[WIDTH]
    float last[WIDTH]
    float shortcut[WIDTH]       # From the first layer straight to the output.
    float last_bias
    int16_t vectors[COMBINATIONS][2 * WIDTH]
    int16_t priors[2][2][COMBINATIONS]     # By whether defending, then mover or opponent.
    int16_t nearness[2][OFFSETS][OFFSETS]  # To the last move, and to the one before.

cdef struct Sums:
    uint16_t sides[2][2 * WIDTH]  # Unsigned, so that they may wrap on the way.

cdef struct Moves:
    int count
    int ranked[MAX_CELLS]  # Prior << 9 | bit.


@cython.final
cdef class Weights:
    cdef Network network


cdef inline void sum_board(Sums* sums, const Network* net, const Patterns* board) noexcept nogil:
    cdef int cell, i, number
    cdef Side side
    memset(sums, 0, sizeof(Sums))
    for cell in range(board.pos.geometry.cells):
        for side in range(2):
            number = board.profiles[board.pos.geometry.bit_of[cell]][side] >> 4
            for i in range(2 * WIDTH):
                sums.sides[side][i] += net.vectors[number][i]


cdef inline void sum_changes(
    Sums* sums, const Sums* earlier, const Network* net, const Change* change, const Change* end
) noexcept nogil:
    cdef Sums total = earlier[0]  # A local copy cannot alias the weights, so the loop vectorises.
    cdef const int16_t* old
    cdef const int16_t* new
    cdef int i, side
    while change != end:
        for side in range(2):
            old = &net.vectors[change.old[side] >> 4][0]
            new = &net.vectors[change.new[side] >> 4][0]
            for i in range(2 * WIDTH):
                total.sides[side][i] += new[i] - old[i]
        change += 1
    sums[0] = total


cdef inline int opinion(const Sums* sums, const Network* net, Side mover) noexcept nogil:
    cdef float first[WIDTH]
    cdef float second[WIDTH]
    cdef float zero = 0, unit = 1.0 / <double>SUM_UNIT, total = net.last_bias
    cdef int i, j
    for i in range(WIDTH):
        first[i] = <int16_t>(sums.sides[mover][i] + sums.sides[mover ^ 1][WIDTH + i]) * unit
        first[i] = max(first[i] + net.first_bias[i], zero)
    for j in range(WIDTH):
        second[j] = net.second_bias[j]
    for i in range(WIDTH):
        for j in range(WIDTH):
            second[j] += first[i] * net.second[i][j]
    for j in range(WIDTH):
        second[j] = max(second[j], zero) * net.last[j] + first[j] * net.shortcut[j]
    for j in range(WIDTH):
        total += second[j]
    return <int>max(-<double>MAX_OPINION, min(total * <double>SCORE_UNIT, <double>MAX_OPINION))


cdef inline int nearness(
    const Network* net, const Patterns* board, int age, Bit recent, Bit bit
) noexcept nogil:
    cdef const Crossing* crossings = &board.pos.geometry.crossings[0]
    cdef int across = abs(crossings[bit].place[0] - crossings[recent].place[0])
    cdef int down = abs(crossings[bit].place[1] - crossings[recent].place[1])
    return net.nearness[age][min(down, OFFSETS - 1)][min(across, OFFSETS - 1)]


cdef inline void rank_moves(
    Moves* moves, const Bitboard* bits, const Network* net, const Patterns* board,
    Bit last, Bit before_last,
) noexcept nogil:
    """Give each of `bits` its prior. A recent move that is not known is NO_BIT."""
    cdef short listed[MAX_CELLS]
    cdef Side side = board.pos.side
    cdef bint defending = count_of(board, side ^ 1, MAKES_TWO_FOURS) != 0
    cdef int i, prior
    cdef Bit bit
    moves.count = list_bits(bits, listed)
    for i in range(moves.count):
        bit = listed[i]
        prior = (
            net.priors[defending][0][board.profiles[bit][side] >> 4]
            + net.priors[defending][1][board.profiles[bit][side ^ 1] >> 4]
        )
        if last >= 0:
            prior += nearness(net, board, 0, last, bit)
        if before_last >= 0:
            prior += nearness(net, board, 1, before_last, bit)
        moves.ranked[i] = prior * 512 + bit


cdef inline int take_best(Moves* moves) noexcept nogil:
    """Remove and return the best of `ranked`, which must not be empty."""
    cdef int i, best = moves.ranked[0]
    for i in range(1, moves.count):
        best = max(best, moves.ranked[i])
    i = 0
    while moves.ranked[i] != best:
        i += 1
    moves.count -= 1
    moves.ranked[i] = moves.ranked[moves.count]
    return best


cdef inline Bit bit_of_ranked(int ranked) noexcept nogil:
    return ranked & 511


cdef inline int prior_of_ranked(int ranked) noexcept nogil:
    return ranked >> 9
