from ._game cimport Game
from ._kernel.game.geometry cimport Cell


cdef class Board(Game):
    cdef int push_cell(self, Cell cell) except -1
