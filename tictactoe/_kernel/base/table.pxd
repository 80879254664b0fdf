# The transposition table of every search. It starts small and doubles up to its ceiling.
#
# An entry is found by 96 bits of its key. When threads share the table, a bucket is read and
# written only under its lock, so no entry is ever torn; a thread that finds the lock taken
# goes without.
cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from .hashing cimport Key
from .limits cimport Meter
from .platform cimport atomic_read, prefetch, try_lock, unlock

cdef enum:
    WAYS = 5
    BUSY_SLOTS = 4096

cdef struct Bucket:
    # 128 bytes. A miss reads only the first 64.
    uint64_t low[WAYS]
    uint32_t high[WAYS]
    int32_t lock
    uint64_t data[WAYS]
    uint32_t priority[WAYS]  # 0 in a free entry. The entry priority least is replaced.
    uint32_t unused

cdef struct Entry:
    uint64_t data
    uint32_t priority

cdef struct Table:
    Bucket* buckets
    int64_t mask       # The number of buckets in use, less one.
    int64_t capacity   # In buckets; a power of two.
    int64_t crowding   # Entries replaced since the table last grew.
    bint reserved      # Whether `buckets` has room for `capacity` yet.
    bint shared
    int64_t* busy      # If shared: by move, how many threads are below it.


@cython.final
cdef class TableMemory:
    cdef Table table


cdef void grow(Table* table, Meter* meter) noexcept nogil


cdef inline Bucket* bucket_for(Table* table, Key key) noexcept nogil:
    return &table.buckets[key.low & <uint64_t>atomic_read(&table.mask)]


cdef inline int64_t* busy_counter(Table* table, Key key, int move) noexcept nogil:
    """Only a hint for threads to keep apart: two moves may share one."""
    return &table.busy[(key.low + 97 * move) % BUSY_SLOTS]


cdef inline void prefetch_entry(Table* table, Key key) noexcept nogil:
    prefetch(bucket_for(table, key))


cdef inline int way_of(const Bucket* bucket, Key key) noexcept nogil:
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
    """`priority` must not be 0. The newcomer always gets in, so a full table never stalls a search."""
    cdef Bucket* bucket = bucket_for(table, key)
    cdef int other, way
    cdef bint replaced = False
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
    if replaced and meter.polls and table.mask + 1 < table.capacity:
        table.crowding += 1
        if table.crowding > table.mask >> 5:
            grow(table, meter)
