# The hand-made evaluation, for the games that no network has learnt: Pente, and k below 5.
#
# Each empty cell has a worth for each side, by the combination of shapes that a stone would make
# there. A position's score is the sum of the mover's worths less the sum of the opponent's. A
# move's prior grows with both sides' worths on its cell, and falls with its distance from the last
# two moves.
from libc.stdint cimport int16_t
from libc.stdlib cimport abs

from ..base.bitboard cimport NO_BIT, Bit, Bitboard, has_bit, list_bits, size_of
from ..base.platform cimport invariant
from ..base.scores cimport MAX_ORDINARY, SCORE_UNIT
from ..game.geometry cimport MAX_CELLS, Crossing
from ..game.moves cimport has_captures
from ..game.pente cimport PAIRS_TO_WIN, capture_threats, capturing_bits
from ..game.position cimport Position, Side
from .patterns cimport MAX_PLY, Change, Patterns, move_to, recent_move
from .ranking cimport PRIOR_UNIT, Ranking, bit_of, raise_prior, ranked
from .shapes cimport COMBINATIONS, Profile, combination_of

cdef enum:
    WORTH_UNIT = 256  # Score = sum of worths * SCORE_UNIT / WORTH_UNIT.
    # A move's prior falls by STEP_PENALTY for each step from a recent move, up to MAX_STEPS.
    STEP_PENALTY = PRIOR_UNIT // 8
    MAX_STEPS = 5
    # In Pente, a move gets these on top if it makes, stops or threatens a capture.
    CAPTURE_PRIOR = 5 * PRIOR_UNIT
    RESCUE_PRIOR = 3 * PRIOR_UNIT
    CAPTURE_THREAT_PRIOR = 2 * PRIOR_UNIT

cdef struct CellTerms:
    # What one combination adds to the score and to its cell's prior.
    int16_t own_worth    # If it is the mover's.
    int16_t other_worth  # If it is the opponent's. This is subtracted.
    int16_t own_prior
    int16_t other_prior

cdef struct WorthSums:
    const CellTerms* terms  # By combination.
    int by_ply[MAX_PLY + 1][2]  # The mover's worths less the opponent's, for either side as mover.


# Needs the GIL, and builds the table on first use.
cdef const CellTerms* cell_terms() noexcept


cdef inline void start_sums(WorthSums* sums, const Patterns* board) noexcept:
    cdef int* sum_by_mover = sums.by_ply[board.ply]
    cdef int cell
    sums.terms = cell_terms()
    sum_by_mover[0] = sum_by_mover[1] = 0
    for cell in range(board.pos.geometry.cells):
        add_cell(sum_by_mover, sums.terms, board.profiles[board.pos.geometry.bit_of[cell]], 1)


cdef inline void update_sums(WorthSums* sums, const Patterns* board) noexcept nogil:
    """Apply the changes of the move that has just been made."""
    cdef int[2] sum_by_mover = [sums.by_ply[board.ply - 1][0], sums.by_ply[board.ply - 1][1]]
    cdef const Change* change = &board.log[move_to(board, board.ply).log_start]
    while change != &board.log[board.log_length]:
        add_cell(sum_by_mover, sums.terms, change.old, -1)
        add_cell(sum_by_mover, sums.terms, change.new, 1)
        change += 1
    sums.by_ply[board.ply][0], sums.by_ply[board.ply][1] = sum_by_mover[0], sum_by_mover[1]


cdef inline void add_cell(
    int* sum_by_mover, const CellTerms* terms, const Profile* profiles, int sign
) noexcept nogil:
    cdef const CellTerms* of_x = &terms[combination_of(profiles[0])]
    cdef const CellTerms* of_o = &terms[combination_of(profiles[1])]
    sum_by_mover[0] += sign * (of_x.own_worth - of_o.other_worth)
    sum_by_mover[1] += sign * (of_o.own_worth - of_x.other_worth)


cdef inline int heuristic_score(const WorthSums* sums, const Patterns* board) noexcept nogil:
    cdef int score = sums.by_ply[board.ply][board.pos.side] * SCORE_UNIT // WORTH_UNIT
    score = max(-MAX_ORDINARY, min(score, MAX_ORDINARY))
    return score + capture_score(&board.pos) if has_captures(board.pos.rules) else score


cdef inline int capture_score(const Position* pos) noexcept nogil:
    # By the pairs that a side has taken: what those are worth, and what a chance of another is.
    cdef int[PAIRS_TO_WIN] taken_worth = [0, 170, 370, 620, 1000]
    cdef int[PAIRS_TO_WIN] chance_worth = [110, 130, 170, 260, 400]
    cdef int own = pos.pairs[pos.side], other = pos.pairs[pos.side ^ 1]
    cdef Bitboard chances = capturing_bits(pos, pos.side)
    cdef Bitboard dangers = capturing_bits(pos, pos.side ^ 1)
    invariant(max(own, other) < PAIRS_TO_WIN, "no finished game is evaluated")
    # Two chances count at most, and the opponent's only by half, since the mover can answer one.
    return (
        taken_worth[own] - taken_worth[other]
        + chance_worth[own] * min(size_of(&chances), 2)
        - chance_worth[other] * min(size_of(&dangers), 2) // 2
    )


cdef inline int distance_penalty(const Patterns* board, Bit recent, Bit bit) noexcept nogil:
    """It is 0 if there was no recent move."""
    cdef const Crossing* crossings = &board.pos.geometry.crossings[0]
    if recent == NO_BIT:
        return 0
    cdef int across = abs(crossings[bit].place[0] - crossings[recent].place[0])
    cdef int down = abs(crossings[bit].place[1] - crossings[recent].place[1])
    return STEP_PENALTY * min(max(down, across), MAX_STEPS)


cdef inline void heuristic_priors(
    const CellTerms* terms, const Patterns* board, const Bitboard* moves, Ranking* ranking
) noexcept nogil:
    cdef short bits[MAX_CELLS]
    cdef Side side = board.pos.side
    cdef Bit bit, last = recent_move(board, 0), before_last = recent_move(board, 1)
    cdef int i, prior
    ranking.count = list_bits(moves, bits)
    for i in range(ranking.count):
        bit = bits[i]
        prior = (
            terms[combination_of(board.profiles[bit][side])].own_prior
            + terms[combination_of(board.profiles[bit][side ^ 1])].other_prior
            - distance_penalty(board, last, bit)
            - distance_penalty(board, before_last, bit)
        )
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
