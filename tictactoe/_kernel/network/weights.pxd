cimport cython

from ..tactics.pattern_net cimport PatternNet

ctypedef PatternNet Network


@cython.final
cdef class Weights:
    cdef Network network
