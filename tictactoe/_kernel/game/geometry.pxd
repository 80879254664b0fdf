# What all boards of one size share.
#
# Users count cells row by row. A bitboard has a spare bit after each row, which never holds a
# stone. A step in any direction is then one fixed offset, and no run can wrap round an edge:
#
#     cells   0 1 2      bits   0  1  2  (3)      steps   right 1         down 4
#             3 4 5             4  5  6  (7)              down-right 5    down-left 3
#             6 7 8             8  9 10 (11)
#
# A track is a whole row, column or diagonal. The rows are numbered first, then the columns, the
# falling diagonals and the rising ones. A cell's place on its row is its column, and its place on
# any other track is its row:
#
#     tracks  0 0 0     3 4 5     8 7 6      11 12 13
#             1 1 1     3 4 5     9 8 7      12 13 14
#             2 2 2     3 4 5    10 9 8      13 14 15
from libc.stdint cimport uint8_t
from libc.stdlib cimport abs

from ..base.bitboard cimport MAX_BITS, Bit, Bitboard
from ..base.hashing cimport Key

ctypedef int Cell  # row * cols + col, as users count.

cdef enum:
    MAX_SIDE = 20
    MAX_CELLS = 400
    DIRECTIONS = 4
    MAX_TRACKS = 120

cdef struct Crossing:
    # The four tracks that meet at one cell, by direction, and the cell's place on each.
    uint8_t track[DIRECTIONS]
    uint8_t place[DIRECTIONS]

cdef struct Geometry:
    int rows, cols, cells
    int stride                  # The bits in a row: cols + 1.
    int words                   # How many words of a bitboard are in use.
    int symmetries              # 8 if square, else 4.
    int steps[DIRECTIONS]       # In bits: right, down, down-right, down-left.
    Bitboard board              # The bits that are cells.
    const Key* stone_keys[2]    # Zobrist keys, by side and then bit.
    short bit_of[MAX_CELLS]
    short cell_of[MAX_BITS]     # -1 for a spare bit.
    Crossing crossings[MAX_BITS]


cdef inline bint on_board(const Geometry* geometry, Bit bit) noexcept nogil:
    return 0 <= bit < MAX_BITS and geometry.cell_of[bit] >= 0


cdef inline int off_centre(const Geometry* geometry, Cell cell) noexcept nogil:
    """Twice the steps along rows and columns from a cell to the middle of the board."""
    return (
        abs(2 * (cell // geometry.cols) - geometry.rows + 1)
        + abs(2 * (cell % geometry.cols) - geometry.cols + 1)
    )
