from libc.stdint cimport uint64_t, uint8_t


cdef extern from "spread.h" nogil:
    # Write a byte, 0 or 1, for each of the first `count` bits of each of `planes` planes. The
    # planes start `stride` words apart, and their bytes follow one another without a gap.
    void spread_bits "ttt_spread_bits"(
        const uint64_t* words, int stride, int planes, int count, uint8_t* out
    )
