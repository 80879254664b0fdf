cimport cython

from ..tactics.pattern_net cimport PatternNet
from .line_net cimport LineNet

cdef struct Network:
    # It is either of these, and the other is NULL.
    const PatternNet* patterns
    const LineNet* lines[2]  # By the side to move.


@cython.final
cdef class Weights:
    cdef Network network
    cdef object owner  # It keeps the numbers alive.
