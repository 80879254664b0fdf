# What lemmas need under rules in which an extra stone can harm its owner.
#
# There a lemma is *anchored*: it speaks only of the position that it was derived in, with any more
# stones of the foe's that it fits. That is all that the replies to a quiet move need. So the lemma
# against a pass still answers the far replies, but the lemma for one reply answers no other, and
# the cache only saves deriving the same lemma twice. The rules of derivation then stay sound:
#
# - The hero has just the same stones at every step, so the winning run is never too long.
# - The foe keeps every stone, so a window that one of them spoils stays spoilt. Any other window is
#   taken to win once it is full, which can only overrate the foe.
# - A move of X's that the patterns show to be legal stays so, whatever O adds. Where it takes more
#   to tell, or where the proof needs a reply to be forbidden, each empty cell that the verdict
#   rests on joins the zone.
# - O must not stalemate X. Each pass on the path stands for one more stone of X's, so at each of
#   X's turns there must be room for that many.
from libc.stdint cimport uint32_t, uint8_t

from ..base.bitboard cimport NO_BIT, Bit
from ..game.geometry cimport DIRECTIONS, on_board
from ..game.moves cimport is_restricted
from ..game.position cimport Position, Side
from ..game.renju cimport add_deciding_cells
from ..game.rules cimport wins_by_long_runs
from ..game.runs cimport has_flank
from ..lemmas.lemma cimport Claim
from ..lemmas.windows cimport GUARDED, Windows
from ..tactics.forcing cimport keeps_a_legal_move, may_be_forbidden
from ..tactics.patterns cimport Patterns, move_to


cdef inline void guard_spoilt_windows(
    const Windows* windows, uint8_t* gaps, const Position* pos, Side foe
) noexcept nogil:
    """Mark the windows in which a run of the foe's would be too long."""
    cdef int window
    for window in range(0 if wins_by_long_runs(pos.rules, foe) else windows.count):
        if has_flank(pos, foe, windows.starts[window], windows.steps[window]):
            gaps[window] = GUARDED


cdef inline void guard_spoilt_by(
    const Windows* windows, uint8_t* gaps, const Position* pos, Bit bit
) noexcept nogil:
    """Mark those that a new stone of the mover's would spoil."""
    cdef int direction, step
    for direction in range(0 if wins_by_long_runs(pos.rules, pos.side) else DIRECTIONS):
        step = pos.geometry.steps[direction]
        guard_window(windows, gaps, bit + step, step)
        guard_window(windows, gaps, bit - windows.k * step, step)


cdef inline void guard_window(
    const Windows* windows, uint8_t* gaps, Bit start, int step
) noexcept nogil:
    cdef int i, window
    for i in range(windows.degrees[start] if on_board(windows.geometry, start) else 0):
        window = windows.through[start][i]
        if windows.starts[window] == start and windows.steps[window] == step:
            gaps[window] = GUARDED


cdef inline void excuse_guarded(
    const Windows* windows, Claim* claim, const uint8_t* gaps
) noexcept nogil:
    """A window that is guarded here is so wherever the lemma applies, and needs no gaps."""
    cdef int window
    for window in range(windows.padded):
        claim.needs[window] *= gaps[window] != GUARDED


cdef inline void keep_legality(Claim* claim, const Patterns* board, Bit bit) noexcept nogil:
    """Widen the zone, so that the mover's `bit` stays legal if it is, and forbidden if it is."""
    if may_be_forbidden(board, bit):
        add_deciding_cells(&claim.zone, &board.pos, bit)


cdef inline bint may_be_stalemated(const Patterns* board) noexcept nogil:
    """The foe is to move. Whether there might be no legal move, where the lemma applies."""
    return is_restricted(&board.pos) and not keeps_a_legal_move(board, count_passes(board))


cdef inline uint32_t anchor_tag(const Patterns* board) noexcept nogil:
    """With the low word of the position's key, this says which anchored lemma it may use.

    After more passes a lemma must leave X room for more stones, so those count too.
    """
    return (board.key.high >> 32) + count_passes(board)


cdef inline int count_passes(const Patterns* board) noexcept nogil:
    cdef int ply, passes = 0
    for ply in range(1, board.ply + 1):
        passes += move_to(board, ply).move == NO_BIT
    return passes
