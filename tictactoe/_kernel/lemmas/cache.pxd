# The latest lemmas of one thread's threat search, each for a position with the hero to move.
#
# Positions that a lemma is likely to fit have the same stones of the hero's, and differ in the
# foe's. So a lemma's key is a hash of the moves that the hero chose freely. Those of one key form
# a chain, newest first. All lie in one ring buffer, where a new one replaces the oldest.
from libc.stdint cimport int64_t, uint32_t, uint64_t

from ..base.bitboard cimport size_of
from .claim cimport Claim, copy_claim
from .steps cimport Log
from .windows cimport Windows

cdef enum:
    CELL_WEIGHT = 8  # A lemma's demands = CELL_WEIGHT * the size of its zone + the gaps it needs

cdef struct CachedClaim:
    uint64_t cache_key
    int64_t older    # The serial number of the next in the chain, or 0.
    int demands      # The lower, the more positions it fits.
    uint32_t tag     # Tells apart the lemmas that may serve one position alone; else 0.
    Claim claim      # Cut short after the needs that are in use.

cdef struct Cache:
    const Windows* windows
    Log* log         # Or NULL, if no certificate is wanted.
    char* ring
    size_t slot_size
    int64_t slots    # A power of two. There are as many chains.
    int64_t* chains  # By key: the serial number of the newest lemma.
    int64_t newest   # Serial numbers count from 1.


cdef inline CachedClaim* slot_of(const Cache* cache, int64_t serial) noexcept nogil:
    return <CachedClaim*>(cache.ring + (serial & (cache.slots - 1)) * cache.slot_size)


cdef inline const CachedClaim* older_than(
    const Cache* cache, uint64_t cache_key, const CachedClaim* cached
) noexcept nogil:
    """The next older lemma with this key, or NULL. Pass NULL to get the newest."""
    cdef int64_t serial
    if cache.newest == 0:
        return NULL
    serial = cache.chains[cache_key & (cache.slots - 1)] if cached == NULL else cached.older
    while serial > max(0, cache.newest - cache.slots):
        cached = slot_of(cache, serial)
        if cached.cache_key == cache_key:
            return cached
        serial = cached.older
    return NULL


cdef inline void add_to_cache(
    Cache* cache, uint64_t cache_key, uint32_t tag, const Claim* claim
) noexcept nogil:
    cdef int64_t* chain = &cache.chains[cache_key & (cache.slots - 1)]
    cdef CachedClaim* cached = slot_of(cache, cache.newest + 1)
    cdef int window, demands = CELL_WEIGHT * size_of(&claim.zone)
    for window in range(cache.windows.padded):
        demands += claim.needs[window]
    cache.newest += 1
    cached.cache_key, cached.older, cached.demands, cached.tag = cache_key, chain[0], demands, tag
    copy_claim(cache.windows, &cached.claim, claim)
    chain[0] = cache.newest
