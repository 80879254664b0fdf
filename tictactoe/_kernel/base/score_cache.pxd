# A cache of 32-bit scores by hash. A new entry replaces whichever is in its slot.
#
#     bit 63            33     32       0
#         | the hash's top | kind | score |
#
# An entry is one word, so threads can share the cache without a lock, and none is ever torn.
# Hashes that clash give a wrong score, but never one of the other kind, which may be out of range.
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from .platform cimport atomic_read, atomic_write, prefetch

cdef enum:
    SCORE_BITS = 32

cdef enum ScoreKind:
    OPINION = 0  # The network's, of a position.
    CEILING = 1  # The upper bound of a move that failed in some thread.

cdef struct ScoreCache:
    int64_t* words  # Not owned. They start as zeros.
    uint64_t mask   # Their count, which is a power of two, less one.


cdef inline void prefetch_score(ScoreCache cache, uint64_t hash) noexcept nogil:
    prefetch(&cache.words[hash & cache.mask])


cdef inline uint64_t tag_of(ScoreKind kind, uint64_t hash) noexcept nogil:
    return (hash >> (SCORE_BITS + 1)) << 1 | kind


cdef inline bint read_score(
    ScoreCache cache, ScoreKind kind, uint64_t hash, int* score
) noexcept nogil:
    """Whether there is one. If not, `score` gets a meaningless value."""
    cdef uint64_t word = atomic_read(&cache.words[hash & cache.mask])
    score[0] = <int32_t>word
    return word >> SCORE_BITS == tag_of(kind, hash)


cdef inline void write_score(
    ScoreCache cache, ScoreKind kind, uint64_t hash, int score
) noexcept nogil:
    cdef uint64_t word = tag_of(kind, hash) << SCORE_BITS | <uint32_t>score
    atomic_write(&cache.words[hash & cache.mask], word)
