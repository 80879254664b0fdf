from ._game cimport Game


cdef class Board(Game):
    pass
