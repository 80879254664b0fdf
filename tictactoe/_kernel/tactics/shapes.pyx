"""Classifies shapes, and tabulates them. shapes.pxd says what they are."""

cimport cython
from libc.stdint cimport uint32_t

from ..base.platform cimport count_bits
from ..game.geometry cimport DIRECTIONS, MAX_SIDE
from ..game.rules cimport wins_by_long_runs

cdef enum:
    INDICES = 1 << 16  # Both a quad and a table's index have 16 bits.
    HALF_WIDE_INDICES = 1 << 10

# Each table is built on first use. Without the GIL, a critical section on this guards them all.
cdef object building = object()
cdef Profile profiles[INDICES]
cdef Quad combinations[COMBINATIONS]
cdef bint profiles_built = False
cdef uint8_t shape_tables[REACH + 1][INDICES]  # By k - 1.
cdef bint shape_tables_built[REACH + 1]
cdef Profile restricted_profiles[INDICES]
cdef bint restricted_profiles_built = False
# Renju's comes first, and then those of the exact rule, by k.
cdef uint8_t wide_tables[REACH + 2][HALF_WIDE_INDICES * HALF_WIDE_INDICES]
cdef bint wide_tables_built[REACH + 2]


cdef uint32_t even_bits(uint64_t word) noexcept nogil:
    """Bit i of the result is bit 2i of the word."""
    word &= 0x5555555555555555ULL
    word = (word | (word >> 1)) & 0x3333333333333333ULL
    word = (word | (word >> 2)) & 0x0F0F0F0F0F0F0F0FULL
    word = (word | (word >> 4)) & 0x00FF00FF00FF00FFULL
    word = (word | (word >> 8)) & 0x0000FFFF0000FFFFULL
    return <uint32_t>(word | (word >> 16))


cdef int classify(
    uint32_t own, uint32_t blocked, uint32_t spoilers, int centre, int k
) noexcept nogil:
    """The shape that a stone on bit `centre` would make, from the windows through it.

    A window with one of `spoilers` just beside it does not count.
    """
    cdef uint32_t window, gaps, previous = 0
    cdef int start, size
    cdef int fewest = MAX_SIDE  # The gaps of the best window.
    cdef int ways = 0           # How many different sets of `fewest` gaps there are.
    cdef int linked = 0         # How many of those share a gap with the one before.
    own |= 1U << centre
    for start in range(max(0, centre - k + 1), min(centre, 32 - k) + 1):
        window = ((1U << k) - 1) << start
        if window & blocked or (((window << 1) | (window >> 1)) & ~window & spoilers):
            continue
        gaps = window & ~own
        size = count_bits(gaps)
        if size < fewest:
            fewest, ways, linked, previous = size, 1, 0, gaps
        elif size == fewest and gaps != previous:
            # The windows come in order, so any that share gaps follow each other.
            ways += 1
            linked += (gaps & previous) != 0
            previous = gaps
    if ways == 0:
        return DEAD
    if fewest == 0:
        return FIVE
    if fewest == 1:
        return OPEN_FOUR if ways > 1 else FOUR
    if fewest == 2:
        return THREE + min(linked, 2)  # A stone on a shared gap leaves two different ones.
    if fewest == 3:
        return TWO + min(ways - 1, 3)
    return FAR


cdef int run_through(uint32_t stones, int centre) noexcept nogil:
    """The length of the run that a stone on bit `centre` would be in."""
    cdef int first = centre, last = centre
    while first > 0 and (stones >> (first - 1)) & 1:
        first -= 1
    while last < 31 and (stones >> (last + 1)) & 1:
        last += 1
    return last - first + 1


cdef int shape_for(
    int side, uint32_t own, uint32_t blocked, int centre, const Rules* rules
) noexcept nogil:
    cdef uint32_t stones = own & ~blocked
    cdef uint32_t spoilers = 0 if wins_by_long_runs(rules, side) else stones
    cdef int run, shape = classify(own, blocked, spoilers, centre, rules.k)
    if rules.has_forbidden and not wins_by_long_runs(rules, side):
        run = run_through(stones, centre)
        if run > rules.k or (shape == OPEN_FOUR and run != rules.k - 1):
            return FORBIDDEN
    return shape


cdef uint8_t shapes_at(uint64_t track, int place, const Rules* rules) noexcept nogil:
    # A wall has both bits, so it blocks either side.
    cdef uint32_t crosses = even_bits(track), noughts = even_bits(track >> 1)
    return shape_for(0, crosses, noughts, place + REACH, rules) | (
        shape_for(1, noughts, crosses, place + REACH, rules) << SHAPE_BITS
    )


cdef bint can_occur(uint64_t before, uint64_t after, int cells) noexcept:
    cdef uint64_t places = 0x5555555555555555ULL >> (64 - 2 * cells)
    before, after = before & (before >> 1) & places, after & (after >> 1) & places
    return (before >> 2) & ~before == 0 and (after << 2) & places & ~after == 0


