# A pattern network with its weights, which training the engine leaves alone. It serves the games
# that the line network never learnt, and the weak levels' glances.
cimport cython

from .pattern_net cimport PatternNet


@cython.final
cdef class Priors:
    cdef PatternNet net
