# A cache of 16-bit scores by hash. A new entry replaces whichever is in its slot.
#
#     bit 63            16       0
#         | the hash's top | score |
#
# An entry is one word, so threads can share the cache without a lock, and none is ever torn.
from libc.stdint cimport int16_t, int64_t, uint16_t, uint64_t

from .platform cimport atomic_read, atomic_write

cdef enum:
    SCORE_BITS = 16

cdef struct ScoreCache:
    int64_t* words  # Not owned. They start as zeros.
    uint64_t mask   # Their count, which is a power of two, less one.


cdef inline bint read_score(ScoreCache cache, uint64_t hash, int* score) noexcept nogil:
    """Whether there is one. If not, `score` gets a meaningless value."""
    cdef uint64_t word = atomic_read(&cache.words[hash & cache.mask])
    score[0] = <int16_t>word
    return word >> SCORE_BITS == hash >> SCORE_BITS


cdef inline void write_score(ScoreCache cache, uint64_t hash, int score) noexcept nogil:
    cdef uint64_t word = hash >> SCORE_BITS << SCORE_BITS | <uint16_t>score
    atomic_write(&cache.words[hash & cache.mask], word)
