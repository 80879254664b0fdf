"""Classifies shapes, and tabulates them."""

from libc.stdint cimport uint32_t

from ..game.geometry cimport MAX_SIDE
from ..base.platform cimport count_bits

cdef Profile profiles[1 << 16]
cdef Quad combinations[COMBINATIONS]
cdef uint8_t tables[REACH + 1][1 << 16]
cdef bint profiles_built = False
cdef bint tables_built[REACH + 1]


cdef uint32_t even_bits(uint64_t word) noexcept nogil:
    word &= 0x5555555555555555ULL
    word = (word | word >> 1) & 0x3333333333333333ULL
    word = (word | word >> 2) & 0x0F0F0F0F0F0F0F0FULL
    word = (word | word >> 4) & 0x00FF00FF00FF00FFULL
    word = (word | word >> 8) & 0x0000FFFF0000FFFFULL
    return <uint32_t>(word | word >> 16)


cdef int classify(uint32_t own, uint32_t blocked, int centre, int k) noexcept nogil:
    cdef uint32_t window, gaps, previous = 0
    cdef int start, size, fewest = MAX_SIDE, ways = 0, linked = 0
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
            # Windows come in order, so any that are equal or share a gap are neighbours here.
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
        return THREE + min(linked, 2)
    if fewest == 3:
        return TWO + min(ways - 1, 3)
    return FAR


cdef uint8_t shapes_at(uint64_t track, int place, int k) noexcept nogil:
    cdef uint32_t crosses = even_bits(track), noughts = even_bits(track >> 1)
    return (
        classify(crosses, noughts, place + REACH, k)
        | classify(noughts, crosses, place + REACH, k) << 4
    )


cdef const uint8_t* shape_table(int k) noexcept:
    """`shapes_at` by `table_index`, or NULL if k is too long for a table."""
    cdef uint64_t index
    if k > REACH + 1:
        return NULL
    if not tables_built[k - 1]:
        for index in range(1 << 16):
            # Walls come only in runs from an end, so a wall inside of a cell never occurs.
            if not wall_is_inside(index):
                tables[k - 1][index] = shapes_at((index & 0xFF) | (index & 0xFF00) << 2, 0, k)
        tables_built[k - 1] = True
    return tables[k - 1]


cdef bint wall_is_inside(uint64_t index) noexcept:
    cdef uint64_t walls = index & index >> 1 & 0x5555
    return ((walls & 0x54) >> 2 | (walls & 0x1500) << 2) & ~walls != 0


cdef int threat_of(int best, int second) noexcept:
    if best == FIVE:
        return MAKES_WIN
    if best == OPEN_FOUR or second == FOUR:
        return MAKES_TWO_FOURS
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


cdef void fill_orders(int* shapes, int placed, Profile profile) noexcept:
    cdef int i
    if placed == 3:
        profiles[shapes[0] | shapes[1] << 4 | shapes[2] << 8 | shapes[3] << 12] = profile
        return
    for i in range(placed, 4):
        shapes[placed], shapes[i] = shapes[i], shapes[placed]
        fill_orders(shapes, placed + 1, profile)
        shapes[placed], shapes[i] = shapes[i], shapes[placed]


cdef const Profile* profile_table() noexcept:
    """By quad. Four dead shapes, which also stand for a taken cell, have profile 0."""
    global profiles_built
    cdef int a, b, c, d, number = 0
    cdef int shapes[4]
    if profiles_built:
        return profiles
    for a in range(SHAPES):
        for b in range(a + 1):
            for c in range(b + 1):
                for d in range(c + 1):
                    shapes[:] = [a, b, c, d]
                    fill_orders(shapes, 0, number << 4 | threat_of(a, b))
                    combinations[number] = a | b << 4 | c << 8 | d << 12
                    number += 1
    profiles_built = True
    return profiles


cdef const Quad* combination_table() noexcept:
    """By combination's number: its shapes, the best in the lowest nibble."""
    profile_table()
    return combinations


def list_combinations():
    """Each combination's four shapes and its threat, for fitting weights."""
    cdef const Quad* quads = combination_table()
    return [
        ([quads[i] >> 4 * nibble & 15 for nibble in range(4)], profiles[quads[i]] & 15)
        for i in range(COMBINATIONS)
    ]
