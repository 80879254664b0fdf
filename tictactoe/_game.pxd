from libc.stdint cimport uint16_t

from ._kernel.base.bitboard cimport Bitboard
from ._kernel.game.geometry cimport Cell, Geometry
from ._kernel.game.position cimport Position, Side


cdef class Game:
    cdef Position pos        # Its geometry is NULL until `__init__` has run.
    cdef uint16_t* history   # The moves pushed.
    cdef int plies
    cdef int room            # For so many moves in `history`.

    cdef int start(self, int rows, int cols, int k, Side side) except -1
    cdef int make_room(self, int plies) except -1
    cdef int copy_from(self, Game other) except -1
    cdef int take_grid(self, grid, int k, turn) except -1
    cdef Cell read_cell(self, move) except -1
    cdef int refuse_taken(self, Cell cell) except -1
    cdef int drop_last_move(self) except -1


cdef int refuse_unready(game) except -1
cdef Side side_of(player) except -1
cdef list cell_list(const Geometry* geometry, const Bitboard* bits)


cdef inline const Geometry* ready(Game game) except NULL:
    """The game's geometry. Every entry point calls this before it trusts the position."""
    if game is None or game.pos.geometry == NULL:
        refuse_unready(game)
    return game.pos.geometry
