# A pattern network with its weights, which training the engine leaves alone. It serves the games
# that the line network never learnt, the weak levels' glances, and the threat search past a book.
cimport cython

from .pattern_net cimport PatternNet


@cython.final
cdef class Priors:
    cdef PatternNet net
