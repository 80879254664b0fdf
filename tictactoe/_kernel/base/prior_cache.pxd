# A cache of lists of bytes by hash, for the priors of a position's moves. A new entry replaces
# whichever is in its slot. An entry takes two cache lines:
#
#     | the hash + the sum of the other words | 120 bytes |
#
# Threads share it without a lock. If two tear an entry, its first word fits no hash.
from libc.stdint cimport int64_t, uint64_t

from .platform cimport atomic_read, atomic_write

cdef enum:
    LIST_WORDS = 15
    LIST_BYTES = 8 * LIST_WORDS
    ENTRY_WORDS = 1 + LIST_WORDS

cdef struct PriorCache:
    int64_t* words  # Not owned. They start as zeros.
    uint64_t mask   # The count of entries, which is a power of two, less one.


cdef inline bint read_list(PriorCache cache, uint64_t hash, uint64_t* words) noexcept nogil:
    """Whether there is one. If not, its LIST_WORDS `words` get meaningless values."""
    cdef int64_t* entry = cache.words + (hash & cache.mask) * ENTRY_WORDS
    cdef int i
    for i in range(LIST_WORDS):
        words[i] = atomic_read(entry + 1 + i)
        hash += words[i]
    return <uint64_t>atomic_read(entry) == hash


cdef inline void write_list(PriorCache cache, uint64_t hash, const uint64_t* words) noexcept nogil:
    cdef int64_t* entry = cache.words + (hash & cache.mask) * ENTRY_WORDS
    cdef int i
    for i in range(LIST_WORDS):
        atomic_write(entry + 1 + i, words[i])
        hash += words[i]
    atomic_write(entry, hash)
