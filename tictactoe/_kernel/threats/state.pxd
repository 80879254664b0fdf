# What one thread of the threat search keeps, and its entries in the table.
from libc.stdint cimport int64_t, uint64_t

from ..base.bitboard cimport NO_BIT, Bit, Bitboard
from ..base.hashing cimport Key, toggled
from ..base.limits cimport Meter
from ..base.table cimport Entry, Table, probe
from ..game.geometry cimport MAX_CELLS
from ..game.position cimport Side
from ..tactics.pattern_net cimport LazySums, mark_stale
from ..tactics.patterns cimport MAX_PLY, Patterns, make, make_pass, unmake, unmake_pass
from ..tactics.ranking cimport Ranking

cdef enum:
    PASS = NO_BIT
    REPLY_SLOTS = 1024
    SEEN_SLOTS = 1024

cdef struct Estimate:
    float cost  # 0 once the attacker's win is proven, and infinite once it is given up.
    Bit move    # The attacker's best, or the forced one.

cdef union PackedEstimate:
    Estimate estimate
    uint64_t data

cdef struct Children:
    # The moves of one node on the path.
    Bitboard moves             # Those that are to be listed. Of replies, those not yet beaten.
    int count
    short bits[MAX_CELLS]
    float costs[MAX_CELLS]
    float prior_gaps[MAX_CELLS]  # How far each move's prior is below the best.
    float weights[MAX_CELLS]     # For the attacker: what each move's cost is multiplied by.

cdef struct OpenReplies:
    # The replies to a quiet move that no proof has covered yet. They do not fit in the table.
    Key key
    Bitboard moves

cdef struct Dfpn:
    Table* table
    Table* hints             # The engine's table, or NULL.
    Meter meter
    Side attacker
    Key salt                 # Keeps these entries apart from the other searches' and attacker's.
    int thread
    bint uses_zones
    int64_t nodes
    int64_t spared           # The replies that zones have covered.
    Bit best                 # The move of the node that has just been searched.
    OpenReplies open_replies[REPLY_SLOTS]
    Bitboard zone            # The one being built.
    Key zone_salt            # A new one for each zone, which empties `seen`.
    Key seen[SEEN_SLOTS]     # The nodes that are in `zone` already.
    Ranking ranking          # From here on nothing is cleared, so that pages stay untouched.
    Children children[MAX_PLY + 1]
    LazySums sums            # Of the provers' own pattern network.
    Patterns board


cdef inline Estimate look_up(Dfpn* search, Key key, float otherwise) noexcept nogil:
    """`key` is a `Patterns.key`, to which the salt is added here. A miss costs `otherwise`."""
    cdef Entry entry
    cdef PackedEstimate packed
    if not probe(search.table, toggled(key, search.salt), &entry):
        return Estimate(otherwise, NO_BIT)
    packed.data = entry.data
    return packed.estimate


cdef inline void descend(Dfpn* search, Bit move) noexcept nogil:
    if move == PASS:
        make_pass(&search.board)
    else:
        make(&search.board, move)
    mark_stale(&search.sums, &search.board)


cdef inline void ascend(Dfpn* search, Bit move) noexcept nogil:
    if move == PASS:
        unmake_pass(&search.board)
    else:
        unmake(&search.board)
