# The windows that the attacker could still turn into a winning run, in the moves that are left.
#
# Stones stay, so a blocked window stays blocked. Each move of the attacker's fills one gap at most
# and uses up one move, so a window that is too slow stays too slow. So each node only has to filter
# its parent's list.
from libc.stdint cimport int64_t

from ..base.bitboard cimport Bit
from ..game.geometry cimport DIRECTIONS, MAX_SIDE, Cell
from ..game.position cimport Position, Side
from ..game.runs cimport BLOCKED, window_gaps

cdef enum:
    SURE_POTENTIAL = 1 << MAX_SIDE  # That of a full window. Each gap halves it.

cdef struct Window:
    short start, step, gaps

cdef struct Survey:
    Window* windows
    int count
    int fewest_gaps
    int64_t potential   # The sum over the windows.
    bint is_cut_short   # Whether a window was left out that only a deadline makes too slow.


cdef inline void survey_board(
    Survey* survey, Window* room, const Position* pos, Side attacker
) noexcept nogil:
    """List every window that is not blocked. `room` must hold DIRECTIONS for each cell."""
    cdef int direction
    cdef Cell cell
    survey.windows, survey.count, survey.is_cut_short = room, 0, False
    for cell in range(pos.geometry.cells):
        for direction in range(DIRECTIONS):
            room[survey.count] = Window(pos.geometry.bit_of[cell], pos.geometry.steps[direction], 0)
            survey.count += gaps_of(pos, attacker, room[survey.count]) != BLOCKED


cdef inline void filter_windows(
    Survey* survey, const Survey* parent, const Position* pos, Side attacker, int deadline
) noexcept nogil:
    """Keep the parent's windows that `deadline` moves could fill. The list follows the parent's."""
    cdef int i, turns = turns_left(pos, attacker)
    cdef Window window
    survey[0] = Survey(parent.windows + parent.count, 0, BLOCKED, 0, parent.is_cut_short)
    for i in range(parent.count):
        window = parent.windows[i]
        window.gaps = gaps_of(pos, attacker, window)
        if window.gaps <= deadline:
            survey.windows[survey.count] = window
            survey.count += 1
            survey.fewest_gaps = min(survey.fewest_gaps, window.gaps)
            survey.potential += SURE_POTENTIAL >> window.gaps
        elif window.gaps <= turns:
            survey.is_cut_short = True


cdef inline int turns_left(const Position* pos, Side side) noexcept nogil:
    return (pos.empties + (pos.side == side)) // 2


cdef inline int gaps_of(const Position* pos, Side side, Window window) noexcept nogil:
    return window_gaps(pos, side, window.start, window.step)


cdef inline Bit bit_in(Window window, int place) noexcept nogil:
    return window.start + place * window.step
