# The transposition table of every search. It starts small and doubles up to its ceiling, so that a
# small search touches little memory.
#
# A key picks a bucket of five entries. Each entry has 96 bits of its key, 64 bits of data that only
# its search understands, and a priority. A bucket takes two cache lines, and a miss reads one:
#
#     byte 0         40         60     64          104            124     128
#          | low × 5 | high × 5 | lock | data × 5  | priority × 5 | spare |
#
# When threads share the table, a bucket is read and written only under its lock, so no entry is
# ever torn. A thread that finds the lock taken does not wait: its probe misses, or its store is
# dropped. Either only costs work.
cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from .hashing cimport Key
from .limits cimport Meter
from .platform cimport atomic_read, invariant, prefetch, try_lock, unlock
from .prior_cache cimport PriorCache
from .score_cache cimport ScoreCache

cdef enum:
    WAYS = 5             # Entries in a bucket.
    BUSY_SLOTS = 4096
    MIN_SCORES = 1 << 13  # The cache of scores has one for each bucket, within these bounds.
    MAX_SCORES = 1 << 18
    CROWDING_SHIFT = 5   # The table doubles after one replacement for every 2 ** 5 buckets.

cdef enum:
    # Each search mixes its own number into its keys, so that two can share a table.
    PATTERN_KEYS = 0
    EXACT_KEYS = 1
    THREAT_KEYS = 2      # Plus the attacker's side,
    FULL_WIDTH_KEYS = 4  # and likewise for these three.
    WIDE_THREAT_KEYS = 6
    SHORT_WIN_KEYS = 8
    FOURS_KEYS = 10

cdef struct Bucket:
    uint64_t low[WAYS]
    uint32_t high[WAYS]
    int32_t lock
    uint64_t data[WAYS]
    uint32_t priority[WAYS]  # 0 in a free entry. The lowest is the first to be replaced.
    uint32_t spare

cdef struct Entry:
    uint64_t data
    uint32_t priority

cdef struct Table:
    Bucket* buckets
    int64_t mask       # The number of buckets in use, less one.
    int64_t capacity   # In buckets; a power of two.
    int64_t crowding   # Entries replaced since the table last grew.
    bint reserved      # Whether `buckets` has room for `capacity` yet.
    bint shared        # Whether several threads use it at once.
    int64_t* busy      # If shared, the counters of `busy_counter`.
    ScoreCache scores  # The network's and, if shared, upper bounds of moves that failed.
    PriorCache priors  # The network's. It takes as much memory as `scores`, and follows it.


@cython.final
cdef class TableMemory:
    cdef Table table
    cdef readonly int64_t unused_bytes  # Of its size, since the capacity is a power of two.


cdef void grow(Table* table, Meter* meter) noexcept nogil
cdef int make_caches(Table* table) except -1


cdef inline Bucket* bucket_for(Table* table, Key key) noexcept nogil:
    return &table.buckets[key.low & <uint64_t>atomic_read(&table.mask)]


cdef inline int64_t* busy_counter(int64_t* counters, Key key, int move) noexcept nogil:
    """The one of BUSY_SLOTS counters that says how many threads are searching a position's move.

    Threads use it to keep out of each other's way. It is only a hint, so moves may share one.
    """
    return &counters[(key.low + 97 * move) % BUSY_SLOTS]


cdef inline void prefetch_entry(Table* table, Key key) noexcept nogil:
    prefetch(bucket_for(table, key))


cdef inline int way_of(const Bucket* bucket, Key key) noexcept nogil:
    """The place of the key's entry in its bucket, or -1."""
    cdef int way
    for way in range(WAYS):
        if bucket.low[way] == key.low and bucket.high[way] == key.high >> 32:
            return way
    return -1


cdef inline bint probe(Table* table, Key key, Entry* entry) noexcept nogil:
    cdef Bucket* bucket = bucket_for(table, key)
    cdef int way
    if table.shared and not try_lock(&bucket.lock):
        return False
    way = way_of(bucket, key)
    if way >= 0:
        entry.data = bucket.data[way]
        entry.priority = bucket.priority[way]
    if table.shared:
        unlock(&bucket.lock)
    return way >= 0 and entry.priority != 0


cdef inline void store(
    Table* table, Meter* meter, Key key, uint64_t data, uint32_t priority
) noexcept nogil:
    """The new entry always gets in, so that a full table never stalls a search."""
    cdef Bucket* bucket = bucket_for(table, key)
    cdef int other, way
    cdef bint replaced = False
    invariant(priority != 0, "an entry's priority tells it from a free one")
    if table.shared and not try_lock(&bucket.lock):
        return
    way = way_of(bucket, key)
    if way < 0:
        way = 0
        for other in range(1, WAYS):
            if bucket.priority[other] < bucket.priority[way]:
                way = other
        replaced = bucket.priority[way] != 0
    bucket.low[way] = key.low
    bucket.high[way] = key.high >> 32
    bucket.data[way] = data
    bucket.priority[way] = priority
    if table.shared:
        unlock(&bucket.lock)
    if replaced and meter.is_main and table.mask + 1 < table.capacity:
        table.crowding += 1
        if table.crowding > table.mask >> CROWDING_SHIFT:
            grow(table, meter)
