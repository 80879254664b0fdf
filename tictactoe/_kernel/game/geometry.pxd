# What all boards of one shape share. A spare bit ends each row, so no line wraps round an edge:
#
#     cells   0 1 2      bits   0  1  2  (3)
#             3 4 5             4  5  6  (7)
#             6 7 8             8  9 10 (11)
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
    # A track is a whole row, column or diagonal. These are the four that meet at one cell.
    uint8_t track[DIRECTIONS]
    uint8_t place[DIRECTIONS]  # Along the track; it grows by one with each step.

cdef struct Geometry:
    int rows, cols, k, cells
    int stride                  # cols + 1
    int words                   # How many words of a bitboard are in use.
    int tracks
    int symmetries              # 8 if square, else 4.
    int steps[DIRECTIONS]       # In bits: right, down, down-right, down-left.
    Bitboard board              # The bits that are cells.
    Key key                     # Of rows, cols and k.
    const Key* stone_keys[2]    # By side, then bit.
    short bit_of[MAX_CELLS]
    short cell_of[MAX_BITS]     # -1 for a spare bit.
    Crossing crossings[MAX_BITS]


# Needs the GIL. The result lives as long as the process.
cdef const Geometry* geometry_for(int rows, int cols, int k) except NULL


cdef inline bint on_board(const Geometry* geometry, Bit bit) noexcept nogil:
    return 0 <= bit < MAX_BITS and geometry.cell_of[bit] >= 0


cdef inline int off_centre(const Geometry* geometry, Cell cell) noexcept nogil:
    """Twice the steps along rows and columns from a cell to the middle of the board."""
    return (
        abs(2 * (cell // geometry.cols) - geometry.rows + 1)
        + abs(2 * (cell % geometry.cols) - geometry.cols + 1)
    )


cdef inline Cell source_cell(const Geometry* geometry, int symmetry, Cell cell) noexcept nogil:
    """The cell whose stone a symmetry brings to `cell`, in the order of `Board.symmetries`."""
    cdef int row = cell // geometry.cols, col = cell % geometry.cols
    if symmetry >= 4:
        row, col = col, row
    if symmetry in (1, 3, 5, 7):
        row = geometry.rows - 1 - row
    if symmetry in (1, 2, 4, 7):
        col = geometry.cols - 1 - col
    return row * geometry.cols + col
