# What a stone on an empty cell would make.
#
# Along one track that is a shape, such as a three or an open four. The names are those of five in a
# row, but a shape is defined by windows, and so serves every k. A window is k cells in a row with
# no enemy stone. Its gaps are the cells that would still be empty with the new stone, marked *:
#
#     X X * X .      a four: one gap          . X X * X .      an open four: two cells would win
#     X . * X .      a three: two gaps        . . X * X . .    an open three
#
# Where a run can be too long, a window does not count if the side has a stone just beside it.
#
# A cell's four shapes, one for each direction, are its quad. Their order does not matter to what
# the stone would do, so the 1,365 ways to choose four shapes are numbered: those are combinations.
# Each combination has a threat, which sums it up for the searches. A profile is the two together:
#
#     Quad      bit 15 | rising: 4 | falling: 4 | column: 4 | row: 4 | bit 0
#     Profile   bit 15 | combination: 12                    | threat: 4 | bit 0
#
# A track is one word with two bits for each cell: 0 if empty, 1 for X, 2 for O and 3 for a wall,
# which is anything off the board. Place 0 comes after REACH walls, so that every cell has REACH
# neighbours on each side. Those eight neighbours are the index into a table of shapes:
#
#     bit 63 | walls ... | last place | ... | place 1 | place 0 | 4 walls | bit 0
#
# To see whether a run would be too long takes one more neighbour on each side, and a wider table.
from libc.stdint cimport uint16_t, uint64_t, uint8_t

from ..game.rules cimport Rules

cdef enum:
    # Shapes.
    DEAD = 0           # There is no window.
    FAR = 1            # Four gaps or more.
    TWO = 2            # Three gaps in one window.
    OPEN_TWO = 3       # Three gaps in two windows. Shape 4 has three such windows, and 5 more.
    THREE = 6          # Two gaps.
    OPEN_THREE = 7     # One more stone would make an open four; 8 is for two ways to do so.
    FOUR = 9           # One gap.
    OPEN_FOUR = 10     # Two different cells would win.
    FIVE = 11          # The stone wins.
    SHAPES = 12
    FORBIDDEN = 12     # For X under renju: an overline or two fours. It is in no combination.

cdef enum:
    # Threats. The proofs rely on their order. A cell is MAKES_THREE or above exactly when a stone
    # there leaves some window with at most two gaps, and MAKES_FOUR or above when at most one.
    #
    # For X under renju that holds of the legal cells. Every cell that may be forbidden is
    # MAKES_TWO_THREES, or MAKES_FOUR_THREE if it could be a legal four. So MAKES_DOUBLE_FOUR is a
    # straight four that is legal, and stays so whatever O plays.
    NO_THREAT = 0
    MAKES_TWO            # An open one.
    MAKES_TWO_TWOS
    MAKES_THREE
    MAKES_OPEN_THREE
    MAKES_TWO_THREES     # Both open.
    MAKES_FOUR
    MAKES_FOUR_AND_MORE  # With a three on another track.
    MAKES_FOUR_THREE     # With an open three on another track.
    MAKES_DOUBLE_FOUR    # Two different cells would win. The exact search calls this a fork.
    MAKES_WIN
    THREATS

cdef enum:
    # The profiles of X's cells that renju may forbid. They have the dead combination, number 0,
    # which no other cell with such a threat has.
    SUSPECT = MAKES_TWO_THREES       # An overline, two fours, or two threes.
    SUSPECT_FOUR = MAKES_FOUR_THREE  # One four and two threes.

cdef enum:
    COMBINATIONS = 1365
    SHAPE_BITS = 4
    THREAT_BITS = 4
    REACH = 4  # Enough for k up to 5. For a longer k the shapes are worked out each time.
    WALL = 3

ctypedef uint16_t Quad
ctypedef uint16_t Profile

# These need the GIL, and build their table on first use. A game has at most one of the first two.
cdef const uint8_t* shape_table(const Rules* rules) noexcept       # `shapes_at` by `table_index`.
cdef const uint8_t* wide_shape_table(const Rules* rules) noexcept  # And by `wide_table_index`.
cdef const Profile* profile_table() noexcept             # By quad.
cdef const Profile* restricted_profile_table() noexcept  # The same for X under renju.
cdef const Quad* combination_table() noexcept  # By combination: its quad, the best shape lowest.

# Whether, among `cells` neighbours on each side, every wall has only walls beyond it.
cdef bint can_occur(uint64_t before, uint64_t after, int cells) noexcept

# The shapes at a place of a track, for any k: | O's: 4 | X's: 4 |.
cdef uint8_t shapes_at(uint64_t track, int place, const Rules* rules) noexcept nogil


cdef inline int table_index(uint64_t track, int place) noexcept nogil:
    """The four cells after a place, and in the low byte the four before it."""
    track >>= 2 * place
    return (track & 0xFF) | ((track >> 2) & 0xFF00)


cdef inline int wide_table_index(uint64_t track, int place) noexcept nogil:
    """Likewise with five cells on each side."""
    track = ((track << 2) | WALL) >> 2 * place
    return (track & 0x3FF) | ((track >> 2) & 0xFFC00)


cdef inline int shape_in(int shapes, int index) noexcept nogil:
    """One shape of a quad, by direction, or of what `shapes_at` returns, by side."""
    return (shapes >> SHAPE_BITS * index) & ((1 << SHAPE_BITS) - 1)


cdef inline int threat_of(Profile profile) noexcept nogil:
    return profile & ((1 << THREAT_BITS) - 1)


cdef inline int combination_of(Profile profile) noexcept nogil:
    return profile >> THREAT_BITS
