# What the provers and the weak levels believe about a position before they search it. It is a
# pattern network whose weights are theirs alone, so that training the engine cannot change them.
cimport cython

from .pattern_net cimport PatternNet


@cython.final
cdef class Priors:
    cdef PatternNet net
