# A cache of 16-bit numbers by hash, for opinions that are cheap to lose. A new note replaces
# whichever is in its slot.
#
#     bit 63            16       0
#         | the hash's top | number |
#
# A note is one word, so threads can share scores without a lock, and none is ever torn.
from libc.stdint cimport int16_t, int64_t, uint16_t, uint64_t

from .platform cimport atomic_read, atomic_write

cdef enum:
    NUMBER_BITS = 16

cdef struct ScoreCache:
    int64_t* words  # Not owned. They start as zeros.
    uint64_t mask   # Their count, which is a power of two, less one.


cdef inline bint read_score(ScoreCache scores, uint64_t hash, int* number) noexcept nogil:
    """Whether there is one. If not, `number` gets a meaningless value."""
    cdef uint64_t word = atomic_read(&scores.words[hash & scores.mask])
    number[0] = <int16_t>word
    return word >> NUMBER_BITS == hash >> NUMBER_BITS


cdef inline void write_score(ScoreCache scores, uint64_t hash, int number) noexcept nogil:
    cdef uint64_t word = hash >> NUMBER_BITS << NUMBER_BITS | <uint16_t>number
    atomic_write(&scores.words[hash & scores.mask], word)
