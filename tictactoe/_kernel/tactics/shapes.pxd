# What a stone on an empty cell would make: along one track (a shape), and in all (a profile).
#
# A window is k cells in a row with no enemy stone; its gaps are its empty cells once the stone is
# placed. Shapes are named as in five in a row, but defined by gaps, so they serve every k.
from libc.stdint cimport uint8_t, uint16_t, uint64_t

cdef enum:
    # Shapes.
    DEAD = 0           # No window.
    FAR = 1            # Four gaps or more.
    TWO = 2            # Three gaps in one window; up to +3 for more windows.
    OPEN_TWO = 3
    THREE = 6          # Two gaps.
    OPEN_THREE = 7     # One more stone makes an open four; +1 if there are two ways.
    FOUR = 9           # One gap.
    OPEN_FOUR = 10     # Two different cells would win.
    FIVE = 11
    SHAPES = 12

cdef enum:
    # Threats, in order: the proofs rely on "at least" meaning "with at most so many gaps".
    NO_THREAT = 0
    MAKES_TWO
    MAKES_TWO_TWOS
    MAKES_THREE         # From here on, some window has at most two gaps.
    MAKES_OPEN_THREE
    MAKES_TWO_THREES    # Both open.
    MAKES_FOUR          # From here on, at most one.
    MAKES_FOUR_AND_MORE  # With a three on another track.
    MAKES_FOUR_THREE    # With an open three on another track.
    MAKES_TWO_FOURS     # Two different cells would win, on one track or on two.
    MAKES_WIN
    THREATS

cdef enum:
    COMBINATIONS = 1365  # Of four shapes, in any order.
    REACH = 4            # Tables see so many cells to each side, which is enough for k <= 5.
    WALL = 3             # Tracks have two bits a cell: 0 empty, 1 X, 2 O, 3 off the board.

ctypedef uint16_t Quad     # Four shapes, one in each nibble.
ctypedef uint16_t Profile  # Their combination's number << 4 | their threat.

# These need the GIL, and build their table on first use.
cdef const Profile* profile_table() noexcept
cdef const uint8_t* shape_table(int k) noexcept
cdef const Quad* combination_table() noexcept

# X's shape | O's shape << 4 at a place of a track, for any k. Tracks start with REACH walls.
cdef uint8_t shapes_at(uint64_t track, int place, int k) noexcept nogil


cdef inline int table_index(uint64_t track, int place) noexcept nogil:
    """The four cells before a place and the four after it."""
    track >>= 2 * place
    return (track & 0xFF) | (track >> 2 & 0xFF00)
