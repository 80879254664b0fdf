"""Finds renju's forbidden moves. renju.pxd defines them."""

from ..base.bitboard cimport NO_BIT, add_bit, clear_bits, take_bit
from ..base.lanes cimport WIDEST_VECTORS
from ..base.platform cimport lowest_bit
from ..base.sets cimport both, either
from .geometry cimport on_board
from .position cimport empty_bits
from .renju_shapes cimport MARGIN, PADDED_WORDS, Survey, survey_board
from .runs cimport run_beyond


cdef extern from *:
    """
    #include "lanes.h"
    TTT_VECTORISED(ttt_survey_by_vectors, ttt_survey)
    """
    void survey_by_vectors "ttt_survey_by_vectors"(Survey* survey, int widest) noexcept nogil


cdef enum:
    CROWD = 3                        # No cell is forbidden with fewer stones of X's near it.
    CELLS_NEAR = 2 * DIRECTIONS * 3  # As `stones_near` counts them.

cdef struct Stones:
    const Geometry* geometry
    Word* crosses  # X's. The recursion adds to them, and takes back what it adds.
    const Word* noughts
    Bitboard* judged  # If not NULL, it collects each cell that `violation_at` tests.

cdef struct Arm:
    # What follows a cell along one half of a track:   * X X . X . X
    #                                                    near  far beyond
    int near, far, beyond  # The lengths of X's first three runs, which one empty cell parts.
    int gaps               # How many of those two empty cells there are before O or the edge.


cdef Violation violation_among(
    const Geometry* geometry, const Word* crosses, const Word* noughts, Bit bit
) noexcept nogil:
    cdef Bitboard own
    cdef int i
    for i in range(geometry.words):
        own.words[i] = crosses[i]
    cdef Stones stones = Stones(geometry, &own.words[0], noughts, NULL)
    return violation_at(&stones, bit)


