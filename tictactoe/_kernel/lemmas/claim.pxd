# A lemma says that one side, the hero, wins or draws against the other, the foe, in every position
# that it fits. It fits where the hero has `stones`, the cells of `zone` are empty, and each window
# without a stone of the hero's has at least as many gaps as the lemma needs for it. The checker
# also allows the hero's stones in the zone. Here they are not, so that `move` is always legal.
#
# On an open board a win by fours needs two gaps in each window, since the foe must never have a
# four of their own. A three in the proof makes that three gaps, and each quiet move one more. So a
# lemma says just which of the foe's far stones it can bear, and one lemma answers most replies.
#
# Whose move it is, and whether the hero wins or only holds, is for the caller to know.
from libc.stdint cimport uint32_t, uint8_t
from libc.string cimport memcpy, memset

from ..base.bitboard cimport (
    Bit,
    Bitboard,
    add_all,
    add_bit,
    clear_bits,
    drop_bit,
    is_subset,
    keep_only,
    overlap,
    take_bit,
)
from ..game.position cimport Position, Side, empty_bits
from .windows cimport BLOCK, MAX_WINDOWS, Windows, add_window

cdef struct Claim:
    Bitboard stones
    Bitboard zone
    Bit move        # The hero's first, if the hero is to move.
    uint32_t step   # That derives it, if a log is kept.
    float moves     # How many of the hero's its proof has, counted as in a tree.
    uint8_t needs[MAX_WINDOWS]  # Only the first `padded` are in use, or need be there at all.


cdef inline size_t claim_size(const Windows* windows) noexcept nogil:
    return sizeof(Claim) - MAX_WINDOWS + windows.padded


cdef inline bint has_room(const Claim* claim, const Position* pos, Side hero) noexcept nogil:
    """The first half of fitting: whether the hero has the stones, and the zone is empty."""
    return (
        not overlap(&claim.zone, &pos.stones[hero ^ 1])
        and is_subset(&claim.stones, &pos.stones[hero])
        and not overlap(&claim.zone, &pos.stones[hero])
    )


cdef inline bint has_gaps(
    const Windows* windows, const Claim* claim, const uint8_t* gaps
) noexcept nogil:
    """The second half of fitting: whether each window has the gaps that the lemma needs."""
    cdef uint8_t is_short = 0
    cdef int window
    for window in range(windows.padded):
        is_short |= claim.needs[window] > gaps[window]
    return not is_short


cdef inline Bitboard unanswered(
    const Windows* windows, const Claim* claim, const Position* pos, const uint8_t* gaps
) noexcept nogil:
    """The cells on which one more stone of the foe's would stop a lemma that fits from fitting."""
    cdef Bitboard cells = claim.zone, empty = empty_bits(pos)
    cdef const uint8_t* needs = &claim.needs[0]
    cdef uint8_t is_tight
    cdef int block, i
    for block in range(windows.padded // BLOCK):
        is_tight = 0
        for i in range(BLOCK):
            is_tight |= needs[i] == gaps[i]
        for i in range(BLOCK if is_tight else 0):
            if needs[i] == gaps[i]:
                add_window(&cells, windows, block * BLOCK + i)
        needs, gaps = needs + BLOCK, gaps + BLOCK
    keep_only(&cells, &empty)
    return cells


# The rules. Each has a twin in the checker.


cdef inline void claim_line(const Windows* windows, Claim* claim, int window) noexcept nogil:
    """The hero has filled a window."""
    clear_bits(&claim.stones)
    clear_bits(&claim.zone)
    add_window(&claim.stones, windows, window)
    claim.moves = 0
    memset(claim.needs, 0, windows.padded)
    memset(claim.needs, 1, windows.count)


cdef inline void precede_by_move(const Windows* windows, Claim* claim, Bit bit) noexcept nogil:
    """Turn the lemma for after a move of the hero's into the one for before it."""
    cdef int i
    claim.move, claim.moves = bit, claim.moves + 1
    drop_bit(&claim.stones, bit)
    add_bit(&claim.zone, bit)
    for i in range(windows.degrees[bit]):
        claim.needs[windows.through[bit][i]] = 0


cdef inline void start_replies(
    const Windows* windows, Claim* claim, const Claim* usual, Bitboard listed
) noexcept nogil:
    """The foe is to move, and `usual` answers all replies but the listed, which cover its zone.

    The claim is no lemma until each of those has been given to `add_answer`.
    """
    cdef const uint8_t* needs = &usual.needs[0]
    cdef uint8_t* counts = claim.needs  # First of the listed cells in each window.
    cdef uint8_t need, most = windows.k + 1
    cdef int i, window, padded = windows.padded
    cdef Bit bit
    claim.stones, claim.zone, claim.moves = usual.stones, listed, usual.moves
    memset(counts, 0, padded)
    while (bit := take_bit(&listed)) >= 0:
        for i in range(windows.degrees[bit]):
            counts[windows.through[bit][i]] += 1
    # A window with as many listed cells as it needs gaps needs none. Any other needs one more.
    for window in range(padded):
        need = needs[window]
        counts[window] = <uint8_t>(need + (need < most)) if need > counts[window] else 0


cdef inline void add_answer(
    const Windows* windows, Claim* claim, const Claim* answer, Bitboard replies
) noexcept nogil:
    """`answer` serves after each of `replies`, which lie outside its zone."""
    cdef const uint8_t* needs = &answer.needs[0]
    cdef uint8_t* merged = claim.needs
    cdef int i, window, padded = windows.padded
    cdef Bit bit
    add_all(&claim.stones, &answer.stones)
    add_all(&claim.zone, &answer.zone)
    claim.moves += answer.moves
    for window in range(padded):
        merged[window] = max(merged[window], needs[window])
    while (bit := take_bit(&replies)) >= 0:
        for i in range(windows.degrees[bit]):
            window = windows.through[bit][i]
            if 0 < needs[window] <= windows.k:
                merged[window] = max(merged[window], needs[window] + 1)


cdef inline void copy_claim(const Windows* windows, Claim* to, const Claim* claim) noexcept nogil:
    memcpy(to, claim, claim_size(windows))
