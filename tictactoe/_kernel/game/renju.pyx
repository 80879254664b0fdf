"""Finds renju's forbidden moves. renju.pxd defines them."""

from ..base.bitboard cimport NO_BIT, add_bit, clear_bits, shifted, take_bit
from ..base.platform cimport lowest_bit
from ..base.sets cimport both, either
from .geometry cimport on_board
from .position cimport empty_bits
from .runs cimport run_beyond

cdef struct Stones:
    const Geometry* geometry
    Word* crosses  # X's. The recursion adds to them, and takes back what it adds.
    const Word* noughts

cdef struct Arm:
    # What follows a cell along one half of a track:   * X X . X . X
    #                                                    near  far beyond
    int near, far, beyond  # The lengths of X's first three runs, which one empty cell parts.
    int gaps               # How many of those two empty cells there are before O or the edge.


cdef Foul foul_among(
    const Geometry* geometry, const Word* crosses, const Word* noughts, Bit bit
) noexcept nogil:
    cdef Bitboard own
    cdef int i
    for i in range(geometry.words):
        own.words[i] = crosses[i]
    cdef Stones stones = Stones(geometry, &own.words[0], noughts)
    return foul_at(&stones, bit)


cdef Foul foul_at(const Stones* stones, Bit bit) noexcept nogil:
    cdef Bit completions[DIRECTIONS][2]  # For each three, the cells that make a straight four.
    cdef Arm ahead, behind
    cdef int direction, step, run, fours = 0, threes = 0
    cdef bint is_overline = False, wins_ahead, wins_behind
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
    return TWO_THREES if threes >= 2 and are_two_real(stones, bit, completions, threes) else NO_FOUL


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
            if completions[i][end] != NO_BIT and foul_at(stones, completions[i][end]) == NO_FOUL:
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
    if is_gap(stones, bit):
        arm.gaps, arm.far = 1, run_beyond(stones.geometry, stones.crosses, bit, step)
        bit += step * (arm.far + 1)
        if is_gap(stones, bit):
            arm.gaps, arm.beyond = 2, run_beyond(stones.geometry, stones.crosses, bit, step)
    return arm


cdef inline bint is_gap(const Stones* stones, Bit bit) noexcept nogil:
    """`bit` ends a run of X's, so it has no stone of X's."""
    return on_board(stones.geometry, bit) and not (stones.noughts[bit >> 6] >> (bit & 63)) & 1


# Questions about the whole board.


cdef Bitboard forbidden_bits(const Position* pos) noexcept nogil:
    cdef Bitboard forbidden, suspects = suspect_bits(pos)
    cdef Bit bit
    clear_bits(&forbidden)
    while (bit := take_bit(&suspects)) >= 0:
        if is_forbidden(pos, bit):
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


cdef bint is_far_from_stalemate(const Position* pos) noexcept nogil:
    """Look for three empty cells with at most one stone of X's near them.

    One of them stays empty, and with two stones near it, it is not crowded.
    """
    cdef Bitboard empty = empty_bits(pos)
    cdef int direction, near, found = 0
    cdef Bit bit
    while found < 3 and (bit := take_bit(&empty)) >= 0:
        near = 0
        for direction in range(DIRECTIONS):
            near += stones_near(
                pos.geometry, pos.stones[RESTRICTED].words, bit, pos.geometry.steps[direction]
            )
        found += near <= 1
    return found == 3


cdef Bitboard suspect_bits(const Position* pos) noexcept nogil:
    """A set of empty cells that includes all the forbidden ones.

    A foul on one track takes a window with three stones of X's and none of O's. Any other foul that
    makes no four takes, on each of two tracks, two stones in four cells between empty ones.
    """
    cdef Bitboard stones = pos.stones[RESTRICTED], empty = empty_bits(pos)
    cdef Bitboard free = either(stones, empty), suspects, on_a_three
    cdef Bitboard one_of_two, two_of_two, two_of_four, three_of_four, free_four, starts, cells
    cdef int direction, step
    clear_bits(&suspects)
    clear_bits(&on_a_three)
    for direction in range(DIRECTIONS):
        # Each of these sets speaks of the cells that start at its bit.
        step = pos.geometry.steps[direction]
        one_of_two = either(stones, ahead_of(stones, step))
        two_of_two = both(stones, ahead_of(stones, step))
        two_of_four = either(
            either(two_of_two, ahead_of(two_of_two, 2 * step)),
            both(one_of_two, ahead_of(one_of_two, 2 * step)),
        )
        three_of_four = either(
            both(two_of_two, ahead_of(one_of_two, 2 * step)),
            both(one_of_two, ahead_of(two_of_two, 2 * step)),
        )
        free_four = both(free, ahead_of(free, step))
        free_four = both(free_four, ahead_of(free_four, 2 * step))

        starts = both(both(free_four, two_of_four), ahead_of(empty, -step))
        cells = four_from(both(starts, ahead_of(ahead_of(empty, 2 * step), 2 * step)), step)
        suspects, on_a_three = either(suspects, both(on_a_three, cells)), either(on_a_three, cells)

        starts = either(
            both(three_of_four, ahead_of(free_four, step)),
            both(two_of_four, ahead_of(ahead_of(stones, 2 * step), 2 * step)),
        )
        starts = both(starts, free_four)
        suspects = either(suspects, four_from(either(starts, ahead_of(starts, -step)), step))
    return both(suspects, empty)


cdef inline Bitboard ahead_of(Bitboard bits, int offset) noexcept nogil:
    return shifted(&bits, offset)


cdef inline Bitboard four_from(Bitboard starts, int step) noexcept nogil:
    """The four cells from each of the starts on."""
    starts = either(starts, ahead_of(starts, -step))
    return either(starts, ahead_of(starts, -2 * step))
