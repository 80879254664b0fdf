# A board's windows, numbered by direction and then by first cell. Journals depend on that order.
from libc.stdint cimport uint16_t, uint8_t
from libc.string cimport memset

from ..base.bitboard cimport MAX_BITS, Bit, Bitboard, add_bit, take_bit
from ..game.geometry cimport DIRECTIONS, MAX_CELLS, MAX_SIDE, Geometry
from ..game.position cimport Position, Side
from ..game.symmetry cimport MAX_SYMMETRIES, source_cell

cdef enum:
    BLOCK = 32  # Arrays by window are padded to a multiple of this, so that their loops vectorise.
    MAX_WINDOWS = DIRECTIONS * MAX_CELLS
    # The gaps of a window in which the foe cannot win, and of the padding. It has a stone of the
    # hero's, or under some rules its run would be too long.
    GUARDED = 255

cdef struct Windows:
    const Geometry* geometry
    int k
    int count
    int padded
    short starts[MAX_WINDOWS]  # By window: its first bit,
    short steps[MAX_WINDOWS]   # and the step to the next.
    uint16_t images[MAX_SYMMETRIES][MAX_WINDOWS]
    uint8_t degrees[MAX_BITS]  # By bit: how many windows it lies in,
    uint16_t through[MAX_BITS][DIRECTIONS * MAX_SIDE]  # and which.


cdef inline Bit image_of(const Geometry* geometry, int symmetry, Bit bit) noexcept nogil:
    return geometry.bit_of[source_cell(geometry, symmetry, geometry.cell_of[bit])]


cdef inline void add_window(Bitboard* bits, const Windows* windows, int window) noexcept nogil:
    cdef int i
    for i in range(windows.k):
        add_bit(bits, windows.starts[window] + i * windows.steps[window])


cdef inline void add_hero_stone(const Windows* windows, uint8_t* gaps, Bit bit) noexcept nogil:
    cdef int i
    for i in range(windows.degrees[bit]):
        gaps[windows.through[bit][i]] = GUARDED


cdef inline void add_foe_stone(const Windows* windows, uint8_t* gaps, Bit bit) noexcept nogil:
    cdef int i, window
    for i in range(windows.degrees[bit]):
        window = windows.through[bit][i]
        gaps[window] -= gaps[window] != GUARDED


cdef inline void count_gaps(
    const Windows* windows, uint8_t* gaps, const Position* pos, Side hero
) noexcept nogil:
    """For each window, how many stones the foe lacks to fill it."""
    cdef Bitboard stones = pos.stones[hero]
    cdef Bit bit
    memset(gaps, GUARDED, windows.padded)
    memset(gaps, windows.k, windows.count)
    while (bit := take_bit(&stones)) >= 0:
        add_hero_stone(windows, gaps, bit)
    stones = pos.stones[hero ^ 1]
    while (bit := take_bit(&stones)) >= 0:
        add_foe_stone(windows, gaps, bit)
