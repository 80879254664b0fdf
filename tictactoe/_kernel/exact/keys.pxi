# The exact search's use of the transposition table.
#
# A node's key is made from two sets of cells, one for each role: all the live cells, and that
# role's stones on its live lines. Dead cells and dead stones are left out, so many positions share
# a key. Those are all the same game, for this reason. The two sets show which cells are live (they
# are in both) and whose each stone is. So they give each role's lines: the windows that lie wholly
# inside its set. That finds all the lines that the node has. It may find others too, but only ones
# that `survey_lines` has dropped as subsumed or too slow, and those never change the result. A
# line that was dropped for twins, or with another part, has a cell that is no longer live.
#
# On a board of up to 36 cells the key loses nothing. It is these 95 bits, with the low word passed
# through a mixing function that can be undone. The highest bits are on the left:
#
#     low    | defender's set, first 28 bits | attacker's set: 36 |
#     high   | size: 13 | deadline: 8 | no defender's lines: 1 | mover: 1 | defender's last 8 |
#
# The bit for no defender's lines is only a safeguard, since the sets imply it.
#
# An entry's data is the node's zone; see `packed_zone`. Its priority is also its result:
#
#     priority   | the nodes that it took, at least 1 | the role that succeeds: 1 |
#
# A search that logs a certificate's steps has a table of its own. There the lemma's step takes the
# place of the nodes.
from libc.stdint cimport uint32_t

from ..base.bitboard cimport word_count
from ..base.hashing cimport extended, mix
from ..base.table cimport Entry, probe, store
from .line_game cimport LOSSLESS_CELLS
from .pruning cimport TABLE
from .tuning cimport SYMMETRY_PLIES

cdef enum:
    NO_PAIRING_PRIORITY = 1  # Below that of any result. It says only that no pairing was found.
    MAX_WORK = (1 << 30) - 1
    LOW_DEFENDER_BITS = 64 - LOSSLESS_CELLS
    STATE_SHIFT = LOSSLESS_CELLS - LOW_DEFENDER_BITS
    SIZE_SHIFT = STATE_SHIFT + 10


cdef void identify(Negamax* search, Node* node) noexcept nogil:
    """Set the node's key and its symmetries."""
    cdef const Hypergraph* graph = search.graph
    cdef Cells attacker = either(live_cells(search), search.surveys[ATTACKER].covered)
    cdef Cells defender = either(live_cells(search), search.surveys[DEFENDER].covered)
    cdef uint64_t state = node.mover | ((node.counts[DEFENDER] == 0) << 1) | (node.deadline << 2)
    cdef uint64_t low, high
    cdef int i
    if graph.has_lossless_keys:
        low = attacker.words[0] | (defender.words[0] << LOSSLESS_CELLS)
        high = (defender.words[0] >> LOW_DEFENDER_BITS) | (state << STATE_SHIFT)
        high |= <uint64_t>graph.size_code << SIZE_SHIFT
        node.key.low, node.key.high = mix(low ^ mix(high)), high << 32
    else:
        node.key = extended(graph.key if search.log == NULL else graph.located_key, state)
        for i in range(word_count(&attacker)):
            node.key = extended(extended(node.key, attacker.words[i]), defender.words[i])
    node.live, node.symmetries = live_cells(search), 0
    if uses(search, SYMMETRY) and node - search.path < SYMMETRY_PLIES:
        for i in range(graph.symmetries):
            if within(mirror_cells(search, i, attacker), attacker):
                node.symmetries |= within(mirror_cells(search, i, defender), defender) << i


cdef inline uint64_t packed_zone(const Node* node) noexcept nogil:
    """Where sets are wider than a word, a bit for each of the first 64 live cells.

    The key implies the live cells, and a stone on any other changes nothing in the game.
    """
    cdef Cells live = node.live
    cdef uint64_t packed = 0
    cdef int place = 0
    if word_count(&live) == 1:
        return node.zone.words[0]
    while place < 64 and some(live):
        packed |= <uint64_t>has_bit(&node.zone, take_bit(&live)) << place
        place += 1
    return packed


cdef inline Cells unpacked_zone(const Node* node, uint64_t packed) noexcept nogil:
    """It has all the live cells that found no room, since a larger zone is always safe."""
    cdef Cells zone = node.live, live = node.live
    cdef int place = 0
    cdef Bit cell
    if word_count(&live) == 1:
        zone.words[0] = packed
        return zone
    while place < 64 and some(live):
        cell = take_bit(&live)
        zone.words[cell >> 6] ^= (~packed >> place & 1) << (cell & 63)
        place += 1
    return zone


cdef int recall(Negamax* search, Node* node) noexcept nogil:
    """The node's result according to the table. A settled one comes with its zone."""
    cdef Entry entry
    if not probe(search.table, node.key, &entry):
        return UNSETTLED
    if entry.priority == NO_PAIRING_PRIORITY:
        return NOT_PAIRED_BRIEFLY if entry.data else NOT_PAIRED
    node.zone = unpacked_zone(node, entry.data)
    if search.log != NULL:
        node.zone = both(node.zone, live_cells(search))  # So that it keeps clear of twins.
        settle_by(search, node, (entry.priority >> 1) - 1)
    count_firing(search, TABLE)
    return entry.priority & 1


cdef void remember(Negamax* search, const Node* node, int result) noexcept nogil:
    cdef uint32_t worth = min(search.nodes - node.entered + 1, MAX_WORK)
    if search.log != NULL:
        worth = step_of(search, node) + 1
    store(search.table, &search.meter, node.key, packed_zone(node), worth << 1 | result)


cdef void remember_no_pairing(Negamax* search, const Node* node, bint is_brief) noexcept nogil:
    store(search.table, &search.meter, node.key, is_brief, NO_PAIRING_PRIORITY)
