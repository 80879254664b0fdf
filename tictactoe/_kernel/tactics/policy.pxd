# The pattern network's policy, which is a table. A move's prior is the sum of four entries: for
# what it makes, for what it denies the opponent, and for its distance from the last two moves.
from libc.stdint cimport int16_t
from libc.stdlib cimport abs

from ..base.bitboard cimport NO_BIT, Bit, Bitboard, has_bit, list_bits
from ..game.geometry cimport MAX_CELLS, Crossing
from ..game.moves cimport has_captures
from ..game.pente cimport capture_threats, capturing_bits
from ..game.position cimport Position, Side
from .patterns cimport RECENT_MOVES, Patterns, count_of, recent_move
from .ranking cimport PRIOR_UNIT, Ranking, bit_of, raise_prior, ranked
from .shapes cimport COMBINATIONS, MAKES_DOUBLE_FOUR, combination_of

cdef enum:
    OFFSETS = 6  # Distances from a recent move are told apart up to 5.
    # No table was fitted on Pente, so its captures get these on top.
    CAPTURE_PRIOR = 5 * PRIOR_UNIT
    RESCUE_PRIOR = 3 * PRIOR_UNIT
    CAPTURE_THREAT_PRIOR = 2 * PRIOR_UNIT

cdef struct Policy:
    # By whether the opponent threatens a double four; then the mover's combination on the cell (0)
    # or the opponent's (1).
    int16_t by_combination[2][2][COMBINATIONS]
    int16_t by_distance[RECENT_MOVES][OFFSETS][OFFSETS]  # By age, rows apart and columns apart.


cdef inline int distance_prior(
    const Policy* policy, const Patterns* board, int age, Bit recent, Bit bit
) noexcept nogil:
    cdef const Crossing* crossings = &board.pos.geometry.crossings[0]
    cdef int across = abs(crossings[bit].place[0] - crossings[recent].place[0])
    cdef int down = abs(crossings[bit].place[1] - crossings[recent].place[1])
    return policy.by_distance[age][min(down, OFFSETS - 1)][min(across, OFFSETS - 1)]


cdef inline void rank_moves(
    const Policy* policy, const Patterns* board, const Bitboard* bits, Ranking* ranking
) noexcept nogil:
    cdef short listed[MAX_CELLS]
    cdef Side side = board.pos.side
    cdef bint defending = count_of(board, side ^ 1, MAKES_DOUBLE_FOUR) != 0
    cdef Bit bit, last = recent_move(board, 0), before_last = recent_move(board, 1)
    cdef int i, prior
    ranking.count = list_bits(bits, listed)
    for i in range(ranking.count):
        bit = listed[i]
        prior = (
            policy.by_combination[defending][0][combination_of(board.profiles[bit][side])]
            + policy.by_combination[defending][1][combination_of(board.profiles[bit][side ^ 1])]
        )
        if last != NO_BIT:
            prior += distance_prior(policy, board, 0, last, bit)
        if before_last != NO_BIT:
            prior += distance_prior(policy, board, 1, before_last, bit)
        ranking.moves[i] = ranked(bit, prior)
    if has_captures(board.pos.rules):
        add_capture_priors(&board.pos, ranking)


cdef inline void add_capture_priors(const Position* pos, Ranking* ranking) noexcept nogil:
    cdef Bitboard capturing = capturing_bits(pos, pos.side)
    cdef Bitboard rescuing = capturing_bits(pos, pos.side ^ 1)
    cdef Bitboard threatening = capture_threats(pos, pos.side)
    cdef Bit bit
    cdef int i
    for i in range(ranking.count):
        bit = bit_of(ranking.moves[i])
        raise_prior(
            &ranking.moves[i],
            CAPTURE_PRIOR * has_bit(&capturing, bit)
            + RESCUE_PRIOR * has_bit(&rescuing, bit)
            + CAPTURE_THREAT_PRIOR * has_bit(&threatening, bit),
        )
