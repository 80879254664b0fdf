# The cells near the play, which are the only ones that a player with an opinion need look at.
from ..base.bitboard cimport Bitboard, add_all, add_bit, any_bit, clear_bits, keep_only, shifted
from ..game.geometry cimport Geometry
from ..game.moves cimport legal_bits
from ..game.position cimport Position, empty_bits, is_blank

cdef enum:
    NEAR = 2  # In rows and in columns.


cdef inline Bitboard near_stones(const Position* pos) noexcept nogil:
    """The empty cells within NEAR steps of a stone."""
    cdef Bitboard before, after, near = pos.stones[0], empty = empty_bits(pos)
    cdef int spread, step
    add_all(&near, &pos.stones[1])
    for spread in range(2 * NEAR):
        step = pos.geometry.steps[spread % 2]  # Sideways and up and down, by turns.
        before, after = shifted(&near, step), shifted(&near, -step)
        add_all(&near, &before)
        add_all(&near, &after)
        keep_only(&near, &pos.geometry.board)
    keep_only(&near, &empty)
    return near


cdef inline Bitboard central_cells(const Geometry* geometry) noexcept nogil:
    """The one, two or four cells in the middle of the board."""
    cdef Bitboard bits
    cdef int row, col
    clear_bits(&bits)
    for row in range((geometry.rows - 1) // 2, geometry.rows // 2 + 1):
        for col in range((geometry.cols - 1) // 2, geometry.cols // 2 + 1):
            add_bit(&bits, row * geometry.stride + col)
    return bits


cdef inline Bitboard natural_moves(const Position* pos) noexcept nogil:
    """The legal moves near the stones, or in the middle of a blank board. Failing those, all."""
    cdef Bitboard legal = legal_bits(pos)
    cdef Bitboard bits = central_cells(pos.geometry) if is_blank(pos) else near_stones(pos)
    keep_only(&bits, &legal)
    return bits if any_bit(&bits) else legal
