# A cache of 32-bit scores by hash. A new entry replaces whichever is in its slot.
#
#     bit 63            32       0
#         | the hash's top | score |
#
# An entry is one word, so threads can share the cache without a lock, and none is ever torn.
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from .platform cimport atomic_read, atomic_write, prefetch

cdef enum:
    SCORE_BITS = 32

cdef struct ScoreCache:
    int64_t* words  # Not owned. They start as zeros.
    uint64_t mask   # Their count, which is a power of two, less one.


cdef inline void prefetch_score(ScoreCache cache, uint64_t hash) noexcept nogil:
    prefetch(&cache.words[hash & cache.mask])


cdef inline bint read_score(ScoreCache cache, uint64_t hash, int* score) noexcept nogil:
    """Whether there is one. If not, `score` gets a meaningless value."""
    cdef uint64_t word = atomic_read(&cache.words[hash & cache.mask])
    score[0] = <int32_t>word
    return word >> SCORE_BITS == hash >> SCORE_BITS


cdef inline void write_score(ScoreCache cache, uint64_t hash, int score) noexcept nogil:
    cdef uint64_t word = hash >> SCORE_BITS << SCORE_BITS | <uint32_t>score
    atomic_write(&cache.words[hash & cache.mask], word)