cdef void add_deciding_cells(Bitboard* bits, const Position* pos, Bit bit) noexcept nogil:
    """To judge a cell takes only what lies within five steps of it, up to a stone of O's."""
    cdef Bitboard judged, grounds, own = pos.stones[0]
    cdef Stones stones = Stones(pos.geometry, &own.words[0], &pos.stones[1].words[0], &judged)
    cdef int arm, step, distance
    clear_bits(&judged)
    violation_at(&stones, bit)
    grounds = judged
    while (bit := take_bit(&judged)) >= 0:
        for arm in range(2 * DIRECTIONS):
            step = pos.geometry.steps[arm // 2] * (1 if arm % 2 else -1)
            for distance in range(1, RENJU_K + 1):
                if not is_open(&stones, bit + distance * step):
                    break
                add_bit(&grounds, bit + distance * step)
    bits[0] = either(bits[0], both(grounds, empty_bits(pos)))


cdef Violation violation_at(const Stones* stones, Bit bit) noexcept nogil:
    cdef Bit completions[DIRECTIONS][2]  # For each three, the cells that make a straight four.
    cdef Arm ahead, behind
    cdef int direction, step, run, fours = 0, threes = 0
    cdef bint is_overline = False, wins_ahead, wins_behind
    if stones.judged != NULL:
        add_bit(stones.judged, bit)
    for direction in range(DIRECTIONS):
        step = stones.geometry.steps[direction]
        if stones_near(stones.geometry, stones.crosses, bit, step) < 2:
            continue
        ahead, behind = arm_from(stones, bit, step), arm_from(stones, bit, -step)
        run = behind.near + 1 + ahead.near
        if run == RENJU_K:
            return MAKES_FIVE
        is_overline |= run > RENJU_K
        wins_ahead, wins_behind = makes_run(ahead, run, RENJU_K), makes_run(behind, run, RENJU_K)
        # The two ends of a straight four are one four. Any other two wins are two, as in X.X*X.X.
        fours += wins_ahead + wins_behind - (wins_ahead and wins_behind and run == RENJU_K - 1)
        completions[threes][0] = straight_four_cell(bit, step, run, ahead, behind)
        completions[threes][1] = straight_four_cell(bit, -step, run, behind, ahead)
        threes += completions[threes][0] != NO_BIT or completions[threes][1] != NO_BIT
    if is_overline:
        return OVERLINE
    if fours >= 2:
        return TWO_FOURS
    if threes >= 2 and are_two_real(stones, bit, completions, threes):
        return TWO_THREES
    return NO_VIOLATION


cdef bint are_two_real(
    const Stones* stones, Bit bit, Bit (*completions)[2], int threes
) noexcept nogil:
    """Whether two of the threes that `bit` makes could really become straight fours."""
    cdef int i, end, real = 0
    stones.crosses[bit >> 6] ^= <Word>1 << (bit & 63)
    for i in range(threes):
        if real == 2 or real + threes - i < 2:
            break
        for end in range(2):
            if (
                completions[i][end] != NO_BIT
                and violation_at(stones, completions[i][end]) == NO_VIOLATION
            ):
                real += 1
                break
    stones.crosses[bit >> 6] ^= <Word>1 << (bit & 63)
    return real == 2


cdef inline bint makes_run(Arm arm, int run, int length) noexcept nogil:
    """Whether a stone in the arm's first gap would bring a run to just this length."""
    return arm.gaps > 0 and run + 1 + arm.far == length


cdef inline Bit straight_four_cell(Bit bit, int step, int run, Arm arm, Arm other) noexcept nogil:
    """The arm's first gap if a stone there would make a straight four, or else NO_BIT."""
    if makes_run(arm, run, RENJU_K - 1) and arm.gaps == 2 and arm.beyond == 0:
        if other.gaps > 0 and other.far == 0:
            return bit + step * (arm.near + 1)
    return NO_BIT


cdef inline Arm arm_from(const Stones* stones, Bit bit, int step) noexcept nogil:
    cdef Arm arm = Arm(run_beyond(stones.geometry, stones.crosses, bit, step), 0, 0, 0)
    bit += step * (arm.near + 1)
    if is_open(stones, bit):
        arm.gaps, arm.far = 1, run_beyond(stones.geometry, stones.crosses, bit, step)
        bit += step * (arm.far + 1)
        if is_open(stones, bit):
            arm.gaps, arm.beyond = 2, run_beyond(stones.geometry, stones.crosses, bit, step)
    return arm


cdef inline bint is_open(const Stones* stones, Bit bit) noexcept nogil:
    """Whether it is a cell without a stone of O's. At the end of a run of X's, it is empty."""
    return on_board(stones.geometry, bit) and not has_stone(stones.geometry, stones.noughts, bit)


# Questions about the whole board.


cdef void run_survey "ttt_survey"(void* survey) noexcept nogil:
    survey_board(<Survey*>survey)


cdef Bitboard forbidden_among(
    const Geometry* geometry, const Word* crosses, const Word* noughts
) noexcept nogil:
    cdef Survey survey
    cdef Bitboard forbidden
    cdef Word in_doubt
    cdef int i
    cdef Bit bit
    survey.geometry = geometry
    for i in range(PADDED_WORDS):
        survey.crosses[i] = survey.empty[i] = 0
    for i in range(geometry.words):
        survey.crosses[MARGIN + i] = crosses[i]
        survey.empty[MARGIN + i] = geometry.board.words[i] & ~crosses[i] & ~noughts[i]
    survey_by_vectors(&survey, WIDEST_VECTORS)
    clear_bits(&forbidden)
    cdef Stones trial = Stones(geometry, &survey.crosses[<int>MARGIN], noughts, NULL)
    for i in range(geometry.words):
        forbidden.words[i], in_doubt = survey.forbidden[i], survey.in_doubt[i]
        while in_doubt:
            bit = 64 * i + lowest_bit(in_doubt)
            in_doubt &= in_doubt - 1
            if is_violation(violation_at(&trial, bit)):
                add_bit(&forbidden, bit)
    return forbidden


cdef bint is_stalemate(
    const Geometry* geometry, const Word* crosses, const Word* noughts
) noexcept nogil:
    cdef Word empty
    cdef int i
    for i in range(geometry.words):
        empty = geometry.board.words[i] & ~crosses[i] & ~noughts[i]
        while empty:
            if not is_forbidden_among(geometry, crosses, noughts, 64 * i + lowest_bit(empty)):
                return False
            empty &= empty - 1
    return True


cdef bint is_far_from_stalemate(const Position* pos, int moves_of_x) noexcept nogil:
    """A cell is not crowded until three stones of X's are near it. Add up what the cells lack.

    A new stone takes at most one cell's lack from that sum by filling it. One of X's also takes one
    from each cell that it is near. While any of the sum is left, some cell is legal.
    """
    cdef Bitboard empty = empty_bits(pos)
    cdef int direction, lack, wanted = (CELLS_NEAR + CROWD) * moves_of_x + CROWD
    cdef Bit bit
    while wanted >= 0 and (bit := take_bit(&empty)) >= 0:
        lack = CROWD
        for direction in range(DIRECTIONS):
            lack -= stones_near(
                pos.geometry, pos.stones[RESTRICTED].words, bit, pos.geometry.steps[direction]
            )
        wanted -= max(lack, 0)
    return wanted < 0
