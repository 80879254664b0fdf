# The network's numbers. evaluator.pxd says how they are used.
cimport cython
from libc.stdint cimport int16_t

from ..tactics.priors cimport PriorTable
from ..tactics.shapes cimport COMBINATIONS

cdef enum:
    HIDDEN = 16        # The width of both layers.
    VECTOR_UNIT = 256  # A vector's integers are in 1/256.

cdef struct Network:
    # A weights file has these fields in this order, after its header.
    float first_bias[HIDDEN]
    float second[HIDDEN][HIDDEN]  # By input, then output.
    float second_bias[HIDDEN]
    float last[HIDDEN]
    float shortcut[HIDDEN]        # From the first layer straight to the output.
    float last_bias
    # By combination: what a cell adds when its side is to move, and then when it is not.
    int16_t vectors[COMBINATIONS][2 * HIDDEN]
    PriorTable policy


@cython.final
cdef class Weights:
    cdef Network network
