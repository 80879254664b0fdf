# What the network is told of an empty cell. Each input is the number of a row in some table.
from libc.stdint cimport uint32_t
from libc.stdlib cimport abs

from ..base.bitboard cimport NO_BIT, Bit
from ..game.geometry cimport Geometry
from ..game.position cimport Side
from ..tactics.patterns cimport QUAD_BITS
from ..tactics.shapes cimport COMBINATIONS, FORBIDDEN, THREAT_BITS, Profile, Quad, combination_of

cdef enum:
    # The profiles of the dead combination come first, since renju's suspects are among them.
    DEAD_PROFILES = 1 << THREAT_BITS
    PROFILE_ROWS = DEAD_PROFILES - 1 + COMBINATIONS
    SHAPE_PAIRS = (FORBIDDEN + 1) * (FORBIDDEN + 1)
    MARGINS = 6    # A cell's steps from the edges are told apart up to 5,
    DISTANCES = 6  # and so are its steps from a recent move.


cdef inline bint is_active(uint32_t quads) noexcept nogil:
    """Whether either side has a shape of TWO or more there: one with a stone in its window."""
    return (quads & 0xEEEEEEEEU) != 0


cdef inline int profile_row(Profile profile) noexcept nogil:
    return profile if profile < DEAD_PROFILES else DEAD_PROFILES - 1 + combination_of(profile)


cdef inline uint32_t shape_pairs(uint32_t quads, Side mover) noexcept nogil:
    """A byte for each direction, which numbers the mover's shape and the opponent's together."""
    cdef uint32_t own = shapes_in_bytes(<Quad>(quads >> QUAD_BITS * mover))
    return own * (FORBIDDEN + 1) + shapes_in_bytes(<Quad>(quads >> QUAD_BITS * (mover ^ 1)))


cdef inline uint32_t shapes_in_bytes(uint32_t quad) noexcept nogil:
    quad = (quad | (quad << 8)) & 0x00FF00FFU
    return (quad | (quad << 4)) & 0x0F0F0F0FU


cdef inline int row_of(const Geometry* geometry, Bit bit) noexcept nogil:
    return geometry.crossings[bit].place[1]


cdef inline int col_of(const Geometry* geometry, Bit bit) noexcept nogil:
    return geometry.crossings[bit].place[0]


cdef inline int margins_of(const Geometry* geometry, Bit bit) noexcept nogil:
    """The steps to the nearer of the top and the bottom, and to the nearer of the sides."""
    cdef int row = row_of(geometry, bit), col = col_of(geometry, bit)
    return unordered(min(row, geometry.rows - 1 - row), min(col, geometry.cols - 1 - col), MARGINS)


cdef inline int distance_from(const Geometry* geometry, Bit recent, Bit bit) noexcept nogil:
    """The rows and the columns between a recent move and a cell. It is 0 if there was no move."""
    if recent == NO_BIT:
        return 0
    return unordered(
        abs(row_of(geometry, bit) - row_of(geometry, recent)),
        abs(col_of(geometry, bit) - col_of(geometry, recent)),
        DISTANCES,
    )


cdef inline int unordered(int one, int other, int count) noexcept nogil:
    """One number for two, each cut off below `count`. It is the same if a mirror swaps them."""
    one, other = min(one, count - 1), min(other, count - 1)
    return min(one, other) * count + max(one, other)
