from .._kernel.base.bitboard cimport Bitboard
from .._kernel.game.position cimport Position


cdef dict with_turn(dict options, const Position* pos)
cdef str write_position(const Position* pos, dict options)
cdef str write_diagram(const Position* pos, const Bitboard* forbidden, dict options)
cdef grid_of_array(array)
cdef tuple read_board(text, rule, bint strict)
cpdef read_turn(list stones, written, given)
