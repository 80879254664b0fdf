from .._game cimport Game
from .._kernel.game.geometry cimport MAX_CELLS, Cell
from .._kernel.game.pente cimport Captures, Rays


cdef class Pente(Game):
    cdef Captures captures
    cdef Rays taken[MAX_CELLS]  # By ply. A game has at most 361 moves and 32 more for captures.

    cdef bint allows(self, Cell cell) noexcept
    cdef int push_cell(self, Cell cell) except -1
