"""Classifies shapes, and tabulates them. shapes.pxd says what they are."""

from libc.stdint cimport uint32_t

from ..base.platform cimport count_bits
from ..game.geometry cimport DIRECTIONS, MAX_SIDE

cdef enum:
    INDICES = 1 << 16  # Both a quad and a table's index have 16 bits.

cdef Profile profiles[INDICES]
cdef Quad combinations[COMBINATIONS]
cdef bint profiles_built = False
cdef uint8_t shape_tables[REACH + 1][INDICES]  # By k - 1.
cdef bint shape_tables_built[REACH + 1]


cdef uint32_t even_bits(uint64_t word) noexcept nogil:
    """Bit i of the result is bit 2i of the word."""
    word &= 0x5555555555555555ULL
    word = (word | (word >> 1)) & 0x3333333333333333ULL
    word = (word | (word >> 2)) & 0x0F0F0F0F0F0F0F0FULL
    word = (word | (word >> 4)) & 0x00FF00FF00FF00FFULL
    word = (word | (word >> 8)) & 0x0000FFFF0000FFFFULL
    return <uint32_t>(word | (word >> 16))


cdef int classify(uint32_t own, uint32_t blocked, int centre, int k) noexcept nogil:
    """The shape that a stone on bit `centre` would make, from the windows through it."""
    cdef uint32_t window, gaps, previous = 0
    cdef int start, size
    cdef int fewest = MAX_SIDE  # The gaps of the best window.
    cdef int ways = 0           # How many different sets of so few gaps there are.
    cdef int linked = 0         # How many of those share a gap with the one before.
    own |= 1U << centre
    for start in range(max(0, centre - k + 1), min(centre, 32 - k) + 1):
        window = ((1U << k) - 1) << start
        if window & blocked:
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


cdef uint8_t shapes_at(uint64_t track, int place, int k) noexcept nogil:
    # A wall has both bits, so it blocks either side.
    cdef uint32_t crosses = even_bits(track), noughts = even_bits(track >> 1)
    return classify(crosses, noughts, place + REACH, k) | (
        classify(noughts, crosses, place + REACH, k) << SHAPE_BITS
    )


cdef bint can_occur(uint64_t index) noexcept:
    """Whether every wall among the eight neighbours has only walls beyond it."""
    cdef uint64_t walls = index & (index >> 1) & 0x5555
    cdef uint64_t beyond_walls = ((walls & 0x54) >> 2) | ((walls & 0x1500) << 2)
    return (beyond_walls & ~walls) == 0


cdef const uint8_t* shape_table(int k) noexcept:
    cdef uint64_t track
    cdef int index
    if k > REACH + 1:
        return NULL
    if not shape_tables_built[k - 1]:
        for index in range(INDICES):
            if can_occur(index):
                track = (index & 0xFF) | ((index & 0xFF00) << 2)  # With an empty cell between.
                shape_tables[k - 1][index] = shapes_at(track, 0, k)
        shape_tables_built[k - 1] = True
    return shape_tables[k - 1]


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


cdef const Profile* profile_table() noexcept:
    """Four dead shapes, which also stand for a cell with a stone on it, have profile 0."""
    global profiles_built
    cdef int best, second, third, worst, number = 0
    cdef int shapes[DIRECTIONS]
    if profiles_built:
        return profiles
    for best in range(SHAPES):
        for second in range(best + 1):
            for third in range(second + 1):
                for worst in range(third + 1):
                    shapes[:] = [best, second, third, worst]
                    fill_orders(shapes, 0, (number << THREAT_BITS) | threat_from(best, second))
                    combinations[number] = quad_of(shapes)
                    number += 1
    profiles_built = True
    return profiles


cdef const Quad* combination_table() noexcept:
    profile_table()
    return combinations


def list_combinations():
    """Each combination's four shapes and its threat, for training."""
    cdef const Quad* quads = combination_table()
    return [
        ([shape_in(quads[i], rank) for rank in range(DIRECTIONS)], threat_of(profiles[quads[i]]))
        for i in range(COMBINATIONS)
    ]
