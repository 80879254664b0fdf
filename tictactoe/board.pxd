from ._game cimport Game


cdef class Board(Game):
    # Unused. With a field of its own in each, no class can derive from two games at once.
    cdef char exclusive
