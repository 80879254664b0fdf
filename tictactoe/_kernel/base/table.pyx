"""Owns a table's memory."""

cimport cython
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from .limits cimport out_of_time
from .platform cimport atomic_write, release_pages, reserve_pages
from .prior_cache cimport ENTRY_WORDS

cdef enum:
    FIRST_BUCKETS = 64
    BUCKETS_BETWEEN_CLOCKS = 4096

assert sizeof(Bucket) == 128


cdef void reserve(Table* table) noexcept nogil:
    """Move from the small first block to pages for the whole capacity, or as many as there are."""
    cdef Bucket* pages = NULL
    while not table.reserved and table.capacity > FIRST_BUCKETS:
        pages = <Bucket*>reserve_pages(table.capacity * sizeof(Bucket))
        if pages == NULL:
            table.capacity //= 2
        else:
            memcpy(pages, table.buckets, FIRST_BUCKETS * sizeof(Bucket))
            free(table.buckets)
            table.buckets = pages
            table.reserved = True


cdef void split(Table* table, int64_t index, int64_t half) noexcept nogil:
    """Move the entries of one bucket that now belong in the table's upper half."""
    cdef Bucket* lower = &table.buckets[index]
    cdef Bucket* upper = lower + half
    cdef int way
    if table.shared and not try_lock(&lower.lock):
        return
    if not table.shared or try_lock(&upper.lock):
        for way in range(WAYS):
            if lower.low[way] & half:
                upper.low[way], upper.high[way] = lower.low[way], lower.high[way]
                upper.data[way], upper.priority[way] = lower.data[way], lower.priority[way]
                lower.low[way] = lower.priority[way] = 0
        unlock(&upper.lock)
    unlock(&lower.lock)


cdef void grow(Table* table, Meter* meter) noexcept nogil:
    """Double the buckets in use. An entry that a lock or a limit keeps from moving is lost.

    That is safe, since a probe compares the whole key, and not only the bits that pick the bucket.
    """
    cdef int64_t index, half = table.mask + 1
    reserve(table)
    if half >= table.capacity:
        return
    table.crowding = 0
    atomic_write(&table.mask, 2 * half - 1)
    for index in range(half):
        if index % BUCKETS_BETWEEN_CLOCKS == BUCKETS_BETWEEN_CLOCKS - 1:
            out_of_time(meter)
            if atomic_read(&meter.budget.halted):
                return
        split(table, index, half)


cdef size_t bytes_of_caches(size_t scores) noexcept:
    """The priors follow the scores, and take as many words."""
    return 2 * scores * sizeof(int64_t)


cdef int make_caches(Table* table) except -1:
    """Unless they are there already. Only a search with a network or with threads needs them."""
    cdef size_t count = min(max(table.capacity, <int64_t>MIN_SCORES), <int64_t>MAX_SCORES)
    if table.scores.words == NULL:
        table.scores = ScoreCache(<int64_t*>reserve_pages(bytes_of_caches(count)), count - 1)
        if table.scores.words == NULL:
            raise MemoryError
        table.priors = PriorCache(table.scores.words + count, count // ENTRY_WORDS - 1)
    return 0


@cython.final
cdef class TableMemory:
    """A table of at most `size` bytes. One that threads use at once must be `shared`.

    Its caches, if a search needs them, take 128 KB to 4 MB more.
    """

    def __cinit__(self, int64_t size, bint shared=False):
        self.table.capacity = FIRST_BUCKETS
        while self.table.capacity <= size // <int64_t>(2 * sizeof(Bucket)):
            self.table.capacity *= 2
        self.unused_bytes = max(size - self.table.capacity * <int64_t>sizeof(Bucket), 0)
        self.table.mask = FIRST_BUCKETS - 1
        self.table.buckets = <Bucket*>calloc(FIRST_BUCKETS, sizeof(Bucket))
        if self.table.buckets == NULL:
            raise MemoryError
        self.table.shared = shared
        if shared:
            reserve(&self.table)  # The buckets must not move under another thread.
            self.table.busy = <int64_t*>calloc(BUSY_SLOTS, sizeof(int64_t))
            if self.table.busy == NULL:
                raise MemoryError
            make_caches(&self.table)

    def __dealloc__(self):
        free(self.table.busy)
        if self.table.scores.words != NULL:
            release_pages(self.table.scores.words, bytes_of_caches(self.table.scores.mask + 1))
        if self.table.reserved:
            release_pages(self.table.buckets, self.table.capacity * sizeof(Bucket))
        else:
            free(self.table.buckets)
