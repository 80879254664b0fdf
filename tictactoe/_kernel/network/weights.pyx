"""Loads weights, or makes them from a rule of thumb."""

cimport cython
from libc.math cimport log
from libc.string cimport memcpy

import sys

from ..tactics.shapes cimport SHAPES, THREATS, Profile, Quad, combination_table, profile_table

# The rule of thumb, in 1/256 of the logarithm of the odds. Fitting starts from it, and games with
# k < 5, which the fitted weights have never seen, keep it.
cdef int[SHAPES] SHAPE_WORTH = [0, 0, 1, 3, 4, 5, 8, 22, 28, 26, 120, 200]
cdef int[THREATS] THREAT_WORTH = [0, 0, 3, 0, 0, 90, 0, 30, 160, 0, 0]
cdef int TEMPO_PERCENT = 50  # The mover's threats are worth so much more.


cdef void apply_rule_of_thumb(Network* net) noexcept:
    cdef const Quad* quads = combination_table()
    cdef const Profile* profiles = profile_table()
    cdef int number, nibble, worth, urgent, defending, down, across
    net.shortcut[0], net.shortcut[1] = 1, -1
    for number in range(COMBINATIONS):
        worth = THREAT_WORTH[profiles[quads[number]] & 15]
        for nibble in range(4):
            worth += SHAPE_WORTH[quads[number] >> 4 * nibble & 15]
        urgent = worth + max(0, worth - 20) * TEMPO_PERCENT // 100
        net.vectors[number][0], net.vectors[number][WIDTH] = urgent, -worth
        net.vectors[number][1], net.vectors[number][WIDTH + 1] = -urgent, worth
        for defending in range(2):
            net.priors[defending][0][number] = <int>(1.5 * PRIOR_UNIT * log(1 + worth / 6.0))
            net.priors[defending][1][number] = <int>(1.3 * PRIOR_UNIT * log(1 + worth / 6.0))
    for down in range(OFFSETS):
        for across in range(OFFSETS):
            net.nearness[0][down][across] = -PRIOR_UNIT * max(down, across) // 8
            net.nearness[1][down][across] = -PRIOR_UNIT * max(down, across) // 8


cdef void swap_bytes(char* data, size_t size, size_t width) noexcept:
    cdef size_t _, i
    for _ in range(size // width):
        for i in range(width // 2):
            data[i], data[width - 1 - i] = data[width - 1 - i], data[i]
        data += width


@cython.final
cdef class Weights:
    def __cinit__(self, bytes data=None):
        cdef char* start = <char*>&self.network
        cdef size_t floats = <char*>self.network.vectors - start
        if data is None:
            apply_rule_of_thumb(&self.network)
            return
        if len(data) != sizeof(Network):
            raise ValueError(f"weights must have {sizeof(Network)} bytes, not {len(data)}")
        memcpy(start, <const char*>data, sizeof(Network))
        if sys.byteorder == "big":
            swap_bytes(start, floats, sizeof(float))
            swap_bytes(start + floats, sizeof(Network) - floats, sizeof(int16_t))
