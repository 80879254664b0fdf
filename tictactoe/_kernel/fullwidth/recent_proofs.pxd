# The latest proofs with O to move, by X's stones. defence.pyx says what a proof claims.
#
# X meets many of O's moves with the same stones, and a proof needs little of O's. So it often fits
# a position that the table has never seen. A cache whose bytes are all zero is empty.
from ..base.bitboard cimport same_bits
from ..base.hashing cimport mix
from ..base.sets cimport both, either, some, without
from .fouls cimport Cells

cdef enum:
    SLOTS = 1024
    PROOFS_PER_SLOT = 8

cdef struct Claim:
    Cells zone, walls

cdef struct Slot:
    Cells crosses
    int count  # How many claims it has,
    int next   # and which of them the next will be.
    Claim claims[PROOFS_PER_SLOT]

cdef struct RecentProofs:
    Slot slots[SLOTS]


cdef inline Slot* slot_for(RecentProofs* recent, Cells crosses) noexcept nogil:
    """It may be in use for other stones."""
    return &recent.slots[mix(crosses.words[0] + mix(crosses.words[1])) % SLOTS]


cdef inline int count_claims(const Slot* slot, Cells crosses) noexcept nogil:
    return slot.count if same_bits(&slot.crosses, &crosses) else 0


cdef inline void add_claim(RecentProofs* recent, Cells crosses, Claim claim) noexcept nogil:
    cdef Slot* slot = slot_for(recent, crosses)
    if count_claims(slot, crosses) == 0:
        slot.crosses, slot.count, slot.next = crosses, 0, 0
    slot.claims[slot.next] = claim
    slot.count, slot.next = max(slot.count, slot.next + 1), (slot.next + 1) % PROOFS_PER_SLOT


cdef inline bint fits(const Claim* claim, Cells noughts) noexcept nogil:
    return not some(either(both(claim.zone, noughts), without(claim.walls, noughts)))
