# Pairings with hubs, which need fewer than two cells for a line.
#
# In a plain pairing the pairs are disjoint. But the defender is sure to get one cell of each pair
# (p, q), and so to kill either all the lines through p or all those through q. So a pair for lines
# through p may share a cell with a pair for lines through q. Call those pairs *spokes*, which are
# *anchored* at p or at q, and call (p, q) their *hub*. A hub itself shares no cell.
#
#     . y x      The hub (p, q) covers the row. The spoke (z, x) covers the diagonal through p,
#     . z .      and the spoke (z, y) the column through q. That is three lines on five cells.
#     p q .
#
# The defender answers the attacker's first move on a hub or its spokes like this. If the move is p,
# or lies on a spoke of p, take q. That kills the lines which the spokes of q cover. The spokes of
# p are disjoint, so they are a plain pairing for the rest. If one of them has just lost a cell, p
# takes that cell's place, since it lies on all the spoke's lines. Any other such move is q or lies
# on a spoke of q: take p, and likewise. No other pair has one of these cells, so all the hubs and
# the plain pairs can be played side by side.
from libc.stdint cimport uint64_t, uint8_t

from ..base.bitboard cimport MAX_BITS, Bitboard, Word
from ..base.limits cimport Meter
from ..game.geometry cimport MAX_SIDE

cdef enum:
    LINE_WORDS = 8
    MAX_HUB_LINES = 64 * LINE_WORDS
    MAX_SLOTS = 256
    NO_PAIR = 0  # This slot has a pair with no lines, so that a free cell is no special case.

cdef struct Pair:
    Word lines     # Those that hold its cells, and its anchor. None, if the slot is unused.
    int made_at    # The step of the search.
    short cells[2]
    short anchor   # NO_BIT unless it is a spoke.
    uint8_t word   # All its lines lie in this word of a set of lines.
    uint8_t spokes

cdef struct HubPairing:
    # How many pairs cover each line, modulo 4, as two planes of bits.
    Word ones[LINE_WORDS]
    Word twos[LINE_WORDS]
    uint8_t holders[MAX_BITS][2]  # By cell: the slots of its pairs, and then NO_PAIR.
    int slots                     # How many of `pairs` are in use, or have been.
    Pair pairs[MAX_SLOTS]

cdef struct HubSearch:
    # The question. A line's number is its bit in `lines`. Numbers are skipped at the end of a word,
    # so that all the lines of one track lie in the same word.
    int words
    Word lines[LINE_WORDS]
    Word through[MAX_BITS][LINE_WORDS]  # By cell of `live`.
    uint8_t sizes[MAX_HUB_LINES]
    short gaps[MAX_HUB_LINES][MAX_SIDE]
    Bitboard live       # All the gaps.
    Bitboard preferred  # Pairs are made of these cells where there is a choice.

    HubPairing found    # The last answer. The next search starts from it.

    # The search in hand.
    HubPairing pairing
    Bitboard barred     # No new pair may have these cells.
    Word picked[LINE_WORDS]    # The lines that have lately needed a new pair,
    Word stubborn[LINE_WORDS]  # and those that have needed two.
    int steps
    uint64_t random


cdef bint find_hub_pairing(HubSearch* search, Meter* meter, int patience) noexcept nogil
cdef Bitboard paired_cells(const HubPairing* pairing) noexcept nogil


cdef inline void start_hub_search(HubSearch* search) noexcept nogil:
    search.found.slots, search.random = 0, 0