cdef void fill_shape_table(uint8_t* table, int reach, const Rules* rules) noexcept:
    cdef uint64_t before, after, halves = 1 << 2 * reach
    for after in range(halves):
        for before in range(halves if can_occur(0, after, reach) else 0):
            if can_occur(before, after, reach):
                # The track has an empty cell between the two.
                table[after * halves + before] = shapes_at(
                    after * halves * 4 + before, reach - REACH, rules
                )


cdef bint needs_wide_table(const Rules* rules) noexcept:
    """Renju on a board too small for an overline does not: it bans nothing on one track."""
    return not wins_by_long_runs(rules, 0)


cdef const uint8_t* shape_table(const Rules* rules) noexcept:
    if rules.k > REACH + 1 or needs_wide_table(rules):
        return NULL
    with cython.critical_section(building):
        if not shape_tables_built[rules.k - 1]:
            fill_shape_table(shape_tables[rules.k - 1], REACH, rules)
            shape_tables_built[rules.k - 1] = True
    return shape_tables[rules.k - 1]


cdef const uint8_t* wide_shape_table(const Rules* rules) noexcept:
    cdef int number = 0 if rules.has_forbidden else rules.k
    if rules.k > REACH + 1 or not needs_wide_table(rules):
        return NULL
    with cython.critical_section(building):
        if not wide_tables_built[number]:
            fill_shape_table(wide_tables[number], REACH + 1, rules)
            wide_tables_built[number] = True
    return wide_tables[number]


cdef int threat_from(int best, int second) noexcept:
    """A combination's threat, from its two best shapes."""
    if best == FIVE:
        return MAKES_WIN
    if best == OPEN_FOUR or second == FOUR:
        return MAKES_DOUBLE_FOUR
    if best == FOUR:
        if second >= OPEN_THREE:
            return MAKES_FOUR_THREE
        return MAKES_FOUR_AND_MORE if second == THREE else MAKES_FOUR
    if best >= OPEN_THREE:
        return MAKES_TWO_THREES if second >= OPEN_THREE else MAKES_OPEN_THREE
    if best == THREE:
        return MAKES_THREE
    if best >= OPEN_TWO:
        return MAKES_TWO_TWOS if second >= OPEN_TWO else MAKES_TWO
    return NO_THREAT


cdef Quad quad_of(const int* shapes) noexcept:
    return shapes[0] | (shapes[1] << 4) | (shapes[2] << 8) | (shapes[3] << 12)


cdef void fill_orders(int* shapes, int placed, Profile profile) noexcept:
    """Give the profile to every order of the shapes that keeps the first `placed` of them."""
    cdef int i
    if placed == DIRECTIONS - 1:
        profiles[quad_of(shapes)] = profile
        return
    for i in range(placed, DIRECTIONS):
        shapes[placed], shapes[i] = shapes[i], shapes[placed]
        fill_orders(shapes, placed + 1, profile)
        shapes[placed], shapes[i] = shapes[i], shapes[placed]


cdef void fill_profiles() noexcept:
    """Four dead shapes, which also stand for a cell with a stone on it, have profile 0."""
    cdef int best, second, third, worst, number = 0
    cdef int shapes[DIRECTIONS]
    for best in range(SHAPES):
        for second in range(best + 1):
            for third in range(second + 1):
                for worst in range(third + 1):
                    shapes[:] = [best, second, third, worst]
                    fill_orders(shapes, 0, (number << THREAT_BITS) | threat_from(best, second))
                    combinations[number] = quad_of(shapes)
                    number += 1


cdef const Profile* profile_table() noexcept:
    global profiles_built
    with cython.critical_section(building):
        if not profiles_built:
            fill_profiles()
            profiles_built = True
    return profiles


cdef Profile restricted_profile(Quad quad) noexcept:
    """A cell that may be forbidden gets the dead combination, so that no network prizes it."""
    cdef int direction, shape, forbidden = 0, fives = 0, fours = 0, threes = 0
    cdef Quad legal_quad = 0
    for direction in range(DIRECTIONS):
        shape = shape_in(quad, direction)
        forbidden += shape >= FORBIDDEN
        fives += shape == FIVE
        fours += FOUR <= shape <= OPEN_FOUR
        threes += OPEN_THREE <= shape < FOUR
        legal_quad |= (shape if shape < FORBIDDEN else DEAD) << SHAPE_BITS * direction
    if fives or (forbidden == 0 and fours < 2 and threes < 2):
        return profiles[legal_quad]
    return SUSPECT_FOUR if forbidden == 0 and fours == 1 else SUSPECT


cdef const Profile* restricted_profile_table() noexcept:
    global restricted_profiles_built
    cdef int quad
    profile_table()
    with cython.critical_section(building):
        if not restricted_profiles_built:
            for quad in range(INDICES):
                restricted_profiles[quad] = restricted_profile(quad)
            restricted_profiles_built = True
    return restricted_profiles


cdef const Quad* combination_table() noexcept:
    profile_table()
    return combinations
