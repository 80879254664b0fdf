# The latest lemmas of one thread's threat search, each for a position with the hero to move.
#
# Positions that a lemma is likely to fit have the same stones of the hero's, and differ in the
# foe's. So lemmas are filed under an *idea*: a hash of the moves that the hero chose freely. Those
# of one idea form a chain, newest first. All lie in one ring, where a new one replaces the oldest.
from libc.stdint cimport int64_t, uint32_t, uint64_t

from ..base.bitboard cimport size_of
from .claim cimport Claim, copy_claim
from .steps cimport Log
from .windows cimport Windows

cdef enum:
    CELL_WEIGHT = 8  # A cell in the zone makes a lemma as narrow as so many gaps that it needs.

cdef struct Shelved:
    uint64_t idea
    int64_t older    # The serial number of the next in the chain, or 0.
    int demands      # The lower, the more positions it fits.
    uint32_t tag     # Tells apart the lemmas that may serve one position alone; else 0.
    Claim claim      # Cut short after the needs that are in use.

cdef struct Library:
    const Windows* windows
    Log* log         # Or NULL, if no certificate is wanted.
    char* ring
    size_t slot_size
    int64_t slots    # A power of two. There are as many chains.
    int64_t* chains  # By idea: the serial number of the newest lemma.
    int64_t newest   # Serial numbers count from 1.


cdef inline Shelved* slot_of(const Library* library, int64_t serial) noexcept nogil:
    return <Shelved*>(library.ring + (serial & (library.slots - 1)) * library.slot_size)


cdef inline const Shelved* older_than(
    const Library* library, uint64_t idea, const Shelved* shelved
) noexcept nogil:
    """The next lemma of an idea, or NULL. After NULL comes the newest."""
    cdef int64_t serial
    if library.newest == 0:
        return NULL
    serial = library.chains[idea & (library.slots - 1)] if shelved == NULL else shelved.older
    while serial > max(0, library.newest - library.slots):
        shelved = slot_of(library, serial)
        if shelved.idea == idea:
            return shelved
        serial = shelved.older
    return NULL


cdef inline void shelve(
    Library* library, uint64_t idea, uint32_t tag, const Claim* claim
) noexcept nogil:
    cdef int64_t* chain = &library.chains[idea & (library.slots - 1)]
    cdef Shelved* shelved = slot_of(library, library.newest + 1)
    cdef int window, demands = CELL_WEIGHT * size_of(&claim.zone)
    for window in range(library.windows.padded):
        demands += claim.needs[window]
    library.newest += 1
    shelved.idea, shelved.older, shelved.demands, shelved.tag = idea, chain[0], demands, tag
    copy_claim(library.windows, &shelved.claim, claim)
    chain[0] = library.newest
